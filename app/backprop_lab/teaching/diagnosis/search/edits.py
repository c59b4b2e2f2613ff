"""The small changes that can be made to a line.

An edit's cost is about the logarithm of how many others are as likely. The cheapest explanation
wins, and the learner's numbers must say more than it costs.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from backprop_lab.engine.activations import ACTIVATIONS
from backprop_lab.teaching.diagnosis.search.formulas import (
    AXES,
    REDUCTIONS,
    SCALARS,
    Formula,
    parse,
    parts,
    substituted,
)
from backprop_lab.teaching.diagnosis.search.program import Line

UNKNOWN = "c"
"""Stands for a number that the search solves for."""
NUMBERS = 0.0, 1.0, 2.0, 3.0, 0.5, -1.0
VERBS = {
    "+": "adds",
    "-": "subtracts",
    "*": "multiplies entry by entry",
    "/": "divides",
    "@": "takes a matrix product",
    "**": "takes a power",
}
OPPOSITES = {">": "<", "<": ">", "maximum": "minimum", "minimum": "maximum"}
FAMILIES = [
    [*ACTIVATIONS, "exp", "log", "cos"],
    [*(f"{name}_prime" for name in ACTIVATIONS), *ACTIVATIONS],
]
UNUSUAL_SPELLING = 0.5


class Slip(NamedTuple):
    """What becomes of one part of a formula. `words` follow the line's name in a sentence."""

    new: Formula
    cost: float
    kind: str
    words: str
    named: Formula = ""
    """What {named} stands for in the words. {new} and {old} are the part after and before."""


class Edit(NamedTuple):
    formula: Formula
    right: Formula
    """The spelling that it changes."""
    old: Formula
    slip: Slip
    cost: float
    has_unknown: bool = False

    def with_unknown(self, value: Formula, cost: float) -> "Edit":
        formula, new, named = (
            substituted(each, UNKNOWN, value)
            for each in (self.formula, self.slip.new, self.slip.named)
        )
        slip = self.slip._replace(new=new, named=named)
        if (
            self.formula == ("*", self.right, UNKNOWN)
            and isinstance(value, tuple)
            and value[:2] == ("/", 1.0)
        ):
            formula = "/", self.right, value[2]
            slip = Slip(
                formula, slip.cost, slip.kind, "is divided by {named} once too often", value[2]
            )
        return Edit(formula, self.right, self.old, slip, self.cost + cost)


def _is_scalar(part: Formula) -> bool:
    return all(not isinstance(each, str) or each in SCALARS for each in parts(part))


def _other_operands(part: str | float, operands: tuple[Formula, ...]) -> Iterator[Slip]:
    words, is_scalar = "uses {new} where it needs {old}", _is_scalar(part)
    for number in (*NUMBERS, "m"):
        yield Slip(number, 3 if is_scalar else 6, "number", words)
    for other in operands:
        # A near miss has the same letter, or belongs to the same layer.
        is_near = isinstance(other, str) and (other.isalpha() or other[:-2] == str(part)[:-2])
        cost = 6.5 if is_scalar != _is_scalar(other) else 4 if is_near else 5
        yield Slip(other, cost, "operand", words)
        if not is_scalar and not _is_scalar(other):
            yield Slip(("T", other), cost + 1.5, "operand", words)


def _of_two(name: str, left: Formula, right: Formula) -> Iterator[Slip]:
    yield Slip(
        left,
        1.5,
        "omission",
        "is not divided by {named}" if name == "/" else "leaves out {named}",
        right,
    )
    yield Slip(right, 2.5, "omission", "leaves out {named}", left)
    if name in OPPOSITES:
        words = "takes the smaller where it should take the larger"
        words = "tests {new} where it should test {old}" if name in "<>" else words
        yield Slip((OPPOSITES[name], left, right), 3, "operation", words)
    if name not in VERBS:
        return
    for other in VERBS:
        words = f"{VERBS[other]}, giving {{new}} where it needs {{old}}"
        yield Slip(
            (other, left, right), 2.5 if {name, other} == {"+", "-"} else 3.5, "operation", words
        )
    if name not in "+*":
        yield Slip((name, right, left), 2.5, "order", "has {new}, the wrong way round")
    twice = {"/": "is divided by {named} twice", "*": "is multiplied by {named} twice"}
    words = twice.get(name, "has {named} in it twice")
    yield Slip(
        (name, (name, left, right), right), 1.5 if name == "/" else 3.5, "repeat", words, right
    )


def _of_one(name: str, operand: Formula) -> Iterator[Slip]:
    if name == "T":
        yield Slip(operand, 2, "transpose", "has {named} transposed the wrong way", operand)
        return
    if name == "negative":
        yield Slip(operand, 2, "sign", "has lost the minus sign of {old}")
        return
    yield Slip(operand, 2.5, "omission", "uses {new} where it needs {old}")
    reduction, _, over = name.partition("_")
    if reduction in REDUCTIONS:
        for other in AXES:
            across = "every entry" if other == "all" else f"the {other}"
            words = f"takes the {reduction} over {across}, not over the {over}"
            yield Slip((f"{reduction}_{other}", operand), 2, "axis", words)
        for other in REDUCTIONS:
            words = f"takes the {other} where it needs the {reduction}"
            yield Slip((f"{other}_{over}", operand), 3, "reduction", words)
        return
    yield Slip((name, (name, operand)), 3.5, "repeat", f"applies {name} twice")
    for other in next((family for family in FAMILIES if name in family), ()):
        yield Slip((other, operand), 3.5, "function", "uses {new} where it needs {old}")


