"""Weights as NumPy and MATLAB files: Theta1, … with the bias in column 0, or W1, b1, …"""

from io import BytesIO
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.explain.code.variables import Notation, Parameter, variables
from backprop_lab.runs.run import Run


def with_bias(weight: Array, bias: Array | None) -> Array:
    """A layer's Θ, from weights that have a row for each unit."""
    return np.column_stack([np.zeros(len(weight)) if bias is None else bias.ravel(), weight])


def parameters_of(run: Run, notation: Notation) -> tuple[Parameter, ...]:
    optimiser = run.problem.spec.training.optimizer
    return variables(
        run.problem.architecture, run.trainer.objective, optimiser, notation
    ).parameters


def _named(run: Run, notation: Notation) -> dict[str, Any]:
    matrices = run.problem.architecture.matrices(run.theta)
    return {each.name: each.within(matrices) for each in parameters_of(run, notation)}


def to_npz(run: Run, notation: Notation = "theta") -> bytes:
    file = BytesIO()
    np.savez(file, **_named(run, notation))
    return file.getvalue()


def to_mat(run: Run, notation: Notation = "theta") -> bytes:
    from scipy.io import savemat

    file: Any = BytesIO()  # SciPy takes open files, though its stubs say only paths.
    savemat(file, _named(run, notation))
    return bytes(file.getvalue())
