"""Activation functions g, each beside its slope g′.

A function writes `units.a` from `units.z`; its slope writes `units.slope` from either.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy import add, divide, exp, greater, maximum, minimum, multiply, negative, subtract
from numpy import tanh as hyperbolic_tangent

from app.engine.layer import Units

LEAK = 0.01


@dataclass(frozen=True)
class Activation:
    """`formula` and `slope_formula` are the same functions as the page and listings print them."""

    label: str
    apply: Callable[[Units], None]
    slope: Callable[[Units], None]
    formula: str
    slope_formula: str
    bounds: tuple[float, float] | None = None
    """The values at which it saturates."""
    kinked: bool = False
    """Whether the slope jumps at z = 0."""


def sigmoid(units: Units) -> None:
    a, one = units.a, units.one
    negative(units.z, a)
    exp(a, a)
    add(one, a, a)
    divide(one, a, a)


def sigmoid_slope(units: Units) -> None:
    subtract(units.one, units.a, units.slope)
    multiply(units.a, units.slope, units.slope)


def tanh(units: Units) -> None:
    hyperbolic_tangent(units.z, units.a)


def tanh_slope(units: Units) -> None:
    multiply(units.a, units.a, units.slope)
    subtract(units.one, units.slope, units.slope)


def relu(units: Units) -> None:
    maximum(units.z, units.zero, out=units.a)


def relu_slope(units: Units) -> None:
    np.sign(units.a, units.slope)


def leaky_relu(units: Units) -> None:
    multiply(units.z, LEAK, units.a)
    maximum(units.z, units.a, out=units.a)


def leaky_relu_slope(units: Units) -> None:
    greater(units.z, units.zero, units.slope)
    maximum(units.slope, LEAK, out=units.slope)


def elu(units: Units) -> None:
    minimum(units.z, units.zero, out=units.a)
    np.expm1(units.a, units.a)
    maximum(units.z, units.a, out=units.a)


def elu_slope(units: Units) -> None:
    minimum(units.z, units.zero, out=units.slope)
    exp(units.slope, units.slope)


def silu(units: Units) -> None:
    sigmoid(units)
    multiply(units.z, units.a, units.a)


def silu_slope(units: Units) -> None:
    negative(units.z, units.slope)
    exp(units.slope, units.slope)
    add(units.one, units.slope, units.slope)
    divide(units.one - units.a, units.slope, units.slope)
    add(units.a, units.slope, units.slope)


def sin(units: Units) -> None:
    np.sin(units.z, units.a)


def sin_slope(units: Units) -> None:
    np.cos(units.z, units.slope)


def linear(units: Units) -> None:
    units.a[...] = units.z


def linear_slope(units: Units) -> None:
    units.slope.fill(1)


def softmax(units: Units) -> None:
    # Taking away the largest z changes nothing but keeps exp from overflowing.
    subtract(units.z, maximum.reduce(units.z, -2, keepdims=True), units.a)
    exp(units.a, units.a)
    divide(units.a, add.reduce(units.a, -2, keepdims=True), units.a)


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
