"""A run at one moment, as JSON that opens again anywhere."""

from base64 import b64decode, b64encode
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.base.model import Model
from backprop_lab.data.tables.table import TableFinder, no_tables
from backprop_lab.runs.edits import Edits, Index, check_edits
from backprop_lab.runs.history import BUCKETS, History, Record, as_records
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.phases import WHOLE, phases
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.spec import Spec, as_first_released

MOST_RECORDS = 40_000


class Snapshot(Model):
    version: Literal[1] = 1
    spec: Annotated[Spec, AfterValidator(as_first_released)]
    """With every default filled in, so a field is missing only if it is newer than the snapshot."""
    edits: Edits = []
    step: Index
    phase: str = WHOLE
    furthest: Index
    """The furthest step that the run had reached."""
    diverged: bool = False
    """Whether `furthest` is the last finite step."""
    state: str
    """Θ, then the optimiser's memory: little-endian floats of the run's precision, in base64."""
    history: str
    """Rows of step, epoch, training loss, test loss and penalty: float64, likewise."""


def pack(array: Array) -> str:
    return b64encode(array.astype(array.dtype.newbyteorder("<")).tobytes()).decode()


def _unpack(text: str, dtype: str, shape: tuple[int, ...], field: str) -> Array:
    try:
        array = np.frombuffer(b64decode(text), np.dtype(dtype).newbyteorder("<")).reshape(shape)
    except ValueError:
        raise RefusedError(field, "it is damaged, or belongs to another network") from None
    if not array.size or not np.isfinite(array).all():
        raise RefusedError(field, "it must hold finite numbers")
    return array


def take_snapshot(run: Run, phase: str = WHOLE) -> Snapshot:
    return Snapshot(
        spec=run.problem.spec,
        edits=list(run.timeline.edits.values()),
        step=run.step,
        phase=phase,
        furthest=run.furthest,
        diverged=run.furthest >= run.last_step,
        state=pack(run.state),
        history=pack(run.history.rows()),
    )


def records_of(snapshot: Snapshot) -> list[Record]:
    rows = _unpack(snapshot.history, "float64", (-1, len(Record._fields)), "snapshot.history")
    counts = rows[:, :2]
    in_order = not counts[0].any() and (np.diff(counts, axis=0) > 0).all()
    if len(rows) > MOST_RECORDS or not in_order or counts.max() > snapshot.furthest:
        raise RefusedError("snapshot.history", "it must run in order from step 0 to `furthest`")
    return as_records(rows)


def restore(
    snapshot: Snapshot, limits: Limits, tables: TableFinder = no_tables, buckets: int = BUCKETS
) -> Run:
    problem = resolve(snapshot.spec, limits, tables)
    if snapshot.phase not in (WHOLE, *phases(len(problem.architecture.sizes))):
        raise RefusedError("snapshot.phase", "this network has no such phase")
    if snapshot.step > snapshot.furthest:
        raise RefusedError("snapshot.step", "it is past `furthest`")
    run = Run(problem, check_edits(snapshot.edits, problem, "snapshot.edits"))
    state = _unpack(snapshot.state, run.state.dtype.name, run.state.shape, "snapshot.state")
    run.resume(snapshot.step, state, History(records_of(snapshot), buckets), snapshot.furthest)
    if snapshot.diverged:
        run.last_step = snapshot.furthest
    return run
