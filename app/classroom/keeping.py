"""A student's run as it is handed to the store."""

from app.data.tables.table import TableFinder
from app.exports.run_file import View
from app.jobs.files import Moment
from app.runs.json_text import parse, to_json
from app.runs.limits import Limits
from app.runs.spec import BuiltInData, Model
from app.store.shelves import Kept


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
