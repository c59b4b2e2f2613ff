"""Finds what a lesson's file says to no effect, or to an effect that its author cannot mean."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from backprop_lab.base.errors import RefusedError
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.spec import BuiltInData
from backprop_lab.teaching.lessons.expressions import SLOT, Calculator, as_python
from backprop_lab.teaching.lessons.lesson import OPTIONS, Lesson, LessonStep
from backprop_lab.teaching.lessons.marking import scene_of
from backprop_lab.teaching.lessons.prose import unreadable_latex
from backprop_lab.teaching.lessons.scene import Scene

ONLY_FOR_BUILT_IN = {"size", "noise", "inputs"}
ONLY_FOR_OWN_DATA = {"standardise", "shuffle"}


def _options(step: LessonStep) -> Iterator[str]:
    for name, value in step.options.items():
        allowed = OPTIONS[name]
        if allowed is None and not re.fullmatch("[0-9]*", value):
            yield f"options.{name}: “{value}” is not a whole number in plain digits"
        elif allowed and value not in allowed:
            choices = ", ".join(f'"{each}"' for each in allowed)
            yield f"options.{name}: the page has no “{value}”; use {choices}"


def _controls(scene: Scene) -> Iterator[str]:
    spec = scene.problem.spec
    absent = ONLY_FOR_OWN_DATA if isinstance(spec.data, BuiltInData) else ONLY_FOR_BUILT_IN
    for name in scene.step.show:
        if name in absent:
            yield f"show: the page has no “{name}” for this step's data"
        elif name == "pin" and spec.training.mistakes:
            yield "show: the page has no “pin” beside a mistake, where it shows the correct run"


def _unused_keys(step: LessonStep) -> Iterator[str]:
    if step.code and "seed" in step.code.problem.model_fields_set:
        yield "code.problem.seed: it is not used, since each learner's problem has their own seed"
    if step.choice and any(choice.right and choice.response for choice in step.choice.choices):
        yield "choice: the right choice's response is never shown; put it in the explanation"


def _texts(step: LessonStep) -> Iterator[str]:
    """Those in which {{ }} is filled in."""
    yield step.text
    if step.question:
        yield from (step.question.ask, step.question.explanation)
    if step.number:
        yield from (step.number.hint, *(slip.response for slip in step.number.wrong))
    if step.choice:
        for choice in step.choice.choices:
            yield from (choice.text, choice.response or "")


def _unfilled(text: str) -> Iterator[str]:
    if found := re.search(r"\{\{.{0,20}", text):
        yield f"“{found[0]}” would be shown as it is, with no number in its place"


def _latex(scene: Scene) -> Iterator[str]:
    calculator, notation = Calculator(scene), scene.lesson.notations[0]
    for text in _texts(scene.step):
        for latex in unreadable_latex(calculator.filled(text, notation)):
            yield f"“{latex}” cannot be read as LaTeX; for a dollar sign, write \\$"


def _expressions(scene: Scene) -> Iterator[str]:
    step, calculator = scene.step, Calculator(scene)
    answers = [step.number.answer, *(s.answer for s in step.number.wrong)] if step.number else []
    slots = [slot[1] for text in _texts(step) for slot in SLOT.finditer(text)]
    for expression in [*step.values.values(), *step.claims, *answers, *slots]:
        # The evaluator drops the left of "a = b", and the right of "a; b".
        with suppress(SyntaxError):
            if [type(part) for part in ast.parse(as_python(expression)).body] != [ast.Expr]:
                yield f"“{expression.strip()}” is not one expression; to compare, write =="
    for claim in step.claims:
        if calculator.value(claim) not in (True, False):
            yield f"the claim “{claim}” is a number, so it tests nothing; compare it with another"


def _step_oversights(scene: Scene) -> Iterator[str]:
    step = scene.step
    yield from _options(step)
    yield from _unused_keys(step)
    for text in (step.heading, *(SLOT.sub("", text) for text in _texts(step))):
        yield from _unfilled(text)
    # A run or an expression that cannot be worked out is a fault, which is reported as one.
    with suppress(RefusedError):
        yield from _latex(scene)
        yield from _controls(scene)
        yield from _expressions(scene)


def oversights(lesson: Lesson, limits: Limits) -> Iterator[str]:
    for text in (lesson.title, lesson.summary):
        yield from _unfilled(text)
    for index in range(len(lesson.steps)):
        for cause in _step_oversights(scene_of(lesson, index, 0, limits)):
            yield f"step {index + 1}, {cause}"
