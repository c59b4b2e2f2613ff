"""A student's run as it is handed to the store."""

from backprop_lab.base.json_text import parse, to_json
from backprop_lab.base.model import Model
from backprop_lab.calls.files import Moment
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.exports.run_file import View
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.spec import BuiltInData
from backprop_lab.server.store.shelves import Kept


class Keeping(Model):
    moment: Moment
    summary: View | None = None
    """What a list shows of the run. Only the page reads it."""


def kept(run: Keeping) -> Kept:
    data = run.moment.snapshot.spec.data
    # A challenge gives each student their own data, by which their attempts are found again.
    tag = f"{data.builtin} {data.seed}" if isinstance(data, BuiltInData) else ""
    summary = to_json(run.summary).decode()
    return Kept(run.moment.model_dump_json().encode(), summary, tag, getattr(data, "upload", None))


def read_kept(body: bytes, limits: Limits, tables: TableFinder) -> Kept:
    """The run is only stored. It is checked against the limits when it is opened."""
    return kept(parse(Keeping, body))
