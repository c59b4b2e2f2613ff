"""The shape of a network, and how its parameters are laid out."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from types import EllipsisType
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array

Biases = Literal["trained", "frozen", "none"]


@dataclass(frozen=True)
class Architecture:
    """`sizes` counts the units from input to output; `activations` has one name fewer."""

    sizes: tuple[int, ...]
    activations: tuple[str, ...]
    biases: Biases = "trained"

    @cached_property
    def shapes(self) -> list[tuple[int, int]]:
        """Each Θ has a row for each unit that it feeds. Column 0 is the bias."""
        return [(units, sources + 1) for sources, units in pairwise(self.sizes)]

    @cached_property
    def parameters(self) -> int:
        return sum(rows * columns for rows, columns in self.shapes)

    def matrices(self, flat: Array) -> list[Array]:
        """Views of a vector laid out like the parameters, one matrix for each layer."""
        networks = flat.shape[:-1]
        return [flat[part].reshape(networks + shape) for part, shape in self._parts]

    @cached_property
    def _parts(self) -> list[tuple[tuple[EllipsisType, slice], tuple[int, int]]]:
        ends = accumulate((rows * columns for rows, columns in self.shapes), initial=0)
        parts = [(..., slice(*pair)) for pair in pairwise(ends)]
        return list(zip(parts, self.shapes, strict=True))

    def join(self, like: Array, matrices: Iterable[Array]) -> Array:
        """One vector of those matrices, with the shape and the type of `like`."""
        flat = np.empty_like(like)
        for place, matrix in zip(self.matrices(flat), matrices, strict=True):
            place[...] = matrix
        return flat

    @cached_property
    def is_weight(self) -> Array:
        """True for each parameter outside the bias columns."""
        mask = np.ones(self.parameters, bool)
        for matrix in self.matrices(mask):
            matrix[:, 0] = False
        return mask

    @property
    def is_trainable(self) -> Array:
        return self.is_weight | (self.biases == "trained")
