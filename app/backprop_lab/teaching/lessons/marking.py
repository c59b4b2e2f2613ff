"""Presents one step of a lesson, and marks an answer to it. Neither keeps any state."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from backprop_lab.base.errors import RefusedError
from backprop_lab.explain.code.variables import Notation
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.run import Run
from backprop_lab.teaching.diagnosis.diagnose import diagnose
from backprop_lab.teaching.diagnosis.explanation import Diagnosis
from backprop_lab.teaching.diagnosis.notations import LayoutName
from backprop_lab.teaching.diagnosis.snippets import snippets
from backprop_lab.teaching.lessons.expressions import Calculator
from backprop_lab.teaching.lessons.lesson import Choose, Code, Lesson, Number
from backprop_lab.teaching.lessons.scene import Scene
from backprop_lab.teaching.lessons.tolerance import Reach, reach
from backprop_lab.teaching.typed_numbers import AmbiguousError, typed_digits

LAYOUTS: dict[Notation, LayoutName] = {"theta": "theta", "wb": "columns"}
"""How a hand-out is laid out in each of the page's notations."""

WRONG_SIGN = "The size is right, but the sign is not. Follow each minus sign through again."
ANOTHER_DIGIT = "That is right as far as it goes. Give at least one more digit."
NOT_EXACT = "That is right as far as it goes. Give the exact number, without rounding."
SEVERAL_FIT = "More than one mistake would give these numbers. Open the problem to see each."
UNKNOWN_BUG = "That is not the gradient yet, and no small change to the right code explains it."


@dataclass(frozen=True)
class Verdict:
    correct: bool
    answer: str
    """The right one."""
    response: str = ""
    """Markdown, for a wrong answer."""
    mistake: str | None = None
    diagnosis: dict[str, Any] | None = None


def scene_of(lesson: Lesson, index: int, seed: int, limits: Limits) -> Scene:
    if not 0 <= index < len(lesson.steps):
        raise RefusedError("index", f"this lesson's steps are 0 to {len(lesson.steps) - 1}")
    return Scene(lesson, lesson.steps[index], lesson.vetted(seed), limits)


def in_each_notation(
    notations: Sequence[Notation], write: Callable[[Notation], dict[str, Any]]
) -> dict[str, Any]:
    """The fields of the first notation, with those of any other under its name."""
    return write(notations[0]) | {name: write(name) for name in notations[1:]}


def _question(scene: Scene, calculator: Calculator, notation: Notation) -> dict[str, Any] | None:
    question = scene.step.question
    if question is None:
        return None
    asked = {"html": calculator.html(question.ask, notation)}
    if isinstance(question, Choose):
        choices = [calculator.inline_html(choice.text, notation) for choice in question.choices]
        return asked | {"kind": "choice", "choices": choices}
    if isinstance(question, Code):
        return asked | {"kind": "code", "code": snippets(scene.problem.spec, LAYOUTS[notation])}
    return asked | {"kind": "number"}


def present(lesson: Lesson, index: int, seed: int, limits: Limits) -> dict[str, Any]:
    scene = scene_of(lesson, index, seed, limits)
    calculator = Calculator(scene)

    def texts(notation: Notation) -> dict[str, Any]:
        return {
            "heading": lesson.worded(scene.step.heading, notation),
            "html": calculator.html(scene.step.text, notation),
            "question": _question(scene, calculator, notation),
        }

    return {
        "id": lesson.id,
        "title": lesson.title,
        "index": index,
        "steps": len(lesson.steps),
        "notation": lesson.notation,
        "scene": scene.describe(),
        **in_each_notation(lesson.notations, texts),
    }


def _recognise(
    question: Number, typed: Decimal, calculator: Calculator, solution: str
) -> Verdict | None:
    """None if the number is neither the answer nor a known way of missing it."""
    admits = Reach.is_near if question.estimate else Reach.rounds_to
    admits = Reach.covers if question.exact else admits
    right = reach(calculator, question.answer)
    if admits(right, typed):
        return Verdict(True, solution)
    for slip in question.wrong:
        if admits(reach(calculator, slip.answer), typed):
            return Verdict(False, solution, slip.response, slip.name)
    if admits(right, -typed):
        return Verdict(False, solution, WRONG_SIGN, "wrong sign")
    if right.rounds_to(typed) or right.begins_with(typed):
        response = NOT_EXACT if question.exact else ANOTHER_DIGIT
        return Verdict(False, solution, response, "too few digits")
    return None


