"""Presents one step of a lesson, and marks an answer to it. Neither keeps any state."""

import json
from dataclasses import dataclass
from typing import Any

from app.runs.errors import RefusedError
from app.runs.limits import Limits
from app.runs.run import Run
from app.teaching.diagnosis.diagnose import diagnose
from app.teaching.diagnosis.snippets import snippets
from app.teaching.lessons.expressions import Calculator
from app.teaching.lessons.lesson import Choose, Code, Lesson, Number
from app.teaching.lessons.scene import Scene
from app.teaching.lessons.tolerance import reach, typed_number

WRONG_SIGN = "The size is right, but the sign is not. Follow each minus sign through again."
UNKNOWN_BUG = "That is not the gradient yet, and it matches none of the usual mistakes."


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


def _question(scene: Scene, calculator: Calculator) -> dict[str, Any] | None:
    question = scene.step.question
    if question is None:
        return None
    asked = {"html": calculator.html(question.ask)}
    if isinstance(question, Choose):
        choices = [calculator.inline_html(choice.text) for choice in question.choices]
        return asked | {"kind": "choice", "choices": choices}
    if isinstance(question, Code):
        return asked | {"kind": "code", "code": snippets(scene.problem.spec, "theta")}
    return asked | {"kind": "number"}


def present(lesson: Lesson, index: int, seed: int, limits: Limits) -> dict[str, Any]:
    scene = scene_of(lesson, index, seed, limits)
    calculator = Calculator(scene)
    return {
        "id": lesson.id,
        "title": lesson.title,
        "index": index,
        "steps": len(lesson.steps),
        "heading": scene.step.heading,
        "html": calculator.html(scene.step.text),
        "scene": scene.describe(),
        "question": _question(scene, calculator),
    }


def _mark_number(question: Number, answer: str | None, calculator: Calculator) -> Verdict:
    right = reach(calculator, question.answer)
    solution = f"{right.value:z.{15 if question.exact else 4}g}"
    if answer is None:
        return Verdict(False, solution)
    typed = typed_number(answer, question.exact)
    if right.admits(typed, question.exact):
        return Verdict(True, solution)
    for slip in question.wrong:
        if reach(calculator, slip.answer).admits(typed, question.exact):
            return Verdict(False, solution, slip.response, slip.name)
    if right.admits(-typed, question.exact):
        return Verdict(False, solution, WRONG_SIGN, "wrong sign")
    return Verdict(False, solution, question.hint)


def _mark_choice(question: Choose, answer: str | None) -> Verdict:
    choices = {str(index): choice for index, choice in enumerate(question.choices)}
    solution = next(index for index, choice in choices.items() if choice.right)
    if answer is None or answer == solution:
        return Verdict(answer == solution, solution)
    if answer not in choices:
        raise RefusedError("answer", f"give a choice's index, from 0 to {len(choices) - 1}")
    return Verdict(False, solution, choices[answer].response or "", choices[answer].name)


def mistake_names(found: dict[str, Any]) -> str:
    return " or ".join(" and ".join(p["label"] for p in m["parts"]) for m in found["mistakes"])


def _mark_code(scene: Scene, answer: str | None) -> Verdict:
    layers = Run(scene.problem).look().trace.network.layers
    solution = json.dumps([(layer.gradient.round(8) + 0).tolist() for layer in layers])
    if answer is None:
        return Verdict(False, solution)
    found = diagnose(scene.problem.spec, answer, scene.limits)
    if found["verdict"] == "correct":
        return Verdict(True, solution, diagnosis=found)
    names = mistake_names(found)
    response = f"Your numbers match a known mistake: **{names}**." if names else UNKNOWN_BUG
    return Verdict(False, solution, response, names or None, found)


def mark(
    lesson: Lesson, index: int, seed: int, answer: str | None, limits: Limits
) -> dict[str, Any]:
    """An answer of None gives up, and is shown the explanation."""
    scene = scene_of(lesson, index, seed, limits)
    calculator, question = Calculator(scene), scene.step.question
    if isinstance(question, Number):
        verdict = _mark_number(question, answer, calculator)
    elif isinstance(question, Choose):
        verdict = _mark_choice(question, answer)
    elif isinstance(question, Code):
        verdict = _mark_code(scene, answer)
    else:
        raise RefusedError("index", "this step has no question")
    over, reveal = verdict.correct or answer is None, None
    if over and question.reveal:
        epoch = scene.step.epoch if question.reveal.epoch is None else question.reveal.epoch
        reveal = scene.place(epoch, question.reveal.phase)
    return {
        "correct": verdict.correct,
        "html": calculator.html(question.explanation if over else verdict.response),
        "answer": verdict.answer if over else None,
        "reveal": reveal,
        "mistake": verdict.mistake,
        "diagnosis": verdict.diagnosis,
    }
