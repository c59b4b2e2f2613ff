"""The few operations that must work both for one network and for a stack of them."""

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.replay import recorded_call


def with_ones(x: Array) -> Array:
    """Rows of inputs with a 1 in front of each, for the bias. Transposed, they feed a network."""
    return np.concatenate([np.ones_like(x[..., :1]), x], axis=-1)


def under_ones(a: Array) -> Array:
    """A layer's activations under a row of ones, for the next layer's bias."""
    *networks, units, width = a.shape
    both = np.ones_like(a, order="C", shape=(1 + units, *networks, width)).swapaxes(0, -2)
    both[..., 1:, :] = a
    return both


def dot(left: Array, right: Array) -> Array:
    """The matrix product. For one small network, `dot` is quicker than `@`."""
    product: Array = recorded_call(
        np.ndarray.dot if left.ndim == 2 else _stacked_product, left, right
    )
    return product


def _stacked_product(left: Array, right: Array, out: Array | None = None) -> Array:
    networks, rows, _ = left.shape
    if out is None:
        # Each row of all the networks is one block of memory, which NumPy goes through quickly.
        out = np.empty((rows, networks, right.shape[-1]), left.dtype).swapaxes(0, 1)
    # Networks that share their inputs can make one product for each row, and not for each network.
    if right.ndim == 2 and networks > rows:
        np.matmul(left.swapaxes(0, 1), right, out.swapaxes(0, 1))
    else:
        np.matmul(left, right, out)
    return out
