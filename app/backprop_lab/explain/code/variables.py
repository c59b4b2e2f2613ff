"""The names that a listing reads and updates, for whatever sets them up and runs it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.explain.code.formulas import names_in

Notation = Literal["theta", "wb"]
Part = Literal["theta", "weights", "biases"]


@dataclass(frozen=True)
class Parameter:
    """One array of weights or biases: Theta1, W1 or b1."""

    name: str
    gradient: str
    memory: tuple[str, ...]
    """What the optimiser keeps for it, in the order of the optimiser's table."""
    matrix: int
    """Which Θ it is part of, from 0."""
    part: Part
    trained: bool = True
    """A frozen b is only read: it has no gradient and no memory."""

    def take(self, matrices: list[Array]) -> Array:
        """Its part of the engine's matrices, whether of weights, gradients or memory."""
        matrix = matrices[self.matrix]
        return {"theta": matrix, "weights": matrix[:, 1:], "biases": matrix[:, 0]}[self.part]


@dataclass(frozen=True)
class Variables:
    """Besides updating these, a listing leaves the cost in J and each parameter's gradient."""

    parameters: tuple[Parameter, ...]
    settings: tuple[str, ...]
    """The optimiser's numbers: alpha, and perhaps t, which the caller counts up from 1."""
    penalties: tuple[str, ...]
    """lambda2 for L2 and lambda1 for L1, where used. Either brings m, the training set's size."""

    @property
    def trained(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.parameters if parameter.trained)

    @property
    def reads(self) -> tuple[str, ...]:
        arrays = (name for p in self.parameters for name in (p.name, *p.memory))
        size = ("m",) if self.penalties else ()
        return ("X", "Y", *arrays, *self.settings, *self.penalties, *size)

    @property
    def updates(self) -> tuple[str, ...]:
        return tuple(name for p in self.trained for name in (p.name, *p.memory))


def variables(
    architecture: Architecture, objective: Objective, optimiser_name: str, notation: Notation
) -> Variables:
    optimiser = OPTIMISERS[optimiser_name]
    kept = [name for name, _ in optimiser.memory]

    def memory(suffix: str) -> tuple[str, ...]:
        return tuple(name + suffix for name in kept)

    parameters = []
    for matrix in range(len(architecture.shapes)):
        n = str(matrix + 1)
        if notation == "theta":
            parameters.append(Parameter(f"Theta{n}", f"grad{n}", memory(n), matrix, "theta"))
            continue
        parameters.append(Parameter(f"W{n}", f"dW{n}", memory(f"W{n}"), matrix, "weights"))
        if architecture.biases == "trained":
            parameters.append(Parameter(f"b{n}", f"db{n}", memory(f"b{n}"), matrix, "biases"))
        elif architecture.biases == "frozen":
            parameters.append(Parameter(f"b{n}", "", (), matrix, "biases", trained=False))

    formulas = [optimiser.formula, *(formula for _, formula in optimiser.memory)]
    settings = {name for formula in formulas for name in names_in(formula)} - {"w", "g", *kept}
    strengths = {"lambda2": objective.l2, "lambda1": objective.l1}
    penalties = tuple(name for name, strength in strengths.items() if np.any(strength))
    return Variables(tuple(parameters), tuple(sorted(settings)), penalties)
