"""`check`: a diagnosis of the caller's own function, which is asked about several problems."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from backprop_lab.base.errors import RefusedError
from backprop_lab.python import results
from backprop_lab.python.arguments import LIMITS, like_the_server, validated
from backprop_lab.python.questioning import Arrays, Backward, FaultError, Question, is_same
from backprop_lab.runs.problem import resolve
from backprop_lab.teaching.diagnosis.case import Case
from backprop_lab.teaching.diagnosis.conventions import ConventionName
from backprop_lab.teaching.diagnosis.explanation import Diagnosis, listed
from backprop_lab.teaching.diagnosis.handout import HandoutRequest, handout
from backprop_lab.teaching.diagnosis.notations import NOTATIONS, LayoutName
from backprop_lab.teaching.diagnosis.reading import Block
from backprop_lab.teaching.diagnosis.verdict import Judge

# The size of each problem's batch, and its λ. They differ, so that neither can be written in.
VARIED = (5, 0.7), (7, 0.3), (3, 1.3), (11, 0.7)
# A lone example shows each unit on only one side of its kink, so it takes more problems.
ROUNDS_OF_ONE_EXAMPLE = 2
MOST_SEARCHES = 2
# Where an output is surer than this and wrong, the ε in a right y / (a + ε) changes the gradient.
LEAST_CHANCE = 1e-3
LEFT_OVER = (
    "Your function gave another answer when it was asked the same question again, so it keeps "
    "something from an earlier call. Look for a sum that is never set back to 0, a global "
    "variable or a mutable default argument, or for random numbers."
)


class CheckRequest(HandoutRequest):
    layout: LayoutName = "columns"
    conventions: list[ConventionName] = []


def _questions(request: CheckRequest) -> Iterator[Question]:
    for number, (examples, penalty) in enumerate(
        VARIED * (1 if request.batch else ROUNDS_OF_ONE_EXAMPLE)
    ):
        own = request.model_copy(update={"seed": (request.seed + number) % 2**32})
        spec = handout(own, examples, penalty, LEAST_CHANCE)
        yield Question(resolve(spec, LIMITS), request.layout)


def _case(question: Question, arrays: Arrays, request: CheckRequest) -> Case:
    blocks = [Block(name, np.atleast_1d(a), np.zeros_like(np.atleast_1d(a))) for name, a in arrays]
    try:
        return Case(question.problem, blocks, request.layout, tuple(request.conventions))
    except RefusedError as error:
        if error.field != "gradient":
            raise
    notation = NOTATIONS[request.layout]
    wanted = (
        f"{notation.gradient_name(name)} {a.shape}"
        for name, a in notation.parameters(question.problem).items()
    )
    got = ", ".join(f"{name or 'an array'} {array.shape}" for name, array in arrays[:12])
    raise FaultError(
        f"Your function should return a dict of {', '.join(wanted)}. It gave {got or 'nothing'}."
    )


def _is_right(case: Case) -> bool:
    return bool(case.readings[0].fits(case.right)) and not case.readings[0].is_mistaken


def _ask(backward: Backward, request: CheckRequest) -> list[Case]:
    """A fault on a later problem is told only if the function is right on all the others."""
    first, *others = _questions(request)
    answer, faults = first.put_to(backward), []
    cases = [_case(first, answer, request)]
    for question in others:
        try:
            cases.append(_case(question, question.put_to(backward), request))
        except FaultError as fault:
            faults.append(fault)
    try:
        is_steady = is_same(answer, first.put_to(backward))
    except FaultError as fault:
        raise FaultError(f"{LEFT_OVER}\n{fault}") from fault
    if not is_steady:
        raise FaultError(LEFT_OVER)
    if faults and all(map(_is_right, cases)):
        raise faults[0]
    return cases


def _is_explained(found: Diagnosis) -> bool:
    """By more than its place."""
    return any(not part.id.startswith("in_") for each in found.mistakes for part in each.parts)


def _ignored_arguments(backward: Backward, request: CheckRequest) -> Iterator[str]:
    """In a notebook, a misspelt name finds a variable of an earlier cell, and raises nothing."""
    if names := [*next(_questions(request)).ignored_by(backward)]:
        yield (
            f"Your answer stays the same when {listed(names, 'or')} is changed, so look there "
            "first. Your function may be reading a global variable, or a value that it kept from "
            "an earlier call, in place of its argument."
        )


def _diagnosis(cases: Sequence[Case]) -> Diagnosis:
    """If one problem leads to no formula, another may show more."""
    found = []
    for case in [case for case in cases if not _is_right(case)][:MOST_SEARCHES] or cases[:1]:
        found.append(
            Judge(
                [case, *(other for other in cases if other is not case)], is_exact=True
            ).diagnosis()
        )
        if _is_explained(found[-1]):
            return found[-1]
    return found[0]


@like_the_server()
def check(backward: Backward, **problem: Any) -> results.Check:
    """Runs `backward(X, Y, parameters)` on small problems, and says what it gets wrong.

    `problem` says what the function supports: `inputs`, `hidden`, `activation`, `outputs`,
    `output`, `loss`, `penalty`, `batch`, `biases` and `layout`. With a penalty, the function is
    also given `l2`. The result is true only if the gradient is right every time.
    """
    if not callable(backward):
        raise TypeError("give the function itself, as in check(backward), and not what it returns")
    request = validated(CheckRequest, problem)
    try:
        with np.errstate(all="ignore"):
            found = _diagnosis(_ask(backward, request))
            if found.verdict != "correct" and not _is_explained(found):
                found.notes.extend(_ignored_arguments(backward, request))
    except FaultError as fault:
        return results.Check({"verdict": "error", "mistakes": [], "fault": str(fault)})
    return results.Check(found.model_dump() | {"fault": None})
