"""A run: trains to any step, forward or back, and gives the same bits however it got there."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import inf, isfinite

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.trainer import Trace
from backprop_lab.runs.batches import Batches
from backprop_lab.runs.checkpoints import FIRST_SPACING, Checkpoints
from backprop_lab.runs.edits import MOST_EDITS, Change, Edit
from backprop_lab.runs.figures import Figures, Scorer
from backprop_lab.runs.history import History, Record
from backprop_lab.runs.problem import Problem
from backprop_lab.runs.recorder import Recorder
from backprop_lab.runs.slicer import Clock, Slicer
from backprop_lab.runs.timeline import Timeline

# Overflow is expected of a run that blows up; it is found by looking at the results.
quietly = np.errstate(all="ignore")
FIRST_STEP_OVERFLOWS = "the first step already overflows; use smaller weights, inputs or settings"
# Rough costs in multiplications: of an activation, and of the NumPy calls in a step and in a look.
ACTIVATION_WORK, STEP_WORK, LOOK_WORK = 100, 100_000, 10_000_000


@dataclass(frozen=True)
class CurrentStep:
    """The step that a run is about to make. Its Θ is the run's own, and moves with it."""

    trace: Trace
    rows: Array
    """The examples in the batch."""
    figures: Figures


class Run:
    step: int
    """Updates made."""
    epoch: int
    """Epochs completed."""
    offset: int
    """Examples used so far in this epoch."""
    _current: CurrentStep | None

    @quietly
    def __init__(self, problem: Problem, edits: Sequence[Edit] = ()) -> None:
        self.problem = problem
        self.state = problem.initial_state()
        self.theta: Array = self.state[0]
        self.timeline = Timeline(problem.tuning, problem.dataset.train, edits)
        self.scorer = Scorer(problem, self.theta)
        self.furthest = 0
        """The furthest step reached; the history is known up to it."""
        self.last_step: float = inf
        """The last finite step, once the run is known to blow up."""
        self._recorder = Recorder(problem, self.theta, self.scorer)
        self._batches = Batches(problem)
        self._checkpoints = Checkpoints(self.state)
        self._anchor: tuple[int, Array] | None = None
        """The step and the state from which the run was resumed."""
        self._slicer = Slicer()
        self._target: float = 0
        """The step that the run is heading for, which `settle` must not stride past."""
        architecture = problem.architecture
        self.work_an_example = architecture.parameters + ACTIVATION_WORK * sum(
            architecture.sizes[1:]
        )
        """Roughly the multiplications in one example's forward pass."""
        self._retune(0)
        self._restore(0, self.state)
        if not self._finite_step():
            raise RefusedError("spec", FIRST_STEP_OVERFLOWS)
        self.history = History([self._record()])

    @property
    def diverged(self) -> bool:
        return self.step >= self.last_step

    def advance(self, target: int) -> None:
        """Trains up to step `target`, or to the last finite step, and settles there."""
        self._target = target
        self._train(target)
        self.settle()

    def train_for(self, seconds: float, target: float, clock: Clock, most: float = inf) -> None:
        """One slice of an `advance`, of `most` steps at most. The caller is left to `settle`."""
        self._target, stop = target, min(target, self.step + most)

        def make_steps(count: int) -> int:
            start = self.step
            self._train(min(stop, start + count))
            return 0 if self.diverged else self.step - start

        self._slicer.work(make_steps, seconds, clock)

    def seek(self, target: int) -> None:
        self.jump_towards(target)
        self.advance(target)

    @quietly
    def jump_towards(self, target: int) -> None:
        """Goes to the nearest stored state from which `advance` can reach `target`."""
        self._target = target
        step, state = self._checkpoints.latest(target)
        if self._anchor and step <= self._anchor[0] <= target:
            step, state = self._anchor
        if not step <= self.step <= target:
            self._restore(step, state)

    @quietly
    def settle(self, rescore: bool = True) -> CurrentStep:
        """Ends a move on a step that is all finite. Without `rescore`, recent figures stand.

        From a step that overflows, the run trains on until it recovers or a scheduled check ends
        it. Only those checks end a run, so it ends at the same step however often it has stopped.
        """
        last_to_try = self.step + FIRST_SPACING
        while not (current := self._finite_step(rescore)):
            # Trying every step of a long overflow would be slow, so the strides then double.
            ahead = self.step + 1 + max(0, self.step - last_to_try)
            if self.diverged:
                self._retreat()
            elif self.step < self._target <= ahead:
                # From its target on, the run does just as one that had not been stopped on the way.
                self._train(self._target)
                return self.settle()
            else:
                self._train(ahead)
        return current

    @quietly
    def look(self) -> CurrentStep:
        """The current step of a run that has settled. Looking never moves the run."""
        current = self._finite_step()
        assert current, "settle the run after train_for or jump_towards"
        return current

    @quietly
    def edit(self, change: Change) -> None:
        """Makes a change at this step. What had been trained after it is forgotten."""
        change.check(self.problem)
        problem, timeline, before = self.problem, self.timeline, self.state.copy()
        edits = [edit for edit in timeline.edits.values() if edit.step < self.step]
        if len(edits) >= MOST_EDITS:
            raise RefusedError("edit", f"a run can be changed {MOST_EDITS} times; reset it")
        edits.append(timeline.edits.get(self.step, Edit(step=self.step)).then(change))
        self.timeline = Timeline(problem.tuning, problem.dataset.train, edits)
        self._restore(self.step, self.state)
        if not self._finite_step():
            self.timeline = timeline
            self._restore(self.step, before)
            raise RefusedError("edit", "with that value this step overflows; use a smaller one")
        self.last_step = inf
        self._forget_future()
        if not self.step:
            self.history.restart(self._record())

    @quietly
    def resume(self, step: int, state: Array, history: History, furthest: int) -> None:
        """Takes up a saved state. Earlier steps are replayed from the start when asked for."""
        self._anchor = step, state
        self.history, self.furthest = history, furthest
        self._restore(step, state)
        if not self._finite_step():
            raise RefusedError("snapshot", "its step overflows")

    def penalty(self) -> float:
        if not (self.stretch.tuning.l1 or self.stretch.tuning.l2):
            return 0.0
        return float(self.trainer.objective.penalty(self.problem.architecture, self.theta))

    @quietly
    def _train(self, target: float) -> None:
        deal, is_finite = self._batches.deal, True
        while is_finite and self.step < target and self.step < self.last_step:
            step, width = self.step, self._width
            next_check = step - step % FIRST_SPACING + FIRST_SPACING
            most = min(target, self.last_step, self._next_event, next_check) - step
            batches = islice(deal(self.epoch, self.offset, width), int(most))
            self.step, self._current = self.trainer.train(batches, step), None
            self.offset += (self.step - step) * width
            is_finite = self._arrive()
        if not (self._extend_history() and is_finite):
            self._retreat()

    def _replay_to(self, step: int) -> None:
        self.jump_towards(step)
        self._train(step)

    def _retune(self, step: int) -> None:
        self.stretch = self.timeline.at(step)
        self._width = self.stretch.width
        self.trainer = self.problem.trainer(self.state, self.stretch.tuning)
        # A full check costs as much as a look, so they are spaced to take a 64th of the time.
        look_work = LOOK_WORK + self.work_an_example * self.problem.dataset.size
        step_work = STEP_WORK + self.work_an_example * self._width
        self._check_spacing = FIRST_SPACING * (1 + look_work // step_work)

    def _restore(self, step: int, state: Array) -> None:
        self.state[...] = state
        if edit := self.timeline.edits.get(step):
            edit.set_weights(self.problem, self.theta)
        if self.timeline.at(step) is not self.stretch:
            self._retune(step)
        self.step = step
        self.epoch, self.offset = self.stretch.locate(step)
        self._current = None
        self.scorer.forget()
        events = [*self.timeline.edits, self._anchor[0] if self._anchor else 0]
        self._next_event = min((event for event in events if event > step), default=inf)

    def _arrive(self) -> bool:
        """Makes the edits, checks and records that are due at this step. False if it overflows."""
        step, epoch_ended = self.step, self.offset >= self.problem.dataset.train
        if epoch_ended:
            self.epoch, self.offset = self.epoch + 1, 0
        if step == self._next_event:
            anchored = self._anchor and self._anchor[0] == step
            self._restore(step, self._anchor[1] if self._anchor and anchored else self.state)
        if not step % FIRST_SPACING:
            checks_all = not step % self._check_spacing
            if self.trainer.overflowed() or (checks_all and not self._finite_step()):
                return False
            self._checkpoints.offer(step, self.state)
        if step <= self.furthest:
            return True
        self.furthest = step
        if epoch_ended and self.scorer.is_due(self.epoch):
            is_full = self._recorder.note(step, self.epoch, self.penalty())
            return not is_full or self._extend_history()
        return True

    def _extend_history(self) -> bool:
        """False if a loss overflowed, and the run is then back at that step."""
        for record in self._recorder.collect():
            if not isfinite(sum(record)):
                self._replay_to(record.step)
                return False
            self.history.add(record)
        return True

    def _record(self) -> Record:
        return self.scorer.record(self.step, self.epoch, self.penalty())

    def _finite_step(self, rescore: bool = True) -> CurrentStep | None:
        scorer = self.scorer
        stale = not (scorer.is_current(self.step) if rescore else scorer.is_recent(self.epoch))
        if self._current and not stale:
            return self._current
        self._current = None
        place = self.epoch, self.offset, self._width
        trace = self.trainer.trace(*self._batches.take(*place), self.step)
        if not trace.is_finite():
            return None
        if stale:
            self._record()
        figures = self.scorer.figures(self.penalty())
        if isfinite(figures.train_loss + (figures.test_loss or 0) + figures.penalty):
            self._current = CurrentStep(trace, self._batches.rows(*place), figures)
        return self._current

    def _retreat(self) -> None:
        """Goes back from a step that overflowed to the last one that does not, and ends there."""

        def overflows(step: int) -> bool:
            self._replay_to(step)
            return self.step != step or not self._finite_step()

        # The start, each edit and a resumed state were checked when they were made.
        start = self.timeline.at(self.step - 1).step
        if self._anchor and self._anchor[0] < self.step:
            start = max(start, self._anchor[0])
        self.furthest = end = self.step
        step = last = start + bisect_left(range(start + 1, end), True, key=overflows)
        # Near the limit, one batch may overflow and the next not, so a finite step may lie beyond.
        while (step := step + 1) < min(end, last + FIRST_SPACING):
            last = last if overflows(step) else step
        self._replay_to(last)
        self.last_step = self.step
        self._forget_future()

    def _forget_future(self) -> None:
        self.furthest = self.step
        self.history.forget_after(self.step)
        self._checkpoints.forget_after(self.step)
        if self._anchor and self._anchor[0] > self.step:
            self._anchor = None
