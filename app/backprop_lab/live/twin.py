"""The correct run, kept in step beside one that has a mistake switched on."""

from contextlib import suppress
from dataclasses import replace
from time import perf_counter

from backprop_lab.base.errors import RefusedError
from backprop_lab.live.frames import FrameBuilder
from backprop_lab.live.messages import View
from backprop_lab.runs.edits import Change
from backprop_lab.runs.phases import WHOLE
from backprop_lab.runs.run import Run

STEPS_AT_ONCE = 8


class Twin:
    @classmethod
    def of(cls, leader: Run) -> "Twin | None":
        """None if there is no mistake, or if the correct run overflows at once."""
        with suppress(RefusedError):
            if leader.problem.spec.training.mistakes:
                return cls(leader)
        return None

    def __init__(self, leader: Run) -> None:
        self._leader = leader
        spec = leader.problem.spec
        training = spec.training.model_copy(update={"mistakes": []})
        problem = replace(leader.problem, spec=spec.model_copy(update={"training": training}))
        self._run = Run(problem, list(leader.timeline.edits.values()))
        self._frames = FrameBuilder(self._run)

    @property
    def is_behind(self) -> bool:
        return self._run.step != min(self._leader.step, self._run.last_step)

    def catch_up(self, seconds: float) -> None:
        run, deadline = self._run, perf_counter() + seconds
        target = int(min(self._leader.step, run.last_step))
        if self.is_behind:
            run.jump_towards(target)
        while self.is_behind and perf_counter() < deadline:
            run.advance(min(target, run.step + STEPS_AT_ONCE))

    def edited(self, change: Change) -> "Twin | None":
        """After the leader's edit. If it cannot be made here and now, the twin starts over."""
        with suppress(RefusedError):
            if self._run.step == self._leader.step:
                self._run.edit(change)
                return self
        return Twin.of(self._leader)

    def forget_what_was_sent(self) -> None:
        self._frames = FrameBuilder(self._run)

    def frame(self, view: View, fast: bool) -> bytes:
        current = self._run.look(rescore=not fast)
        return self._frames.build(current, WHOLE, View(axes=view.axes), fast).encode()
