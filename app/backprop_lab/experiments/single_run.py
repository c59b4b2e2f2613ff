"""One run, trained for a number of epochs."""

from time import perf_counter
from typing import Any

from backprop_lab.data.tables.table import TableFinder
from backprop_lab.experiments.reports import Status, history_rows, results
from backprop_lab.experiments.requests import RunRequest
from backprop_lab.explain.health import Examiner
from backprop_lab.exports.spreadsheet import to_csv
from backprop_lab.runs.history import History, Record
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.snapshot import Snapshot, restore, take_snapshot

EPOCHS_KEPT = 10_000


class SingleRun:
    """It is saved as the JSON of its snapshot. A `Sweep` has the same first few methods."""

    def __init__(
        self,
        request: RunRequest,
        limits: Limits,
        tables: TableFinder,
        saved: bytes | None = None,
        buckets: int = EPOCHS_KEPT,
    ) -> None:
        if saved is None:
            self.run = Run(resolve(request.spec, limits, tables))
            self.run.history = History(self.run.history.records(), buckets)
        else:
            self.run = restore(Snapshot.model_validate_json(saved), limits, tables, buckets)
        self.aim_at(request.epochs)

    def aim_at(self, epochs: int) -> None:
        self._target = self.run.timeline.first_step(epochs)

    @property
    def finished(self) -> bool:
        return self.status != "running"

    @property
    def status(self) -> Status:
        if self.run.diverged:
            return "diverged"
        return "done" if self.run.step >= self._target else "running"

    @property
    def progress(self) -> float:
        return 1.0 if self.finished else self.run.step / self._target

    def work(self, seconds: float) -> None:
        self.run.train_for(seconds, self._target, perf_counter)
        # Settling scores every example, so until the end it is left to saving and reporting.
        if self.finished:
            self.run.settle()

    def save(self) -> bytes:
        return self.snapshot().model_dump_json().encode()

    def snapshot(self) -> Snapshot:
        self.run.settle()
        return take_snapshot(self.run)

    def report(self) -> dict[str, Any]:
        return {"spec": self.run.problem.spec.model_dump()} | self.results()

    def results(self) -> dict[str, Any]:
        run = self.run
        figures, layers = run.settle().figures, Examiner(run).layers()
        return results(run.problem, run.step, run.epoch, figures, run.theta, layers)

    def history(self) -> list[dict[str, Any]]:
        """Every epoch from 0 in a run of up to 10,000; in a longer one, the highs and lows."""
        return history_rows(self.run.problem, self.run.history.records())

    def history_csv(self) -> str:
        return to_csv(Record._fields, (row.values() for row in self.history()))