def _slips(part: Formula, operands: tuple[Formula, ...]) -> Iterator[Slip]:
    yield Slip(("negative", part), 3, "sign", "has the wrong sign on {old}")
    if not _is_scalar(part):
        yield Slip(("T", part), 3.5, "transpose", "has {old} transposed the wrong way")
    if not isinstance(part, tuple):
        yield from _other_operands(part, operands)
        if not _is_scalar(part):
            for name in "sigmoid", "tanh", "relu", "softmax", "abs", "sign":
                yield Slip((name, part), 6, "function", "uses {new} where it needs {old}")
            for name in "sum_units", "sum_examples", "mean_examples":
                yield Slip((name, part), 6, "reduction", "uses {new} where it needs {old}")
        return
    # The part may have had a name of its own, for which another was written.
    for other in (*operands, "m") if not _is_scalar(part) else ():
        yield Slip(other, 6, "operand", "uses {new} where it needs {old}")
    if len(part) == 3:
        yield from _of_two(*part)
    elif len(part) == 2:
        yield from _of_one(*part)


def _places(formula: Formula) -> Iterator[tuple[Formula, Callable[[Formula], Formula]]]:
    """Each part, with a function that gives the formula with something else in that place."""
    yield formula, lambda new: new
    if isinstance(formula, tuple):
        for at in range(1, len(formula)):
            before, after = formula[:at], formula[at + 1 :]
            for part, put in _places(formula[at]):
                yield part, lambda new, b=before, p=put, a=after: (*b, p(new), *a)  # type: ignore[misc]


def _of_parts(
    right: Formula, operands: tuple[Formula, ...]
) -> Iterator[tuple[Formula, Formula, Slip]]:
    every = list(parts(right))
    operands += tuple(
        term
        for part in every
        if isinstance(part, tuple) and part[0] == "+"
        for term in part[1:]
        if isinstance(term, tuple)
    )
    for part, put in _places(right):
        # A part that is written twice is often one variable, which is wrong in both places.
        is_shared = every.count(part) > 1
        for slip in _slips(part, operands):
            yield put(slip.new), part, slip
            if is_shared:
                yield substituted(right, part, slip.new), part, slip


def _regrouped(text: str) -> Iterator[Slip]:
    """A wrong sign in the text can also change which operation comes first."""
    for found in re.finditer(r" (\*\*|[-+*/@]) ", text):
        for other in VERBS:
            formula = parse(f"{text[: found.start()]} {other} {text[found.end() :]}")
            yield Slip(formula, 4, "operation", f"has a {other} where it needs a {found[1]}")


def _of_whole(right: Formula, operands: tuple[Formula, ...]) -> Iterator[Slip]:
    yield Slip(("negative", right), 1.5, "sign", "has the wrong sign")
    yield Slip(("*", 0.0, right), 1.5, "omission", "is always 0")
    yield Slip(("T", right), 2, "transpose", "is transposed")
    for other in operands:
        yield Slip(other, 5, "operand", "is just {new}")
        if not _is_scalar(other):
            yield Slip(("*", right, other), 6, "factor", "is also multiplied by {named}", other)


def _with_unknown(right: Formula) -> Iterator[tuple[Formula, Formula, Slip]]:
    for slip in (
        Slip(("*", right, UNKNOWN), 1, "factor", "is {named} times what it should be", UNKNOWN),
        Slip(("+", right, UNKNOWN), 2, "offset", "has {named} added to it", UNKNOWN),
    ):
        yield slip.new, right, slip
    for part, put in _places(right):
        if isinstance(part, float):
            yield put(UNKNOWN), part, Slip(UNKNOWN, 2, "number", "uses {new} where it needs {old}")
        if isinstance(part, tuple) and part[0] == "+":
            for term in part[1:]:
                slip = Slip(
                    ("*", term, UNKNOWN), 1, "factor", "multiplies {old} by {named}", UNKNOWN
                )
                yield substituted(right, term, slip.new), term, slip


@lru_cache(40)
def edits(line: Line, operands: tuple[Formula, ...]) -> list[Edit]:
    """The cheapest way to each formula that is one slip from the line, cheapest first."""
    usual = parse(line.spellings[0])
    found = [Edit(slip.new, usual, usual, slip, slip.cost) for slip in _of_whole(usual, operands)]
    for text, words in line.neighbours:
        slip = Slip(parse(text), 4, "formula", words)
        found.append(Edit(slip.new, usual, usual, slip, slip.cost, UNKNOWN in parts(slip.new)))
    for number, text in enumerate(line.spellings):
        right, more = parse(text), UNUSUAL_SPELLING * min(number, 2)
        changed = [*_of_parts(right, operands), *((s.new, right, s) for s in _regrouped(text))]
        found += [Edit(new, right, old, slip, slip.cost + more) for new, old, slip in changed]
        # Only the backward pass is linear in its numbers, which is what solving for one needs.
        for new, old, slip in _with_unknown(right) if line.piece != "forward" else ():
            found.append(Edit(new, right, old, slip, slip.cost + more, has_unknown=True))
    cheapest = {edit.formula: edit for edit in sorted(found, key=lambda edit: -edit.cost)}
    for text in line.spellings:
        cheapest.pop(parse(text), None)
    return sorted(cheapest.values(), key=lambda edit: edit.cost)
