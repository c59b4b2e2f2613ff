"""Every combination of a grid, trained in stacks.

A network that overflows leaves its stack and is run again on its own, which finds its last finite
step just as a single run does.
"""

from collections.abc import Iterator
from functools import partial
from itertools import filterfalse
from time import perf_counter
from typing import Any

import numpy as np

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import to_json
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.experiments.grid import combinations, refusal
from backprop_lab.experiments.layers import layer_statistics
from backprop_lab.experiments.reports import Results, Status, results
from backprop_lab.experiments.requests import RunRequest, SweepRequest
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.experiments.stack import Stack, StackState, stackable, steps_in_epoch
from backprop_lab.experiments.sweep_state import Group, Rerun, SweepState
from backprop_lab.exports.spreadsheet import to_csv
from backprop_lab.runs.figures import Figures
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import Problem
from backprop_lab.runs.run import FIRST_STEP_OVERFLOWS
from backprop_lab.runs.slicer import Slicer
from backprop_lab.runs.snapshot import Snapshot, pack, records_of
from backprop_lab.runs.spec import as_first_released

RERUN_BUCKETS = 64
"""Each keeps up to three points of the history."""
COLUMNS = ["status", *(name for name in Results.model_fields if name not in ("theta", "layers"))]


class Sweep:
    def __init__(
        self, request: SweepRequest, limits: Limits, tables: TableFinder, saved: bytes | None = None
    ) -> None:
        self._epochs, self._limits, self._tables = request.epochs, limits, tables
        state = None if saved is None else SweepState.from_bytes(saved)
        if state and state.version == 1:
            request = request.model_copy(update={"spec": as_first_released(request.spec)})
        self._combinations = combinations(request, limits, tables)
        self._stack: Stack | None = None
        self._state = state or self._start()

    @property
    def finished(self) -> bool:
        return next(self._waiting(), None) is None and all(map(self._done, self._state.groups))

    @property
    def status(self) -> Status:
        return "done" if self.finished else "running"

    @property
    def progress(self) -> float:
        if self.finished:
            return 1.0
        done = sum(
            len(g.members) * (1 if self._done(g) else g.progress.step / self._target(g))
            for g in self._state.groups
        )
        return min(done / len(self._combinations), 0.99)

    def work(self, seconds: float) -> None:
        """Reruns go first. Each pass finishes a rerun or a stack, or uses up the time."""
        deadline = perf_counter() + seconds
        while not self.finished:
            if (index := next(self._waiting(), None)) is not None:
                single = self._alone(index)
                single.work(deadline - perf_counter())
                self._state.reruns[index] = _keep(single)
            else:
                group = next(filterfalse(self._done, self._state.groups))
                stack = self._stack_of(group)
                make_steps = partial(self._make_steps, group, stack)
                Slicer().work(make_steps, deadline - perf_counter(), perf_counter)
                stack.settle()
            if perf_counter() >= deadline:
                return

    def save(self) -> bytes:
        return self._state.to_bytes()

    def report(self) -> dict[str, Any]:
        rows = dict(row for group in self._state.groups for row in self._rows(group))
        return {
            "spec": self._combinations[0].problem.spec.model_dump(),
            "results": [{"params": c.params} | rows[i] for i, c in enumerate(self._combinations)],
        }

    def results_csv(self) -> str:
        def cell(value: Any) -> Any:
            return to_json(value).decode() if isinstance(value, list | dict) else value

        rows = (
            [*map(cell, row["params"].values()), *(row[name] for name in COLUMNS)]
            for row in self.report()["results"]
        )
        return to_csv([*self._combinations[0].params, *COLUMNS], rows)

    def histories(self) -> list[dict[str, Any]]:
        """For each row, lists of `epochs`, `train_loss` and `test_loss`, which may be None."""
        found = {}
        for group in self._state.groups:
            dataset = self._problem(group.members[0]).dataset
            for place, index in enumerate(group.members.tolist()):
                records = group.progress.records[:, place]
                if group.progress.overflowed[place] and index in self._state.reruns:
                    records = np.array(records_of(self.snapshot(index)))
                elif group.progress.overflowed[place]:
                    records = records[:1]
                found[index] = {
                    "epochs": records[:, 1].astype(int).tolist(),
                    "train_loss": records[:, 2].tolist(),
                    "test_loss": records[:, 3].tolist() if dataset.size > dataset.train else None,
                }
        return [found[index] for index in sorted(found)]

    def snapshot(self, index: int) -> Snapshot:
        """That row as it stands, to open in the lab."""
        count = len(self._combinations)
        if not 0 <= index < count:
            raise RefusedError("index", f"this sweep has rows 0 to {count - 1}")
        group = next(group for group in self._state.groups if index in group.members)
        place, progress = group.members.tolist().index(index), group.progress
        if progress.overflowed[place]:
            return Snapshot.model_validate_json(self._rerun(index).snapshot)
        return Snapshot(
            spec=self._problem(index).spec,
            step=progress.step,
            furthest=progress.step,
            state=pack(progress.state[:, place]),
            history=pack(progress.records[:, place]),
        )

    def _problem(self, index: int) -> Problem:
        return self._combinations[index].problem

    def _problems(self, group: Group) -> list[Problem]:
        return list(map(self._problem, group.members.tolist()))

    def _start(self) -> SweepState:
        groups = []
        for members in stackable([combination.problem for combination in self._combinations]):
            progress = StackState.start([self._problem(index) for index in members])
            groups.append(Group(members, progress))
            self._stack_of(groups[-1]).settle()
            if progress.overflowed.any():
                params = self._combinations[members[progress.overflowed][0]].params
                raise refusal(params, RefusedError("spec", FIRST_STEP_OVERFLOWS))
        return SweepState(groups)

    def _stack_of(self, group: Group) -> Stack:
        if self._stack is None or self._stack.progress is not group.progress:
            self._stack = Stack(self._problems(group), self._epochs, group.progress)
        return self._stack

    def _target(self, group: Group) -> int:
        return self._epochs * steps_in_epoch(self._problem(group.members[0]))

    def _done(self, group: Group) -> bool:
        return group.progress.step >= self._target(group) or bool(group.progress.overflowed.all())

    def _waiting(self) -> Iterator[int]:
        """The rows that have left their stacks and are not finished."""
        reruns = self._state.reruns
        for group in self._state.groups:
            for index in group.members[group.progress.overflowed].tolist():
                if index not in reruns or reruns[index].row["status"] == "running":
                    yield index

    def _make_steps(self, group: Group, stack: Stack, count: int) -> int:
        start = group.progress.step
        stack.advance(count)
        return 0 if self._done(group) else group.progress.step - start

    def _alone(self, index: int) -> SingleRun:
        request = RunRequest(spec=self._problem(index).spec, epochs=self._epochs)
        rerun = self._state.reruns.get(index)
        saved = rerun.snapshot.encode() if rerun else None
        return SingleRun(request, self._limits, self._tables, saved, RERUN_BUCKETS)

    def _rerun(self, index: int) -> Rerun:
        if index not in self._state.reruns:
            self._state.reruns[index] = _keep(self._alone(index))
        return self._state.reruns[index]

    def _rows(self, group: Group) -> Iterator[tuple[int, dict[str, Any]]]:
        progress, problems = group.progress, self._problems(group)
        status = {"status": "done" if self._done(group) else "running"}
        step, epoch = progress.step, progress.step // steps_in_epoch(problems[0])
        layers = layer_statistics(problems, progress.state[0])
        for place, index in enumerate(group.members.tolist()):
            if progress.overflowed[place]:
                yield index, self._rerun(index).row
                continue
            problem, theta = problems[place], progress.state[0, place]
            figures = Figures.of(problem.dataset, *progress.figures[place].tolist())
            yield index, status | results(problem, step, epoch, figures, theta, layers[place])


def _keep(single: SingleRun) -> Rerun:
    return Rerun(single.save().decode(), {"status": single.status} | single.results())
