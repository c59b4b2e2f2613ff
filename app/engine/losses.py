"""Losses, each with the output delta δ = ∂loss/∂z that starts the backward pass."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy import add, multiply, subtract

from app.engine.activations import OUTPUT
from app.engine.layer import Array, Layer

LOSS_LABELS = {"log": "Log loss", "squared": "Squared", "half_squared": "Half squared"}


@dataclass(frozen=True)
class Loss:
    terms: Callable[[Layer, Array], Array]
    """Each output unit's share of each example's loss, given the targets: (units, width)."""
    delta: Callable[[Layer, Array], None]
    """Writes the output layer's delta."""
    formula: str
    """One unit's share of the loss, as the page and listings print it."""
    delta_formula: str
    """The delta likewise; `slope` stands for g′(z)."""


def binary_cross_entropy(layer: Layer, y: Array) -> Array:
    """−y·log(a) − (1−y)·log(1−a), rearranged in z so that it neither overflows nor rounds to 0."""
    z = layer.z
    terms: Array = np.maximum(z, layer.zero) - y * z + np.log1p(np.exp(-np.abs(z)))
    return terms


def categorical_cross_entropy(layer: Layer, y: Array) -> Array:
    """−y·log(a), from z for the same reason."""
    shifted = layer.z - np.maximum.reduce(layer.z, -2, keepdims=True)
    terms: Array = y * (np.log(add.reduce(np.exp(shifted), -2, keepdims=True)) - shifted)
    return terms


def squared_error(factor: float, layer: Layer, y: Array) -> Array:
    terms: Array = factor * np.square(layer.a - y)
    return terms


def difference(layer: Layer, y: Array) -> None:
    """δ = a − y, for the pairs in which the activation's slope cancels."""
    subtract(layer.a, y, layer.delta)


def squared_error_delta(
    factor: float, through_activation: Callable[[Layer], None], layer: Layer, y: Array
) -> None:
    """∂loss/∂a = 2·factor·(a − y), taken back through the output activation."""
    subtract(layer.a, y, layer.returned)
    multiply(layer.returned, 2 * factor, layer.returned)
    through_activation(layer)


def through_slope(slope: Callable[[Layer], None], layer: Layer) -> None:
    slope(layer)
    multiply(layer.returned, layer.slope, layer.delta)


def through_softmax(layer: Layer) -> None:
    """Every z moves every a, so δ = a ⊙ (e − Σ a·e), where e = ∂loss/∂a."""
    shared = add.reduce(layer.a * layer.returned, -2, keepdims=True)
    multiply(layer.a, layer.returned - shared, layer.delta)


LOG_LOSSES = {
    "sigmoid": Loss(
        binary_cross_entropy, difference, "-y * log(a) - (1 - y) * log(1 - a)", "a - y"
    ),
    "softmax": Loss(categorical_cross_entropy, difference, "-y * log(a)", "a - y"),
}
SQUARED_LOSSES = {
    "squared": (1.0, "(a - y) ** 2", "2 * (a - y)"),
    "half_squared": (0.5, "(a - y) ** 2 / 2", "(a - y)"),
}


def loss_for(name: str, output: str) -> Loss:
    """The loss called `name` on top of that output activation. Log loss needs a probability."""
    if name == "log":
        return LOG_LOSSES[output]
    factor, formula, error = SQUARED_LOSSES[name]
    through: Callable[[Layer], None]
    if output == "softmax":
        through, delta_formula = through_softmax, f"a * ({error} - sum(a * {error}))"
    else:
        through, delta_formula = partial(through_slope, OUTPUT[output].slope), f"{error} * slope"
    return Loss(
        partial(squared_error, factor),
        partial(squared_error_delta, factor, through),
        formula,
        delta_formula,
    )
