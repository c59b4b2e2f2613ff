"""One run, trained for a number of epochs."""

from typing import Any

from app.data.tables.table import TableFinder
from app.experiments.reports import history_rows, results
from app.experiments.requests import RunRequest
from app.experiments.task import Status, strides
from app.explain.health import Examiner
from app.exports.spreadsheet import to_csv
from app.runs.history import History, Record
from app.runs.limits import Limits
from app.runs.problem import resolve
from app.runs.run import Run
from app.runs.snapshot import Snapshot, restore, take_snapshot

EPOCHS_KEPT = 10_000


class RunTask:
    """It is saved as the JSON of its snapshot."""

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
        self._target = self.run.timeline.first_step(request.epochs)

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
        run = self.run
        for stride in strides(seconds):
            run.advance(min(run.step + stride, self._target))
            if self.finished:
                break
        if self.finished:
            run.look()

    def save(self) -> bytes:
        # This moves on from a step that overflows, so whatever is saved is finite.
        self.run.look()
        return take_snapshot(self.run).model_dump_json().encode()

    def report(self) -> dict[str, Any]:
        return {"spec": self.run.problem.spec.model_dump()} | self.results()

    def results(self) -> dict[str, Any]:
        run = self.run
        figures, layers = run.look().figures, Examiner(run).layers()
        return results(run.problem, run.step, run.epoch, figures, run.theta, layers)

    def history(self) -> list[dict[str, Any]]:
        """Every epoch from 0 in a run of up to 10,000; in a longer one, the highs and lows."""
        return history_rows(self.run.problem, self.run.history.records())

    def history_csv(self) -> str:
        return to_csv(Record._fields, (row.values() for row in self.history()))
