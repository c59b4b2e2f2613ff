"""The correct run, kept in step beside one that has a mistake switched on."""

from contextlib import suppress
from dataclasses import replace

from backprop_lab.base.errors import RefusedError
from backprop_lab.live.frames import FrameBuilder
from backprop_lab.live.messages import View
from backprop_lab.runs.edits import Change
from backprop_lab.runs.phases import WHOLE
from backprop_lab.runs.run import Run
from backprop_lab.runs.slicer import Clock


class Twin:
    @classmethod
    def of(cls, leader: Run, clock: Clock) -> "Twin | None":
        """None if there is no mistake, or if the correct run overflows at once."""
        with suppress(RefusedError):
            if leader.problem.spec.training.mistakes:
                return cls(leader, clock)
        return None

    def __init__(self, leader: Run, clock: Clock) -> None:
        self._leader, self._clock = leader, clock
        spec = leader.problem.spec
        training = spec.training.model_copy(update={"mistakes": []})
        problem = replace(leader.problem, spec=spec.model_copy(update={"training": training}))
        self._run = Run(problem, list(leader.timeline.edits.values()))
        self._frames = FrameBuilder(self._run, self._clock)
        self._level_with = 0
        """The leader's step when the twin last caught up. A twin that overflows is at another."""

    @property
    def is_behind(self) -> bool:
        return self._level_with != self._leader.step

    def catch_up(self, seconds: float) -> None:
        run, target = self._run, self._leader.step
        run.jump_towards(target)
        run.train_for(seconds, target, self._clock)
        self._level_with = target if run.diverged else run.step

    def edited(self, change: Change) -> "Twin | None":
        """After the leader's edit. If it cannot be made here and now, the twin starts over."""
        with suppress(RefusedError):
            if self._run.step == self._leader.step:
                self._run.edit(change)
                return self
        return Twin.of(self._leader, self._clock)

    def forget_what_was_sent(self) -> None:
        self._frames = FrameBuilder(self._run, self._clock)

    def frame(self, view: View, fast: bool) -> bytes:
        current = self._run.settle(rescore=not fast)
        return self._frames.build(current, WHOLE, View(axes=view.axes), fast).encode()
