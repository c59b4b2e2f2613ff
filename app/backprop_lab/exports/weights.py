"""Weights as NumPy and MATLAB files: Theta1, Theta2, …, each with the bias in column 0."""

from io import BytesIO
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.runs.run import Run


def with_bias(weight: Array, bias: Array | None) -> Array:
    """A layer's Θ, from weights that have a row for each unit."""
    return np.column_stack([np.zeros(len(weight)) if bias is None else bias.ravel(), weight])


def _named(run: Run) -> dict[str, Any]:
    matrices = run.problem.architecture.matrices(run.theta)
    return {f"Theta{number}": matrix for number, matrix in enumerate(matrices, 1)}


def to_npz(run: Run) -> bytes:
    file = BytesIO()
    np.savez(file, **_named(run))
    return file.getvalue()


def to_mat(run: Run) -> bytes:
    from scipy.io import savemat

    file: Any = BytesIO()  # SciPy takes open files, though its stubs say only paths.
    savemat(file, _named(run))
    return bytes(file.getvalue())
