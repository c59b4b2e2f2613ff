"""What is certain about a wrong gradient, whether or not anything explains it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture
from backprop_lab.teaching.diagnosis.case import Case
from backprop_lab.teaching.diagnosis.explanation import PIECES, UnknownMistake, listed
from backprop_lab.teaching.diagnosis.layouts import Layout, entries
from backprop_lab.teaching.diagnosis.notations import Notation
from backprop_lab.teaching.diagnosis.search.evidence import LEGIBLE, wrong_in
from backprop_lab.teaching.diagnosis.search.search import suspects


def _layers(architecture: Architecture) -> list[Array]:
    return [own.ravel() for own in architecture.matrices(np.arange(architecture.parameters))]


def factor(layout: Layout, right: Array, places: Array | slice = slice(None)) -> float | None:
    """The one number that turns the right entries at `places` into the given ones."""
    given, expected, tolerance = layout.given[places], right[places], layout.tolerance[places]
    if layout.misshapen or np.count_nonzero(np.abs(expected) > LEGIBLE * tolerance) < 2:
        return None
    found = float(given @ expected / (expected @ expected))
    # The fitted factor carries the rounding too.
    return found if (np.abs(given - found * expected) <= 2 * tolerance).all() else None


def likeliest(case: Case) -> list[Layout]:
    """First the layouts in which most layers are right but for a factor, or for their biases."""
    # With nothing to explain the numbers, only their shapes can show a transposed matrix.
    layouts = [one for one in case.readings if not one.is_mistaken] or case.readings[:1]
    weights = [own[case.architecture.is_weight[own]] for own in _layers(case.architecture)]
    return sorted(layouts, key=lambda one: -sum(bool(factor(one, case.right, w)) for w in weights))


@dataclass
class Clues:
    """Follows the computation to the first quantity that is wrong."""

    case: Case
    layout: Layout
    notation: Notation

    def __post_init__(self) -> None:
        self.evidence = self.case.evidence(self.layout)
        styles = [(wrong_in(self.evidence, each.right), each) for each in self.case.programs]
        wrong, self.program = min(styles, key=lambda style: len(style[0]))
        # Only the gradient of biases that are not trained has no line.
        self.first = wrong[0] if wrong else ("db", self.program.depth)
        lines = suspects(self.program.formulas, self.evidence, wrong) if wrong else []
        is_forward_right = self.case.has_right_cost and self.first[0] not in "ZA"
        self.lines = [key for key in lines if not (is_forward_right and key[0] in "ZA")]

    @cached_property
    def pieces(self) -> list[str]:
        found = {self.program.lines[key].piece for key in self.lines} or {"bias_gradient"}
        if self.first[0] == "dW" and self.case.problem.objective.has_penalty:
            found.add("penalty")
        return [piece for piece in PIECES if piece in found]

    @property
    def is_settled(self) -> bool:
        return len(self.pieces) == 1 or len(self.lines) == 1

    @property
    def print_next(self) -> list[str]:
        unseen = [key for key in self.lines if key not in self.evidence]
        return [] if self.is_settled else [self.notation.name(*key) for key in unseen]

    @property
    def text(self) -> str:
        names = [self.notation.name(*key) for key in self.evidence]
        name = self.notation.name(*self.first)
        before = names[: names.index(name)] if name in names else names
        said = f"Your {name} is wrong"
        if before:
            said += f", though {listed(before[-4:])} {'are' if before[1:] else 'is'} right"
        said += f". So look at {listed([PIECES[piece] for piece in self.pieces], 'or')}."
        if self.case.has_right_cost is False and "forward" in self.pieces[:-1]:
            said += " Your cost is wrong too, which points to the forward pass."
        return said

    def describe(self, verb: str) -> UnknownMistake:
        """`verb` is how the learner would show more: by printing it, or by returning it."""
        architecture, layout, right = self.case.architecture, self.layout, self.case.right
        wrong, layers = layout.wrong(right), _layers(architecture)
        faulty = [index for index, own in enumerate(layers) if wrong[own].any()]
        only_bias = not wrong[architecture.is_weight].any()
        places = np.concatenate([layers[index] for index in faulty])
        if only_bias:
            places = places[~architecture.is_weight[places]]
        first_wrong, more = faulty[-1] + 1, self.print_next
        return UnknownMistake(
            last_right_layer=first_wrong + 1 if first_wrong < len(layers) else None,
            first_wrong_layer=first_wrong,
            factor=factor(layout, right, places),
            only_bias=only_bias,
            entries=entries(wrong, architecture),
            pieces=self.pieces,
            print_next=more,
            text=self.text + (f" To narrow it down, also {verb} {listed(more)}." if more else ""),
        )
