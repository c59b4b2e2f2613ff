"""Takes a lesson as a learner would, to find what is wrong with it before a learner does."""

from collections.abc import Iterable, Iterator

from backprop_lab.base.errors import RefusedError
from backprop_lab.runs.limits import Limits
from backprop_lab.teaching.lessons.expressions import Calculator
from backprop_lab.teaching.lessons.lesson import Lesson
from backprop_lab.teaching.lessons.marking import mark, present, scene_of


def _step_faults(lesson: Lesson, index: int, seed: int, limits: Limits) -> Iterator[str]:
    step, calculator = lesson.steps[index], Calculator(scene_of(lesson, index, seed, limits))
    present(lesson, index, seed, limits)
    for claim in step.claims:
        if not calculator.value(claim):
            yield f"the claim “{claim}” is false"
    if step.question:
        mark(lesson, index, seed, None, limits)
    if step.choice:
        for choice in range(len(step.choice.choices)):
            mark(lesson, index, seed, str(choice), limits)
    if step.number:
        calculator.html(step.number.hint, "theta")
        for slip in step.number.wrong:
            value = calculator.value(slip.answer)
            for typed in (
                [f"{value:.15g}"] if step.number.exact else [f"{value:.4g}", f"{value:.1e}"]
            ):
                reply = mark(lesson, index, seed, typed, limits)
                if reply["mistake"] != slip.name:
                    other = f"“{reply['mistake']}”" if reply["mistake"] else "the right one"
                    yield f"the wrong answer “{slip.name}” ({typed}) cannot be told from {other}"
                    break


def faults(lesson: Lesson, limits: Limits, learners: Iterable[int] | None = None) -> Iterator[str]:
    """For learners with those seeds; by default, one for each of the lesson's own."""
    for seed in range(len(lesson.seeds)) if learners is None else learners:
        for index in range(len(lesson.steps)):
            try:
                causes = list(_step_faults(lesson, index, seed, limits))
            except (RefusedError, ValueError) as error:
                causes = [str(error)]
            for cause in causes:
                yield f"step {index + 1}, seed {lesson.vetted(seed)}: {cause}"