def _meanings(ambiguous: str) -> list[Decimal]:
    """What a text such as 1,234 may mean. Nobody writes 16,000 for 16, so that is left out."""
    with suppress(ValueError):
        thousands, decimal = (typed_digits(ambiguous.replace(",", mark)) for mark in ("", "."))
        return [thousands] if decimal == int(decimal) else [thousands, decimal]
    return []


def _mark_number(question: Number, answer: str | None, calculator: Calculator) -> Verdict:
    value = float(calculator.value(question.answer))
    solution = f"{value:z.{15 if question.exact else 4}g}"
    if answer is None:
        return Verdict(False, solution)
    recognise = partial(_recognise, question, calculator=calculator, solution=solution)
    is_count = value.is_integer() if question.exact else question.estimate and abs(value) >= 1000
    try:
        typed = typed_digits(answer, is_count)
    except AmbiguousError as doubt:
        # Nobody hits the answer or a known slip by accident, so one that fits is what was meant.
        fitting = [verdict for meaning in _meanings(answer) if (verdict := recognise(meaning))]
        if len(fitting) == 1:
            return fitting[0]
        raise RefusedError("answer", str(doubt)) from None
    except ValueError as error:
        raise RefusedError("answer", str(error)) from None
    return recognise(typed) or Verdict(False, solution, question.hint)


def _mark_choice(question: Choose, answer: str | None) -> Verdict:
    choices = {str(index): choice for index, choice in enumerate(question.choices)}
    solution = next(index for index, choice in choices.items() if choice.right)
    if answer is None or answer == solution:
        return Verdict(answer == solution, solution)
    if answer not in choices:
        raise RefusedError("answer", f"give a choice's index, from 0 to {len(choices) - 1}")
    return Verdict(False, solution, choices[answer].response or "", choices[answer].name)


def mistake_names(found: Diagnosis) -> str:
    """They name no layer or number, so that a class's tally can add them up."""
    names = (" and ".join(dict.fromkeys(p.label for p in each.parts)) for each in found.mistakes)
    return " or ".join(dict.fromkeys(names))


def _mark_code(scene: Scene, answer: str | None, notation: Notation) -> Verdict:
    layers = Run(scene.problem).look().trace.network.layers
    solution = json.dumps([(layer.gradient.round(8) + 0).tolist() for layer in layers])
    if answer is None:
        return Verdict(False, solution)
    found = diagnose(scene.problem.spec, answer, scene.limits, LAYOUTS[notation])
    if found.verdict == "correct":
        return Verdict(True, solution, diagnosis=found.model_dump())
    names = mistake_names(found)
    response = f"Your numbers show a mistake: **{names}**." if names else UNKNOWN_BUG
    if len(found.mistakes) > 1:
        response = SEVERAL_FIT
    return Verdict(False, solution, response, names or None, found.model_dump())


def mark(
    lesson: Lesson,
    index: int,
    seed: int,
    answer: str | None,
    limits: Limits,
    notation: Notation = "theta",
) -> dict[str, Any]:
    """An answer of None gives up. `notation` is that of the hand-out which a gradient is for."""
    scene = scene_of(lesson, index, seed, limits)
    calculator, question = Calculator(scene), scene.step.question
    if isinstance(question, Number):
        verdict = _mark_number(question, answer, calculator)
    elif isinstance(question, Choose):
        verdict = _mark_choice(question, answer)
    elif isinstance(question, Code):
        verdict = _mark_code(
            scene, answer, notation if lesson.notation == "either" else lesson.notation
        )
    else:
        raise RefusedError("index", "this step has no question")
    over, reveal = verdict.correct or answer is None, None
    if over and question.reveal:
        epoch = scene.step.epoch if question.reveal.epoch is None else question.reveal.epoch
        reveal = scene.place(epoch, question.reveal.phase)
    text = question.explanation if over else verdict.response
    return {
        "correct": verdict.correct,
        **in_each_notation(lesson.notations, lambda name: {"html": calculator.html(text, name)}),
        "answer": verdict.answer if over else None,
        "reveal": reveal,
        "mistake": verdict.mistake,
        "diagnosis": verdict.diagnosis,
    }
