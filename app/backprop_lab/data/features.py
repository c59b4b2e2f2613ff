"""The inputs that can be made from a point of the plane."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from backprop_lab.base.arrays import Array


@dataclass(frozen=True)
class Feature:
    label: str
    compute: Callable[[Array], Array]
    """From the coordinates, one in each row."""
    needs: int = 2
    """How many coordinates a point must have."""


FEATURES = {
    "x1": Feature("x₁", lambda x: x[0], needs=1),
    "x2": Feature("x₂", lambda x: x[1]),
    "x1^2": Feature("x₁²", lambda x: x[0] ** 2, needs=1),
    "x2^2": Feature("x₂²", lambda x: x[1] ** 2),
    "x1*x2": Feature("x₁x₂", lambda x: x[0] * x[1]),
    "sin(x1)": Feature("sin x₁", lambda x: np.sin(x[0]), needs=1),
    "sin(x2)": Feature("sin x₂", lambda x: np.sin(x[1])),
}


def compute_features(names: Sequence[str], points: Array) -> Array:
    return np.column_stack([FEATURES[name].compute(points.T) for name in names])


def subscript(letter: str, number: int) -> str:
    return letter + str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
