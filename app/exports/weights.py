"""Weights as NumPy and MATLAB files: Theta1, Theta2, …, each with the bias in column 0."""

import re
import struct
import zlib
from collections.abc import Iterator
from io import BytesIO
from math import prod
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
from numpy.lib import format as npy

from app.engine.layer import Array
from app.runs.errors import OverLimitError, RefusedError
from app.runs.limits import Limits
from app.runs.run import Run

NAME = re.compile(r"Theta[1-9]\d{0,3}")
MAT_HEADER, MAT_VERSION_5 = 128, b"\x00\x01IM"
MAT_COMPRESSED = 15
MAT_NUMBER_TYPES, MAT_NUMBER_CLASSES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}, range(6, 16)
MAT_COMPLEX = 0x08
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
            # NumPy writes no other methods, and zipfile unpacks them without a bound.
            if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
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


def _elements(data: bytes, alignment: int) -> Iterator[tuple[int, bytes]]:
    """The type and contents of each tagged element of a MATLAB file, or of one of its arrays."""
    start = 0
    for _ in range(MOST_ARRAYS):
        if start >= len(data):
            return
        kind, size = struct.unpack_from("<II", data, start)
        if short_size := kind >> 16:
            yield kind & 0xFFFF, data[start + 4 : start + 4 + short_size]
            size = 0
        else:
            yield kind, data[start + 8 : start + 8 + size]
        start += 8 + size + -size % alignment


def _read_mat(data: bytes, limits: Limits) -> dict[str, Array]:
    """SciPy unpacks without a bound and trusts type codes, so it gets only vetted arrays."""
    from scipy.io import loadmat

    vetted, count = [data[:MAT_HEADER]], 0
    room = most = 8 * limits.max_parameters + limits.max_upload_bytes
    for kind, body in _elements(data[MAT_HEADER:], 1):
        if kind == MAT_COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, room + 1)
            if (room := room - len(unpacked)) < 0:
                cause = f"unpacked, it is past this server's limit of {most:,} bytes"
                raise OverLimitError("file", cause)
            ((kind, body),) = _elements(unpacked, 1)
        (_, flags), (_, shape), (_, label), *parts = _elements(body, 8)
        if not NAME.fullmatch(name := label.decode("latin-1")):
            continue
        real = len(flags) == 8 and flags[0] in MAT_NUMBER_CLASSES and not flags[1] & MAT_COMPLEX
        if not real or len(shape) != 8 or len(parts) != 1 or parts[0][0] not in MAT_NUMBER_TYPES:
            raise _not_a_matrix(name)
        count += prod(struct.unpack("<II", shape))
        limits.require("max_parameters", count, "file")
        vetted.append(struct.pack("<II", kind, len(body)) + body)
    file: Any = BytesIO(b"".join(vetted))
    arrays = loadmat(file)
    return {name: array for name, array in arrays.items() if NAME.fullmatch(name)}


def _read(data: bytes, limits: Limits) -> dict[str, Array]:
    if data.startswith(b"PK"):
        reader = _read_npz
    elif data[:MAT_HEADER].endswith(MAT_VERSION_5):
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
