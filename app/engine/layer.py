"""The shape of a network, and the buffers of one of its layers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Biases = Literal["trained", "frozen", "none"]


def all_finite(arrays: Iterable[Array]) -> bool:
    return all(np.isfinite(array).all() for array in arrays)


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


def buffer(theta: Array, rows: int, width: int) -> Array:
    """An empty (rows, width) array for each network in `theta`, laid out so that any run of rows
    is one block of memory. NumPy is several times quicker over those."""
    values = np.empty((rows, *theta.shape[:-1], width), theta.dtype)
    return values.swapaxes(0, -2)


def stacked_product(left: Array, right: Array, out: Array) -> Array:
    """A product for each network. Where they share `right`, one for each row may be fewer."""
    if right.ndim == 2 and len(left) > left.shape[1]:
        left, out = left.swapaxes(0, 1), out.swapaxes(0, 1)
    product: Array = np.matmul(left, right, out)
    return product


class Units:
    """All that an activation function needs. Each array is (units, width)."""

    def __init__(self, z: Array, a: Array, slope: Array) -> None:
        self.z, self.a, self.slope = z, a, slope
        # NumPy takes twice as long over a call that has a Python number in it.
        self.zero, self.one = np.array(0, z.dtype), np.array(1, z.dtype)

    def rows(self, start: int, stop: int | None = None) -> tuple[Array, Array, Array]:
        at = ..., slice(start, stop), slice(None)
        return self.z[at], self.a[at], self.slope[at]


class Layer(Units):
    """One layer after the input: the Θ that feeds it, (units, sources + 1), and its values."""

    source: Array
    """The previous layer's activations under their row of ones: (sources + 1, width)."""
    source_t: Array
    accumulated: Array
    """Δ, shaped like theta."""
    gradient: Array
    """∂J/∂Θ, shaped like theta."""

    def __init__(self, theta: Array, network: Units, start: int) -> None:
        """It has the network's rows from `start` on: the bias unit's, then its own."""
        units, width = theta.shape[-2], network.z.shape[-1]
        self.start, self.stop = start, start + 1 + units
        super().__init__(*network.rows(start + 1, self.stop))
        self.theta, self.theta_t = theta, theta.mT
        network.z[..., start, :], network.a[..., start, :] = 0, 1
        self.a_with_ones = network.a[..., start : self.stop, :]
        # Θᵀδ of the next layer, and the same with its bias entry dropped.
        self.returned_with_bias = buffer(theta[..., 0, :], units + 1, width)
        self.returned = self.returned_with_bias[..., 1:, :]
        self.delta = buffer(theta[..., 0, :], units, width)
        self.product: Callable[[Array, Array, Array], Array] = (
            stacked_product if theta.ndim > 2 else np.ndarray.dot
        )
