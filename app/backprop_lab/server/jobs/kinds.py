"""The kinds of job, and a job opened for work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from backprop_lab.base.json_text import parse, to_json
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.experiments.requests import RunRequest, SweepRequest
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.experiments.sweep import Sweep
from backprop_lab.runs.limits import Limits
from backprop_lab.server.store.jobs import Contents, Standing, Status

T = TypeVar("T", bound=SingleRun | Sweep)


@dataclass(frozen=True)
class Opened(Generic[T]):
    request: bytes
    epochs: int
    experiment: T

    def standing(self, unless_finished: Status) -> Standing:
        status = self.experiment.status if self.experiment.finished else unless_finished
        return Standing(status, self.experiment.progress)

    def contents(self, with_state: bool = True) -> Contents:
        report = to_json({"epochs": self.epochs} | self.experiment.report())
        return Contents(self.request, self.experiment.save() if with_state else None, report)


@dataclass(frozen=True)
class Kind(Generic[T]):
    name: str
    request: type[RunRequest]
    experiment: Callable[[Any, Limits, TableFinder, bytes | None], T]

    def open(
        self, body: bytes, state: bytes | None, limits: Limits, tables: TableFinder
    ) -> Opened[T]:
        request = parse(self.request, body)
        return Opened(body, request.epochs, self.experiment(request, limits, tables, state))


RUN = Kind("run", RunRequest, SingleRun)
SWEEP = Kind("sweep", SweepRequest, Sweep)
KINDS: dict[str, Kind[Any]] = {RUN.name: RUN, SWEEP.name: SWEEP}
