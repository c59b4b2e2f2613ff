"""The names of the arrays and numbers that a listing reads and updates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.explain.code.formulas import names_in
from backprop_lab.explain.printer import parse

Notation = Literal["theta", "wb"]
Part = Literal["theta", "weights", "biases"]
COLUMNS: dict[Part, slice] = {"theta": slice(None), "weights": slice(1, None), "biases": slice(1)}


@dataclass(frozen=True)
class Parameter:
    """One array of weights or biases: Theta1, W1 or b1."""

    name: str
    gradient: str
    memory: tuple[str, ...]
    """What the optimiser keeps for it, in the order of the optimiser's table."""
    matrix: int
    """The index of the Θ that it is part of, counted from 0."""
    part: Part
    trained: bool = True
    """A frozen b is only read: it has no gradient and no memory."""

    def within(self, matrices: Sequence[Array]) -> Array:
        """Its part of arrays that are shaped like the Θs. A b is a column."""
        return matrices[self.matrix][:, COLUMNS[self.part]]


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


def variables(
    architecture: Architecture, objective: Objective, optimiser_name: str, notation: Notation
) -> Variables:
    optimiser = OPTIMISERS[optimiser_name]

    def memory(suffix: str) -> tuple[str, ...]:
        return tuple(name + suffix for name, _ in optimiser.memory)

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

    formulas = dict(optimiser.memory, w=optimiser.formula)
    settings = {name for f in formulas.values() for name in names_in(parse(f))} - {"g", *formulas}
    strengths = {"lambda2": objective.l2, "lambda1": objective.l1}
    penalties = tuple(name for name, strength in strengths.items() if np.any(strength))
    return Variables(tuple(parameters), tuple(sorted(settings)), penalties)
