"""One client's run: where it is, where it is going, and what each command does to it."""

from dataclasses import dataclass, replace
from math import inf
from time import perf_counter

import numpy as np

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.explain.health import Notice
from backprop_lab.live.frames import FrameBuilder, check_view
from backprop_lab.live.messages import EditRun, Look, Move, Open, Pause, Play, Seek, Unit
from backprop_lab.live.pace import Pace
from backprop_lab.live.twin import Twin
from backprop_lab.live.wire import Frame
from backprop_lab.runs.edits import check_edits
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.phases import WHOLE, phases
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.slicer import Clock
from backprop_lab.runs.snapshot import Snapshot, restore, take_snapshot
from backprop_lab.runs.spec import Spec

# A run is heavy if scoring its data takes more multiplications than this.
HEAVY_WORK = 3e7
# A step that has taken this much training is long, and a later command may end it.
LONG_MOVE_SECONDS = 0.25


@dataclass(frozen=True)
class Goal:
    """A place in the run that may take many slices to reach."""

    step: int
    phase: str
    is_seek: bool = False


class Player:
    def __init__(
        self, command: Open, limits: Limits, tables: TableFinder, clock: Clock = perf_counter
    ) -> None:
        if command.snapshot and (command.spec or command.edits):
            raise RefusedError("snapshot", "give a spec or a snapshot, not both")
        if command.snapshot:
            self.run, self.phase = restore(command.snapshot, limits, tables), command.snapshot.phase
        else:
            start = resolve(command.spec or Spec(), limits, tables)
            self.run, self.phase = Run(start, check_edits(command.edits, start, "edits")), "input"
        problem = self.run.problem
        check_view(command.view, problem)
        self.view, self.clock = command.view, clock
        self.goal: Goal | None = None
        self._origin, self._seconds_on_goal = Goal(self.run.step, self.phase), 0.0
        self._play: Play | None = None
        self._pace = Pace(None, 0)
        self._phases = phases(len(problem.architecture.sizes))
        self._frames, self._twin = FrameBuilder(self.run, clock), Twin.of(self.run, clock)
        self.heavy = self.run.work_an_example * max(problem.dataset.size, 1500) > HEAVY_WORK

    @property
    def is_playing(self) -> bool:
        return self._play is not None

    @property
    def is_fast(self) -> bool:
        """Whether steps are going by too quickly to read."""
        return bool(self.goal or (self._play and not self._play.phases_per_second))

    @property
    def _twin_is_behind(self) -> bool:
        return self._twin is not None and self._twin.is_behind

    @property
    def next_work(self) -> float:
        """When `work` next has something to do."""
        if self.goal or self._twin_is_behind:
            return 0
        return self._pace.next_tick if self._play and self.view.visible else inf

    def carry_out(self, command: Play | Pause | Move | Seek | EditRun | Look) -> None:
        match command:
            case Play():
                self._play, self._pace = command, Pace(self._rate(command), self.clock())
            case Pause():
                self._play = None
            case Move():
                move = self._after if command.type == "step" else self._before
                self._head_for(move(command.unit))
            case Seek():
                self._head_for(self._sought(command))
            case EditRun():
                self.run.settle()
                self.run.edit(command.change)
                twin = self._twin
                self._twin = twin.edited(command.change) if twin else Twin.of(self.run, self.clock)
                self._pace.rate = self._rate(self._play) if self._play else None
            case Look():
                changes = {
                    name: getattr(command.view, name) for name in command.view.model_fields_set
                }
                view = self.view.model_copy(update=changes)
                check_view(view, self.run.problem)
                self.view = view
        self._settle_if_stopped()

    @property
    def can_give_up(self) -> bool:
        """A short step is always finished, so that `step` and then `pause` means what it says."""
        return bool(self.goal and (self.goal.is_seek or self._seconds_on_goal > LONG_MOVE_SECONDS))

    def give_up(self) -> None:
        """Ends a move. A `back` replays from far behind, so the run returns to where it began."""
        goal, self.goal, self.phase = self.goal, None, WHOLE
        if goal and self._is_back(goal):
            self.run.jump_towards(self._origin.step)
            if self.run.step == self._origin.step:
                self.phase = self._origin.phase

    def work(self, seconds: float) -> None:
        """Trains towards the goal, or at the pace, for about that long."""
        if self.goal:
            self.run.train_for(seconds, self.goal.step, self.clock)
            self._seconds_on_goal += seconds
            self.phase = WHOLE
            if self.run.step >= self.goal.step or self.run.diverged:
                self._arrive(self.goal)
        elif self._play and not self._twin_is_behind:
            self._play_on(self._play, seconds)
        self._settle_if_stopped()
        if self._twin and self._twin.is_behind:
            self._twin.catch_up(seconds)

    def frame(self, done: int | None) -> bytes:
        # A run in motion has not settled between its slices, so this may be what finds an overflow.
        current = self.run.settle(rescore=not (self.heavy and self.is_fast))
        if self.run.diverged and self.phase == WHOLE:
            self._play = None
        status = {"done": done, "playing": self.is_playing, "busy": self.goal is not None}
        frame = self._frames.build(current, self.phase, self.view, self.is_fast, **status)
        if self._twin and not self._twin.is_behind:
            frame.add("twin", np.frombuffer(self._twin.frame(self.view, self.is_fast), "u1"))
        return frame.encode()

    def still(self, playing: bool) -> Frame:
        """A frame for those who are shown this run from elsewhere."""
        fast = playing and self.phase == WHOLE
        status = {"done": None, "playing": playing, "busy": False}
        return self._frames.build(self.run.look(), self.phase, self.view, fast, **status)

    def snapshot(self) -> Snapshot:
        """A run in motion may be on a step that overflows, which could not be opened again."""
        self.run.settle()
        return take_snapshot(self.run, self.phase)

    def notices(self) -> list[Notice]:
        return self._frames.panels.notices(self.is_fast)

    def forget_what_was_sent(self) -> None:
        self._frames = FrameBuilder(self.run, self.clock)
        if self._twin:
            self._twin.forget_what_was_sent()

    def _settle_if_stopped(self) -> None:
        if not self.is_fast:
            self.run.settle()

    def _rate(self, play: Play) -> float | None:
        if play.phases_per_second or play.epochs_per_second is None:
            return play.phases_per_second
        return play.epochs_per_second * self.run.stretch.steps_to_epoch_end(0)

    def _play_on(self, play: Play, seconds: float) -> None:
        run, owed = self.run, self._pace.owed(self.clock())
        end = inf if play.until_epoch is None else run.timeline.first_step(play.until_epoch)
        start = run.step
        if start < end and play.phases_per_second:
            goal = self._after("phase")
            run.advance(goal.step)
            self.phase = goal.phase if run.step == goal.step else WHOLE
            self._pace.pay(int(owed), owed, self.clock())
        elif start < end:
            run.train_for(seconds, end, self.clock, most=owed)
            self.phase = WHOLE
            self._pace.pay(run.step - start, owed, self.clock())
            # Passing an edit of the batch size changes how many steps an epoch has.
            self._pace.rate = self._rate(play)
        if run.step >= end or (run.diverged and self.phase == WHOLE):
            self._play = None

    def _head_for(self, goal: Goal) -> None:
        self._origin, self._seconds_on_goal = Goal(self.run.step, self.phase), 0
        self.run.jump_towards(goal.step)
        self._play, self.goal = None, goal
        if goal.step == self.run.step:
            self._arrive(goal)

    def _is_back(self, goal: Goal) -> bool:
        return not goal.is_seek and goal.step < self._origin.step

    def _arrive(self, goal: Goal) -> None:
        run = self.run
        run.settle()
        self.goal, self.phase = None, goal.phase if run.step >= goal.step else WHOLE
        if self._is_back(goal) and run.step >= self._origin.step:
            # That step overflows, so settling has undone the move. The one before is tried next.
            self.goal = replace(goal, step=goal.step - 1)
            run.jump_towards(self.goal.step)

    def _after(self, unit: Unit) -> Goal:
        run = self.run
        if unit == "epoch":
            return Goal(run.timeline.first_step(run.epoch + 1), WHOLE)
        if unit == "batch":
            return Goal(run.step + 1, WHOLE)
        if self.phase == self._phases[-1]:
            return Goal(run.step + 1, self._phases[0])
        index = -1 if self.phase == WHOLE else self._phases.index(self.phase)
        return Goal(run.step, self._phases[index + 1])

    def _before(self, unit: Unit) -> Goal:
        run = self.run
        if unit == "phase" and self.phase not in (WHOLE, self._phases[0]):
            return Goal(run.step, self._phases[self._phases.index(self.phase) - 1])
        if not run.step:
            return Goal(0, self._phases[0])
        if unit == "epoch":
            return Goal(run.timeline.first_step(run.epoch - (run.offset == 0)), WHOLE)
        return Goal(run.step - 1, WHOLE if unit == "batch" else self._phases[-1])

    def _sought(self, seek: Seek) -> Goal:
        if seek.phase not in (WHOLE, *self._phases):
            raise RefusedError("phase", f"choose one of {', '.join(self._phases)} or {WHOLE}")
        if seek.step is not None and seek.epoch is not None:
            raise RefusedError("epoch", "give a step or an epoch, not both")
        step = self.run.step if seek.step is None else seek.step
        if seek.epoch is not None:
            step = self.run.timeline.step_near(seek.epoch)
        return Goal(step, seek.phase, is_seek=True)
