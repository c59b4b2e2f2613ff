"""Activation functions g(z), each beside its slope g′, which may use a = g(z) as well as z."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy import exp, maximum, minimum

from backprop_lab.base.arrays import Array

LEAK = 0.01


@dataclass(frozen=True)
class Activation:
    """`formula` and `slope_formula` are the same functions as the page and listings print them."""

    label: str
    apply: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array]
    formula: str
    slope_formula: str
    bounds: tuple[float, float] | None = None
    """The values at which it saturates."""
    kinked: bool = False
    """Whether the slope jumps at z = 0."""


def softmax(z: Array) -> Array:
    # Taking away the largest z changes nothing, but keeps exp from overflowing.
    e = exp(z - z.max(-2, keepdims=True))
    return e / e.sum(-2, keepdims=True)


HIDDEN = {
    "sigmoid": Activation(
        "sigmoid",
        lambda z: 1 / (1 + exp(-z)),
        lambda z, a: a * (1 - a),
        "1 / (1 + exp(-z))",
        "a * (1 - a)",
        bounds=(0, 1),
    ),
    "tanh": Activation(
        "tanh", np.tanh, lambda z, a: 1 - a**2, "tanh(z)", "1 - a ** 2", bounds=(-1, 1)
    ),
    "relu": Activation(
        "ReLU",
        lambda z: maximum(z, 0),
        lambda z, a: np.sign(a),
        "max(z, 0)",
        "1 if z > 0 else 0",
        kinked=True,
    ),
    "leaky_relu": Activation(
        "leaky ReLU",
        lambda z: maximum(z, LEAK * z),
        lambda z, a: maximum(np.sign(z), LEAK),
        f"max(z, {LEAK} * z)",
        f"1 if z > 0 else {LEAK}",
        kinked=True,
    ),
    "elu": Activation(
        "ELU",
        lambda z: maximum(z, np.expm1(minimum(z, 0))),
        lambda z, a: exp(minimum(z, 0)),
        "z if z > 0 else exp(z) - 1",
        "exp(min(z, 0))",
    ),
    "silu": Activation(
        "SiLU",
        lambda z: z * (1 / (1 + exp(-z))),
        lambda z, a: a + (1 - a) / (1 + exp(-z)),
        "z / (1 + exp(-z))",
        "a + (1 - a) / (1 + exp(-z))",
    ),
    "sin": Activation("sin", np.sin, lambda z, a: np.cos(z), "sin(z)", "cos(z)"),
    "linear": Activation("linear", lambda z: z, lambda z, a: np.ones_like(z), "z", "1"),
}

OUTPUT = {
    "sigmoid": HIDDEN["sigmoid"],
    # The slope is ∂a/∂z of a unit's own z. Its pull on the other units is in losses.py.
    "softmax": Activation(
        "softmax", softmax, lambda z, a: a * (1 - a), "exp(z) / sum(exp(z))", "a * (1 - a)"
    ),
    "tanh": HIDDEN["tanh"],
    "linear": HIDDEN["linear"],
}

ACTIVATIONS = HIDDEN | OUTPUT
