"""Ways to choose the starting weights."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.random import RandomState

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture


@dataclass(frozen=True)
class Initialiser:
    label: str
    draw: Callable[[RandomState, tuple[int, int]], Array]
    """Draws a matrix of (units, sources)."""
    draws_biases: bool = False


INITIALISERS = {
    "xavier": Initialiser(
        "Xavier", lambda random, shape: random.uniform(-1, 1, shape) * sqrt(6 / sum(shape))
    ),
    "he": Initialiser("He", lambda random, shape: random.normal(0, sqrt(2 / shape[1]), shape)),
    "uniform": Initialiser(
        "Uniform", lambda random, shape: random.uniform(-1, 1, shape), draws_biases=True
    ),
    "normal": Initialiser("Normal", lambda random, shape: random.normal(0, 1, shape)),
    "constant": Initialiser("Constant", lambda _, shape: np.ones(shape), draws_biases=True),
    "zeros": Initialiser("Zeros", lambda _, shape: np.zeros(shape)),
}


def initial_theta(
    architecture: Architecture, name: str, scale: float, random: RandomState
) -> Array:
    """The flat parameter vector, in float64."""
    initialiser = INITIALISERS[name]
    theta = np.zeros(architecture.parameters)
    for matrix in architecture.matrices(theta):
        units, columns = matrix.shape
        matrix[:, 1:] = initialiser.draw(random, (units, columns - 1))
        if initialiser.draws_biases:
            matrix[:, :1] = initialiser.draw(random, (units, 1))
    if architecture.biases == "none":
        theta[~architecture.is_weight] = 0
    return theta * scale
