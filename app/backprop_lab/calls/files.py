"""Reading and writing users' files, as functions that a worker process can be handed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.base.json_text import parse, to_json
from backprop_lab.base.model import Model
from backprop_lab.data.tables.errors import TableError, TooLargeError
from backprop_lab.data.tables.reading import ReadOptions, describe_table, read_table
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.explain.code.variables import Notation
from backprop_lab.exports.loading.chains import Orientation
from backprop_lab.exports.loading.fitting import FitRequest, fit_weights
from backprop_lab.exports.loading.reading import read_weights
from backprop_lab.exports.run_file import View, make_run_file, read_run_file, table_in
from backprop_lab.exports.scripts import numpy_script, pytorch_script
from backprop_lab.exports.weights import to_mat, to_npz
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.reports import StepRequest
from backprop_lab.runs.run import Run
from backprop_lab.runs.snapshot import Snapshot, restore, take_snapshot
from backprop_lab.runs.spec import UploadData

# As it is stored, as it is read, and among its column's distinct values.
BYTES_A_CELL = 24


class MomentRequest(StepRequest):
    view: View = {}
    """What the page is showing. Only the page reads it."""


class Moment(Model):
    """What a link stores."""

    version: Literal[1] = 1
    snapshot: Snapshot
    view: View


def read_upload(
    data: bytes, name: str, options: ReadOptions, limits: Limits, *, pack: bool
) -> tuple[dict[str, Any], bytes]:
    """How the table was read and, if `pack`, its stored form."""
    try:
        reading = read_table(data, name, options, limits.max_examples, limits.max_upload_bytes)
    except TableError as error:
        kind = OverLimitError if isinstance(error, TooLargeError) else RefusedError
        raise kind("file", str(error)) from None
    return reading.describe(), reading.table.to_bytes() if pack else b""


def describe_stored(id: str, tables: TableFinder, limits: Limits) -> dict[str, Any] | None:
    if (table := tables(id)) is None:
        return None
    limits.reserve(BYTES_A_CELL * table.rows * len(table.columns))
    return describe_table(table)


def _moment(body: bytes, limits: Limits, tables: TableFinder) -> Moment:
    request = parse(MomentRequest, body)
    snapshot = take_snapshot(request.open(limits, tables), request.phase)
    return Moment(snapshot=snapshot, view=request.view)


def pack_moment(body: bytes, limits: Limits, tables: TableFinder) -> tuple[bytes, str | None]:
    """A link's payload, and the upload that it needs."""
    moment = _moment(body, limits, tables)
    data = moment.snapshot.spec.data
    return moment.model_dump_json().encode(), data.upload if isinstance(data, UploadData) else None


def write_run_file(body: bytes, limits: Limits, tables: TableFinder) -> bytes:
    moment = _moment(body, limits, tables)
    return make_run_file(moment.snapshot, tables, moment.view).model_dump_json().encode()


def import_run_file(data: bytes, limits: Limits) -> tuple[dict[str, Any], bytes | None]:
    """The moment, and the stored form of its table if it has one."""
    file = read_run_file(data)
    table = table_in(file)
    restore(file.snapshot, limits, lambda _: table)
    moment = Moment(snapshot=file.snapshot, view=file.view)
    return moment.model_dump(), table.to_bytes() if table else None


def read_weights_file(
    data: bytes, name: str, orientation: Orientation | None, limits: Limits
) -> bytes:
    return to_json(read_weights(data, limits, name, orientation))


def fit_weights_to_data(body: bytes, limits: Limits, tables: TableFinder) -> bytes:
    return to_json(fit_weights(parse(FitRequest, body), limits, tables))


class ExportRequest(StepRequest):
    notation: Notation = "theta"
    """Theta1, Theta2, … with the bias in column 0; or W1, b1, … with each b a column."""


@dataclass(frozen=True)
class Export:
    filename: str
    write: Callable[[Run, Notation], bytes | str]

    def __call__(self, run: Run, request: ExportRequest) -> bytes:
        # The update phase shows the new weights, so those are the ones to take away.
        if request.phase == "update":
            shown = run.look().trace.next_state
            run.advance(run.step + 1)
            run.state[...] = shown  # A weight may have been typed over at the next step.
        content = self.write(run, request.notation)
        return content.encode() if isinstance(content, str) else content


EXPORTS = {
    "npz": Export("weights.npz", to_npz),
    "mat": Export("weights.mat", to_mat),
    "numpy": Export("train_numpy.py", numpy_script),
    "pytorch": Export("train_pytorch.py", pytorch_script),
}
