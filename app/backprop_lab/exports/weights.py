"""Weights as NumPy and MATLAB files: Theta1, Theta2, …, each with the bias in column 0."""

import re
from io import BytesIO
from itertools import islice
from math import prod
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.data import matlab
from backprop_lab.data.tables.arrays import BOUNDED_METHODS
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.run import Run

NAME = re.compile(r"Theta[1-9]\d{0,3}")
MOST_ARRAYS = 1000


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


def _not_a_matrix(name: str) -> RefusedError:
    return RefusedError("file", f"{name} must be a matrix of finite real numbers")


def _read_npz(data: bytes, limits: Limits) -> dict[str, Array]:
    arrays, count = {}, 0
    with ZipFile(BytesIO(data)) as archive:
        for entry in archive.infolist()[:MOST_ARRAYS]:
            if not NAME.fullmatch(name := entry.filename.removesuffix(".npy")):
                continue
            if entry.compress_type not in BOUNDED_METHODS:
                raise ValueError(entry.compress_type)
            with archive.open(entry) as file:
                if npy.read_magic(file) != (1, 0):
                    raise _not_a_matrix(name)
                shape, _, dtype = npy.read_array_header_1_0(file)
                if dtype.kind not in "fiu" or len(shape) != 2 or min(shape) < 1:
                    raise _not_a_matrix(name)
                count += prod(shape)
                limits.require("max_parameters", count, "file")
                file.seek(0)
                arrays[name] = npy.read_array(file, allow_pickle=False)
    return arrays


def _read_mat(data: bytes, limits: Limits) -> dict[str, Array]:
    most = 8 * limits.max_parameters + limits.max_upload_bytes
    try:
        found = islice(matlab.variables(data, most), MOST_ARRAYS)
        wanted = [variable for variable in found if NAME.fullmatch(variable.name)]
    except matlab.UnpacksTooLargeError:
        cause = f"unpacked, it is past this server's limit of {most:,} bytes"
        raise OverLimitError("file", cause) from None
    for variable in wanted:
        if variable.holds != "numbers" or len(variable.shape) != 2:
            raise _not_a_matrix(variable.name)
    limits.require("max_parameters", sum(prod(variable.shape) for variable in wanted), "file")
    return matlab.load(data, wanted)


def _read(data: bytes, limits: Limits) -> dict[str, Array]:
    if data.startswith(b"PK"):
        reader = _read_npz
    elif matlab.byte_order(data):
        reader = _read_mat
    else:
        cause = "it is not an .npz or .mat file; in MATLAB or Octave, save with -v7"
        raise RefusedError("file", cause)
    try:
        return reader(data, limits)
    except RefusedError:
        raise
    except Exception:  # The libraries raise errors of a dozen kinds for a damaged file.
        raise RefusedError("file", "it is damaged") from None


def read_weights(data: bytes, limits: Limits) -> list[list[list[float]]]:
    """The matrices of either kind of file, as a spec's `network.theta`."""
    limits.require("max_upload_bytes", len(data), "file")
    arrays = _read(data, limits)
    matrices: list[Array] = []
    for number in range(1, max(len(arrays), 1) + 1):
        name = f"Theta{number}"
        if (matrix := arrays.get(name)) is None:
            raise RefusedError("file", f"it has no {name}; name the matrices Theta1, Theta2, …")
        if not matrix.size or not np.isfinite(matrix).all():
            raise _not_a_matrix(name)
        if matrices and matrix.shape[1] != (columns := len(matrices[-1]) + 1):
            cause = f"{name} needs {columns} columns, one for the bias and one for each row of "
            raise RefusedError("file", f"{cause}Theta{number - 1}, not {matrix.shape[1]}")
        matrices.append(matrix)
    return [matrix.astype(float).tolist() for matrix in matrices]
