"""The shape of a network, and the buffers of one of its layers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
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
        views, start = [], 0
        for rows, columns in self.shapes:
            part = flat[..., start : start + rows * columns]
            views.append(part.reshape(*flat.shape[:-1], rows, columns))
            start += rows * columns
        return views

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


class Layer:
    """One layer after the input: the Θ that feeds it, and its values for `width` examples.

    z, a, slope and delta are (units, width); theta is (units, sources + 1).
    """

    source: Array
    """The previous layer's activations under their row of ones: (sources + 1, width)."""
    source_t: Array
    accumulated: Array
    """Δ, shaped like theta."""
    gradient: Array
    """∂J/∂Θ, shaped like theta."""

    def __init__(self, theta: Array, width: int) -> None:
        *networks, units, _ = theta.shape

        def buffer(rows: int) -> Array:
            return np.empty((*networks, rows, width), theta.dtype)

        self.theta = theta
        self.theta_t = theta.mT
        self.z = buffer(units)
        self.a_with_ones = buffer(units + 1)
        self.a_with_ones[..., 0, :] = 1
        self.a = self.a_with_ones[..., 1:, :]
        self.slope = buffer(units)
        # Θᵀδ of the next layer, and the same with its bias entry dropped.
        self.returned_with_bias = buffer(units + 1)
        self.returned = self.returned_with_bias[..., 1:, :]
        self.delta = buffer(units)
        # NumPy takes twice as long over a call that has a Python number in it.
        self.zero, self.one = np.array(0, theta.dtype), np.array(1, theta.dtype)
        self.product: Callable[[Array, Array, Array], Array] = (
            np.matmul if networks else np.ndarray.dot
        )
