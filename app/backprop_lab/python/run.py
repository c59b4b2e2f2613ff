"""A run in a Python caller's hands."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.experiments.progress_bar import finish
from backprop_lab.experiments.requests import RunRequest
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.exports.run_file import make_run_file, read_run_file, table_in
from backprop_lab.python import viewer
from backprop_lab.python.arguments import LIMITS, as_plain, like_the_server, request_of
from backprop_lab.python.results import Figures, Predictions, Trace
from backprop_lab.runs.predictions import input_columns, predict
from backprop_lab.runs.reports import StepRequest, trace_report
from backprop_lab.runs.snapshot import restore, take_snapshot


class Run(Figures):
    """Its attributes are those of `GET /api/runs/{id}`, as they were when it last stopped."""

    _headline = "status", "epoch", "train_loss", "test_loss", "test_accuracy"
    spec: dict[str, Any]

    def __init__(self, single: SingleRun, tables: TableFinder, epochs: int) -> None:
        self._single, self._tables = single, tables
        self._finish(epochs)

    @property
    def history(self) -> list[dict[str, Any]]:
        """A row for each recorded epoch, with `step`, `epoch`, the two losses and `penalty`."""
        return [row for row in self._single.history() if row["step"] <= self.step]

    @like_the_server()
    def train(self, epochs: int = 100) -> Self:
        """Trains for that many more, just as if it had never stopped."""
        more = request_of(RunRequest, None, epochs=epochs).epochs
        if self.status == "diverged":
            raise RefusedError("", "this run has diverged, so it cannot go further")
        self._finish(self._single.run.epoch + more)
        return self

    @like_the_server()
    def predict(self, rows: Any) -> Predictions:
        """Each row has the data's own columns and units, in order or by name."""
        run = self._single.run
        names = [column.name for column in input_columns(run.problem)]
        # A data frame that has the inputs' names is matched by them, and any other by its order.
        is_named = set(names) <= set(getattr(rows, "columns", ()))
        given = as_plain(rows[names] if is_named else rows)
        if not isinstance(given, list):
            raise RefusedError("rows", "give a list or an array, with a row for each example")
        # A vector is one row, unless the network has only one input.
        if not all(isinstance(row, list | dict) for row in given):
            given = [[value] for value in given] if len(names) == 1 else [given]
        return Predictions(predict(run, given))

    @like_the_server()
    def trace(self, step: int | None = None) -> Trace:
        """Every number of the step that follows that many updates; by default, of the next."""
        run = self._single.run
        if step is not None and step not in range(self.step + 1):
            raise RefusedError("step", f"this run has steps 0 to {self.step}")
        if step is not None and step != self.step:
            run = restore(take_snapshot(run), run.problem.limits, self._tables)
            run.seek(int(step))
        return Trace(trace_report(run, StepRequest()))

    @like_the_server()
    def save(self, path: str | PathLike[str]) -> None:
        """Writes a run file, which `load` and the lab both open."""
        Path(path).write_text(self._as_file(), "utf-8")

    def show(self) -> str:
        """Opens this moment in the lab, on this machine alone, and returns its address."""
        return viewer.show(self._as_file())

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle must not share the buffers that this run trains in."""
        return from_file, (self._as_file().encode(),)

    def _as_file(self) -> str:
        return make_run_file(self._single.snapshot(), self._tables, {}).model_dump_json()

    def _finish(self, epochs: int) -> None:
        """After Ctrl+C, it has the figures of where it got to, and can be trained on."""
        single = self._single
        single.aim_at(epochs)
        try:
            finish(single, epochs)
        finally:
            report = single.report()
            status = "cancelled" if single.status == "running" else single.status
            Figures.__init__(self, {"status": status} | report)


@like_the_server()
def from_file(data: bytes) -> Run:
    file = read_run_file(data)
    table, saved = table_in(file), file.snapshot.model_dump_json().encode()
    single = SingleRun(RunRequest(spec=file.snapshot.spec), LIMITS, lambda _: table, saved)
    return Run(single, lambda _: table, epochs=0)
