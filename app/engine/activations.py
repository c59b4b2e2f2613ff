"""Activation functions g, each beside its slope g′.

A function writes `layer.a` from `layer.z`; its slope writes `layer.slope` from either.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy import add, divide, exp, greater, maximum, minimum, multiply, negative, subtract

from app.engine.layer import Layer

LEAK = 0.01


@dataclass(frozen=True)
class Activation:
    """`formula` and `slope_formula` are the same functions as the page and listings print them."""

    label: str
    apply: Callable[[Layer], None]
    slope: Callable[[Layer], None]
    formula: str
    slope_formula: str
    bounds: tuple[float, float] | None = None
    """The values at which it saturates."""
    kinked: bool = False
    """Whether the slope jumps at z = 0."""


def _logistic(layer: Layer, out: np.ndarray) -> None:
    negative(layer.z, out)
    exp(out, out)
    add(layer.one, out, out)
    divide(layer.one, out, out)


def sigmoid(layer: Layer) -> None:
    _logistic(layer, layer.a)


def sigmoid_slope(layer: Layer) -> None:
    subtract(layer.one, layer.a, layer.slope)
    multiply(layer.a, layer.slope, layer.slope)


def tanh(layer: Layer) -> None:
    np.tanh(layer.z, layer.a)


def tanh_slope(layer: Layer) -> None:
    multiply(layer.a, layer.a, layer.slope)
    subtract(layer.one, layer.slope, layer.slope)


def relu(layer: Layer) -> None:
    maximum(layer.z, layer.zero, out=layer.a)


def relu_slope(layer: Layer) -> None:
    np.sign(layer.a, layer.slope)


def leaky_relu(layer: Layer) -> None:
    multiply(layer.z, LEAK, layer.a)
    maximum(layer.z, layer.a, out=layer.a)


def leaky_relu_slope(layer: Layer) -> None:
    greater(layer.z, layer.zero, layer.slope)
    maximum(layer.slope, LEAK, out=layer.slope)


def elu(layer: Layer) -> None:
    minimum(layer.z, layer.zero, out=layer.a)
    np.expm1(layer.a, layer.a)
    maximum(layer.z, layer.a, out=layer.a)


def elu_slope(layer: Layer) -> None:
    minimum(layer.z, layer.zero, out=layer.slope)
    exp(layer.slope, layer.slope)


def silu(layer: Layer) -> None:
    _logistic(layer, layer.a)
    multiply(layer.z, layer.a, layer.a)


def silu_slope(layer: Layer) -> None:
    _logistic(layer, layer.slope)
    layer.slope *= layer.one - layer.a
    layer.slope += layer.a


def sin(layer: Layer) -> None:
    np.sin(layer.z, layer.a)


def sin_slope(layer: Layer) -> None:
    np.cos(layer.z, layer.slope)


def linear(layer: Layer) -> None:
    layer.a[...] = layer.z


def linear_slope(layer: Layer) -> None:
    layer.slope.fill(1)


def softmax(layer: Layer) -> None:
    # Taking away the largest z changes nothing but keeps exp from overflowing.
    subtract(layer.z, maximum.reduce(layer.z, -2, keepdims=True), layer.a)
    exp(layer.a, layer.a)
    divide(layer.a, add.reduce(layer.a, -2, keepdims=True), layer.a)


HIDDEN = {
    "sigmoid": Activation(
        "sigmoid", sigmoid, sigmoid_slope, "1 / (1 + exp(-z))", "a * (1 - a)", bounds=(0, 1)
    ),
    "tanh": Activation("tanh", tanh, tanh_slope, "tanh(z)", "1 - a ** 2", bounds=(-1, 1)),
    "relu": Activation("ReLU", relu, relu_slope, "max(z, 0)", "1 if z > 0 else 0", kinked=True),
    "leaky_relu": Activation(
        "leaky ReLU",
        leaky_relu,
        leaky_relu_slope,
        f"max(z, {LEAK} * z)",
        f"1 if z > 0 else {LEAK}",
        kinked=True,
    ),
    "elu": Activation("ELU", elu, elu_slope, "z if z > 0 else exp(z) - 1", "exp(min(z, 0))"),
    "silu": Activation(
        "SiLU", silu, silu_slope, "z / (1 + exp(-z))", "a + (1 - a) / (1 + exp(-z))"
    ),
    "sin": Activation("sin", sin, sin_slope, "sin(z)", "cos(z)"),
    "linear": Activation("linear", linear, linear_slope, "z", "1"),
}

OUTPUT = {
    "sigmoid": HIDDEN["sigmoid"],
    # The slope is ∂a/∂z of a unit's own z. Its pull on the other units is in losses.py.
    "softmax": Activation("softmax", softmax, sigmoid_slope, "exp(z) / sum(exp(z))", "a * (1 - a)"),
    "tanh": HIDDEN["tanh"],
    "linear": HIDDEN["linear"],
}

ACTIVATIONS = HIDDEN | OUTPUT
