"""The kinds of job, and a job opened for work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from app.data.tables.table import TableFinder
from app.experiments.requests import RunRequest, SweepRequest
from app.experiments.run_task import RunTask
from app.experiments.sweep_task import SweepTask
from app.experiments.task import Task
from app.runs.json_text import parse, to_json
from app.runs.limits import Limits
from app.store.jobs import Contents, Standing, Status

T = TypeVar("T", bound=Task)


@dataclass(frozen=True)
class Opened(Generic[T]):
    request: bytes
    epochs: int
    task: T

    def standing(self, unless_finished: Status) -> Standing:
        task = self.task
        return Standing(task.status if task.finished else unless_finished, task.progress)

    def contents(self, with_state: bool = True) -> Contents:
        report = to_json({"epochs": self.epochs} | self.task.report())
        return Contents(self.request, self.task.save() if with_state else None, report)


@dataclass(frozen=True)
class Kind(Generic[T]):
    name: str
    request: type[RunRequest | SweepRequest]
    task: Callable[[Any, Limits, TableFinder, bytes | None], T]

    def open(
        self, body: bytes, state: bytes | None, limits: Limits, tables: TableFinder
    ) -> Opened[T]:
        request = parse(self.request, body)
        return Opened(body, request.epochs, self.task(request, limits, tables, state))


RUN = Kind("run", RunRequest, RunTask)
SWEEP = Kind("sweep", SweepRequest, SweepTask)
KINDS: dict[str, Kind[Any]] = {RUN.name: RUN, SWEEP.name: SWEEP}
