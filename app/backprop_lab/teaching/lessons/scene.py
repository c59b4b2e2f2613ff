"""What the lab shows during one step of a lesson, for one seed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from backprop_lab.base.errors import RefusedError, describe_errors
from backprop_lab.explain.subject import Subject
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.phases import WHOLE, phases
from backprop_lab.runs.problem import Problem, resolve
from backprop_lab.runs.spec import Spec
from backprop_lab.runs.timeline import Timeline
from backprop_lab.teaching.diagnosis.handout import handout
from backprop_lab.teaching.lessons.lesson import MAIN, Lesson, LessonStep


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Section by section, except that other data replaces the data whole."""
    sections = {
        name: base[name] | changes[name]
        for name in ("network", "training")
        if isinstance(base.get(name), dict) and isinstance(changes.get(name), dict)
    }
    return base | changes | sections


@dataclass(frozen=True)
class Scene:
    lesson: Lesson
    step: LessonStep
    seed: int
    """One of the lesson's own."""
    limits: Limits

    def problem_of(self, run: str) -> Problem:
        if self.step.code and run == self.step.run:
            request = self.step.code.problem.model_copy(update={"seed": self.seed})
            return resolve(handout(request), self.limits)
        runs: dict[str, dict[str, Any]] = {MAIN: {}} | self.lesson.runs
        if run not in runs:
            raise RefusedError("run", f"there is no run “{run}”; use {', '.join(runs)}")
        fields = {"seed": self.seed} | _merged(runs[MAIN], runs[run])
        try:
            problem = resolve(Spec.model_validate(fields), self.limits)
        except ValidationError as error:
            raise RefusedError(f"runs.{run}", describe_errors(error.errors(), Spec)) from None
        if not self.lesson.tidy or problem.spec.network.theta:
            return problem
        # Adding 0 turns −0 into 0.
        theta = problem.initial_state()[0].astype(float).round(2) + 0
        matrices = [matrix.tolist() for matrix in problem.architecture.matrices(theta)]
        network = problem.spec.network.model_copy(update={"theta": matrices})
        return resolve(problem.spec.model_copy(update={"network": network}), self.limits)

    @cached_property
    def problem(self) -> Problem:
        return self.problem_of(self.step.run)

    def place(self, epoch: int, phase: str) -> dict[str, Any]:
        problem = self.problem
        known = (*phases(len(problem.architecture.sizes)), WHOLE)
        if phase not in known:
            raise RefusedError("phase", f"there is no phase “{phase}”; use {', '.join(known)}")
        timeline = Timeline(problem.tuning, problem.dataset.train, ())
        return {"step": timeline.first_step(epoch), "phase": phase}

    def _subject(self) -> dict[str, Any] | None:
        if self.step.inspect is None:
            return None
        layer, unit, *column = self.step.inspect
        if not (layer and unit):
            raise RefusedError("inspect", "layers and units count from 1")
        subject = Subject(layer=layer, unit=unit - 1)
        if column:
            subject = Subject(kind="weight", layer=layer + 1, unit=unit - 1, column=column[0])
        subject.check(self.problem, "inspect")
        return subject.model_dump()

    def _reach(self) -> str | None:
        """The last phase whose formulas the step has come to; None if they may all be shown."""
        step, order = self.step, phases(len(self.problem.architecture.sizes))
        reveal = step.question and step.question.reveal
        reached = {step.phase, reveal.phase if reveal else step.phase}
        return max(reached, key=order.index) if step.panels and reached <= {*order} else None

    def describe(self) -> dict[str, Any]:
        step = self.step
        if (step.example or 0) >= self.problem.dataset.size:
            raise RefusedError("example", f"the data has no row {step.example}")
        return {
            "spec": self.problem.spec.model_dump(),
            "place": self.place(step.epoch, step.phase),
            "view": {"example": step.example, "subject": self._subject()},
            "options": step.options,
            "show": step.show,
            "panels": step.panels,
            "reach": self._reach(),
        }
