"""Compares a gradient with those that the catalogue's mistakes and other conventions give."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import log
from typing import TypeVar

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.teaching.diagnosis import conventions
from backprop_lab.teaching.diagnosis.candidates import SAME, Ids
from backprop_lab.teaching.diagnosis.case import Case
from backprop_lab.teaching.diagnosis.conventions import Conventions
from backprop_lab.teaching.diagnosis.explanation import HiddenMistake, MistakePart
from backprop_lab.teaching.diagnosis.layouts import Layout
from backprop_lab.teaching.diagnosis.search.program import Program, Style

T = TypeVar("T")

# A fit earns a name only when it is at least this unlikely to be chance.
LOG_ODDS = log(1e7)
# It is no piece of the backward pass, so it cannot be switched on in a run as the others can.
TRANSPOSED = MistakePart(
    id="transposed_gradient",
    label="Transposed gradient",
    does="The code multiplies the deltas and the activations the other way round, so a "
    "gradient has its rows where its weights have their columns.",
    should="Δ⁽ˡ⁾ = δ⁽ˡ⁺¹⁾(a⁽ˡ⁾)ᵀ, with the shape of Θ⁽ˡ⁾",
)


def stands_out(gradient: Array, right: Array, tolerance: Array, slack: int = 0) -> bool:
    """Whether noise around the right gradient, or around 0, could hardly land on `gradient`.

    Noise that spreads over r tolerances hits each of n entries about once in r times. `slack`
    is how many tolerances rounding may yet take off each distance.
    """
    distances = np.maximum(np.abs([gradient - right, gradient]) / tolerance - slack, 0)
    spread = np.sqrt(np.square(distances).mean(axis=1)).min()
    return bool(gradient.size * np.log(spread) >= LOG_ODDS)


def differs(gradient: Array, right: Array) -> Array:
    differing: Array = np.abs(gradient - right) > SAME * np.abs(right).max()
    return differing


def _matching(
    cases: Sequence[Case], names: Sequence[T], gradient_of: Callable[[Case, T], Array]
) -> dict[T, Layout]:
    """Each that fits every case, with the first layout in which it fits the first."""
    case, *others = cases
    layouts = [
        one
        for one in case.readings
        if not one.misshapen and stands_out(one.given, case.right, one.tolerance)
    ]
    if not (layouts and names):
        return {}
    stack, found = np.array([gradient_of(case, name) for name in names]), dict[T, Layout]()
    for layout in layouts:
        for index in np.flatnonzero(layout.fits(stack)).tolist():
            found.setdefault(names[index], layout)
    return {
        name: layout
        for name, layout in found.items()
        if all(
            any(one.fits(gradient_of(other, name)) for one in other.readings) for other in others
        )
    }


def mistakes(cases: Sequence[Case], together: int) -> dict[Ids, Layout]:
    """The mistakes that fit when that many are made at once."""
    names = cases[0].candidates.combinations(together)
    return _matching(cases, names, lambda case, ids: case.candidates.gradient(ids))


def other_conventions(cases: Sequence[Case]) -> Mapping[Conventions, Layout]:
    """The fewest that make the gradient right, if any do."""

    def gradient_of(case: Case, names: Conventions) -> Array:
        return Program(case.problem, names, Style()).gradient

    found = _matching(cases, [*conventions.possible(cases[0].problem)], gradient_of)
    fewest = min(map(len, found), default=0)
    return {names: layout for names, layout in found.items() if len(names) == fewest}


def hidden(case: Case, layout: Layout, fitting: list[Layout]) -> Iterator[HiddenMistake]:
    """`fitting` has every layout in which the numbers are the right gradient."""
    if any(one.is_mistaken for one in fitting):
        yield HiddenMistake(id=TRANSPOSED.id, label=TRANSPOSED.label, reason="digits")
    for (name,) in case.candidates.combinations(1):
        gradient = case.candidates.gradient((name,))
        if np.isfinite(gradient).all() and not stands_out(
            gradient, case.right, layout.tolerance, 1
        ):
            is_rounded_away = differs(gradient, case.right).any()
            yield HiddenMistake(
                id=name, label=MISTAKES[name].label, reason="digits" if is_rounded_away else "case"
            )
