"""Losses, each with the output delta δ = ∂loss/∂z that starts the backward pass."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy import exp

from backprop_lab.base.arrays import Array
from backprop_lab.engine.activations import OUTPUT

LOSS_LABELS = {"log": "Log loss", "squared": "Squared", "half_squared": "Half squared"}


@dataclass(frozen=True)
class Loss:
    """Both functions take the output layer's z and a, and the targets y."""

    terms: Callable[[Array, Array, Array], Array]
    """Each output unit's share of each example's loss."""
    delta: Callable[[Array, Array, Array], Array]
    formula: str
    """One unit's share of the loss, as the page and listings print it."""
    delta_formula: str
    """The delta likewise; `slope` stands for g′(z)."""


def binary_cross_entropy(z: Array, a: Array, y: Array) -> Array:
    """−y·log(a) − (1−y)·log(1−a), rearranged in z so that it neither overflows nor rounds to 0."""
    return np.maximum(z, 0) - y * z + np.log1p(exp(-abs(z)))


def categorical_cross_entropy(z: Array, a: Array, y: Array) -> Array:
    """−y·log(a), from z for the same reason."""
    shifted = z - z.max(-2, keepdims=True)
    return y * (np.log(exp(shifted).sum(-2, keepdims=True)) - shifted)


# With these outputs, the activation's slope cancels and leaves δ = a − y.
LOG_LOSSES = {
    "sigmoid": Loss(
        binary_cross_entropy, lambda z, a, y: a - y, "-y * log(a) - (1 - y) * log(1 - a)", "a - y"
    ),
    "softmax": Loss(categorical_cross_entropy, lambda z, a, y: a - y, "-y * log(a)", "a - y"),
}
# The factor in front of (a − y)², the loss as it is printed, and ∂loss/∂a likewise.
SQUARED_LOSSES = {
    "squared": (1.0, "(a - y) ** 2", "2 * (a - y)"),
    "half_squared": (0.5, "(a - y) ** 2 / 2", "(a - y)"),
}


@cache
def loss_for(name: str, output: str) -> Loss:
    """The loss called `name` on top of that output activation. Log loss needs a probability."""
    if name == "log":
        return LOG_LOSSES[output]
    factor, formula, error = SQUARED_LOSSES[name]

    def terms(z: Array, a: Array, y: Array) -> Array:
        return factor * (a - y) ** 2

    def delta(z: Array, a: Array, y: Array) -> Array:
        return 2 * factor * (a - y) * OUTPUT[output].slope(z, a)

    def softmax_delta(z: Array, a: Array, y: Array) -> Array:
        """Every z moves every a, so δ = a ⊙ (e − Σ a·e), where e = ∂loss/∂a."""
        e = 2 * factor * (a - y)
        return a * (e - (a * e).sum(-2, keepdims=True))

    if output == "softmax":
        return Loss(terms, softmax_delta, formula, f"a * ({error} - sum(a * {error}))")
    return Loss(terms, delta, formula, f"{error} * slope")
