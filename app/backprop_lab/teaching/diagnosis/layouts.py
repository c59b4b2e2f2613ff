"""A pasted gradient as it reads under one arrangement: in the order of the engine's parameters."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.architecture import Architecture
from backprop_lab.teaching.diagnosis.arrangements import (
    COLUMNS,
    NOWHERE,
    Arrangement,
    Slot,
    arrangements,
    targets_of,
)
from backprop_lab.teaching.diagnosis.notations import LayoutName, Notation
from backprop_lab.teaching.diagnosis.reading import Block
from backprop_lab.teaching.diagnosis.rounding import FLOAT64_FLOOR, tolerance, with_zeros_restored
from backprop_lab.teaching.diagnosis.search.evidence import Seen
from backprop_lab.teaching.diagnosis.search.formulas import Key


def shape_sentence(name: str, given: tuple[int, ...], wanted: tuple[int, ...]) -> str:
    shape = f"has the shape {given}" if prod(given) > 1 or len(given) > 1 else "is a single number"
    return f"Your {name} {shape}, where it needs the shape {wanted}."


@dataclass(frozen=True)
class Misshapen:
    slot: Slot
    shape: tuple[int, ...]
    wanted: tuple[int, ...]
    seen: Seen

    @property
    def key(self) -> Key:
        return "db" if self.slot[1] == "bias" else "dW", self.slot[0] + 1

    def sentence(self, notation: Notation) -> str:
        name = f"Theta{self.key[1]}_grad" if self.slot[1] == "theta" else notation.name(*self.key)
        return shape_sentence(name, self.shape, self.wanted)


@dataclass(frozen=True)
class Layout:
    arrangement: Arrangement
    name: LayoutName
    """The layout that the learner's code seems to be written in."""
    blocks: list[Block]
    given: Array
    """The numbers, in the order of the engine's parameters. It has 0 for those of `misshapen`."""
    resolution: Array
    tolerance: Array
    misshapen: list[Misshapen]

    @property
    def is_mistaken(self) -> bool:
        return self.arrangement.standing == "mistaken"

    def wrong(self, gradients: Array) -> Array:
        is_near: Array = np.abs(gradients - self.given) <= self.tolerance
        return ~is_near

    def fits(self, gradients: Array) -> Array:
        """True or false for each gradient of a stack."""
        return np.asarray(~self.wrong(gradients).any(axis=-1) & (not self.misshapen))

    def by_quantity(self, architecture: Architecture) -> dict[Key, Seen]:
        found = {}
        matrices = map(architecture.matrices, (self.given, self.resolution, self.tolerance))
        for layer, three in enumerate(zip(*matrices, strict=True), 1):
            for name, part in ("dW", "weights"), ("db", "bias"):
                found[name, layer] = Seen(*(matrix[:, COLUMNS[part]] for matrix in three))
        for each in self.misshapen:
            # Nothing shows which of a misshapen Θ's numbers are the biases'.
            if each.slot[1] == "theta":
                del found["db", each.key[1]]
            found[each.key] = each.seen
        return found


def entries(marked: Array, architecture: Architecture) -> list[tuple[int, int, int]]:
    """The matrix, row and column of each parameter that is marked."""
    matrices = enumerate(architecture.matrices(marked))
    return [
        (index, row, column)
        for index, matrix in matrices
        for row, column in np.argwhere(matrix).tolist()
    ]


def _apparent_name(arrangement: Arrangement, blocks: list[Block]) -> LayoutName:
    names = "".join(block.name or "" for block in blocks).lower()
    if arrangement.slots[0][1] == "theta" or "theta" in names:
        return "theta"
    return "rows" if arrangement.transposed and arrangement.standing == "sound" else "columns"


def _misshapen(
    arrangement: Arrangement, blocks: list[Block], architecture: Architecture, name: LayoutName
) -> Iterator[Misshapen]:
    if NOWHERE not in arrangement.places:
        return
    lasts = arrangement.places[np.cumsum([block.values.size for block in blocks]) - 1]
    targets = targets_of(architecture, arrangement.slots, name)
    for block, slot, target, last in zip(blocks, arrangement.slots, targets, lasts, strict=True):
        if last == NOWHERE:
            values, resolution = (a.reshape(len(a), -1) for a in (block.values, block.resolution))
            if name == "rows":
                values, resolution = values.T, resolution.T
            wanted = (target.size,) if slot[1] == "bias" and name != "columns" else target.shape
            seen = Seen(values, resolution, tolerance(values, resolution))
            yield Misshapen(slot, block.values.shape, wanted, seen)


def layouts(
    pasted: list[Block], architecture: Architecture, handout: LayoutName | None, leeway: float
) -> list[Layout]:
    """The likeliest first. Each number may be off by `leeway`, besides its rounding."""
    blocks, found = arrangements(pasted, architecture, handout)
    blocks = with_zeros_restored(blocks)
    values = np.concatenate([block.values.ravel() for block in blocks])
    resolution = np.concatenate([block.resolution.ravel() for block in blocks])
    if not np.isfinite(values).all():
        raise RefusedError("gradient", "it holds NaN or infinity; look for a log(0) or an overflow")
    allowed = tolerance(values, resolution) + leeway

    def layout(arrangement: Arrangement) -> Layout:
        # The extra place at the end takes the numbers that go nowhere.
        placed = np.zeros((3, architecture.parameters + 1))
        placed[2] = FLOAT64_FLOOR
        placed[:, arrangement.places] = values, resolution, allowed
        given, rounding, within = placed[:, :-1]
        name = handout or _apparent_name(arrangement, blocks)
        misshapen = [*_misshapen(arrangement, blocks, architecture, name)]
        return Layout(arrangement, name, blocks, given, rounding, within, misshapen)

    return list(map(layout, found))
