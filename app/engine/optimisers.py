"""Update rules, as PyTorch defines them, with its defaults and a momentum of 0.9.

Each changes `theta` and its own `memory` in place, and uses up `gradient`. `step` counts the
updates made so far.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from numpy import divide, multiply, sqrt, subtract

from app.engine.layer import Array

MOMENTUM = 0.9
RMS_DECAY = 0.99
ADAM_DECAYS = (0.9, 0.999)
EPSILON = 1e-8

# theta, memory, gradient, learning rate, step, scratch
Update = Callable[[Array, Sequence[Array], Array, Array, int, Array], None]


@dataclass(frozen=True)
class Optimiser:
    """The formulas print the rule for one weight w with gradient g, at update number t."""

    label: str
    update: Update
    formula: str
    memory: tuple[tuple[str, str], ...] = ()
    """The name of each number that it keeps for a weight, and the formula of its next value."""


def sgd(
    theta: Array, memory: Sequence[Array], gradient: Array, rate: Array, step: int, scratch: Array
) -> None:
    multiply(rate, gradient, gradient)
    subtract(theta, gradient, theta)


def momentum(
    theta: Array, memory: Sequence[Array], gradient: Array, rate: Array, step: int, scratch: Array
) -> None:
    (velocity,) = memory
    velocity *= MOMENTUM
    velocity += gradient
    subtract(theta, multiply(rate, velocity, gradient), theta)


def _blend(average: Array, decay: float, value: Array, scratch: Array) -> None:
    """average ← decay·average + (1 − decay)·value"""
    multiply(value, 1 - decay, scratch)
    average *= decay
    average += scratch


def rmsprop(
    theta: Array, memory: Sequence[Array], gradient: Array, rate: Array, step: int, scratch: Array
) -> None:
    (square,) = memory
    _blend(square, RMS_DECAY, multiply(gradient, gradient, scratch), scratch)
    sqrt(square, scratch)
    scratch += EPSILON
    sgd(theta, (), divide(gradient, scratch, gradient), rate, step, scratch)


def adam(
    theta: Array, memory: Sequence[Array], gradient: Array, rate: Array, step: int, scratch: Array
) -> None:
    mean, square = memory
    _blend(mean, ADAM_DECAYS[0], gradient, scratch)
    _blend(square, ADAM_DECAYS[1], multiply(gradient, gradient, scratch), scratch)
    # Both averages start at 0; dividing by these shares makes up for that.
    mean_share, square_share = 1 - ADAM_DECAYS[0] ** (step + 1), 1 - ADAM_DECAYS[1] ** (step + 1)
    sqrt(divide(square, square_share, scratch), scratch)
    scratch += EPSILON
    scratch *= mean_share
    sgd(theta, (), divide(mean, scratch, gradient), rate, step, scratch)


OPTIMISERS = {
    "sgd": Optimiser("SGD", sgd, "w - alpha * g"),
    "momentum": Optimiser("Momentum", momentum, "w - alpha * v", (("v", "0.9 * v + g"),)),
    "rmsprop": Optimiser(
        "RMSProp",
        rmsprop,
        "w - alpha * g / (sqrt(s) + 1e-8)",
        (("s", "0.99 * s + 0.01 * g ** 2"),),
    ),
    "adam": Optimiser(
        "Adam",
        adam,
        "w - alpha * (v / (1 - 0.9 ** t)) / (sqrt(s / (1 - 0.999 ** t)) + 1e-8)",
        (("v", "0.9 * v + 0.1 * g"), ("s", "0.999 * s + 0.001 * g ** 2")),
    ),
}
