"""Lists the arrays in a file, so that their sizes can be checked before any is unpacked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import islice
from math import prod
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np
import safetensors
from numpy.lib import format as npy

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.data import matlab
from backprop_lab.data.tables.arrays import BOUNDED_METHODS
from backprop_lab.exports.loading.conversions import refuse_saved_model
from backprop_lab.runs.limits import Limits

MOST_ARRAYS = 1000
LONGEST_HEADER = 200 * MOST_ARRAYS
SAFETENSORS_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class NoWeightsError(RefusedError):
    """The file may well be a table. The page knows this refusal by its first words."""

    @classmethod
    def because(cls, reason: str) -> "NoWeightsError":
        return cls("file", f"no weights were found in it: {reason}")


@dataclass(frozen=True)
class Stored:
    name: str
    shape: tuple[int, ...]
    is_numbers: bool
    load: Callable[[], Array]

    @property
    def size(self) -> int:
        return prod(self.shape)


@dataclass(frozen=True)
class Contents:
    arrays: list[Stored]
    keeps_order: bool = True
    """Whether they are in the order in which they were saved."""


@contextmanager
def damaged_if_failing() -> Iterator[None]:
    try:
        yield
    except RefusedError:
        raise
    except Exception:  # The libraries raise errors of a dozen kinds for a damaged file.
        raise RefusedError("file", "it is damaged") from None


def _npz_entry(archive: ZipFile, entry: ZipInfo) -> Stored:
    def load() -> Array:
        with archive.open(entry) as file:
            return npy.read_array(file, allow_pickle=False)

    name = entry.filename.removesuffix(".npy")
    if entry.compress_type not in BOUNDED_METHODS:
        raise ValueError(entry.compress_type)
    with archive.open(entry) as file:
        if npy.read_magic(file) != (1, 0):
            return Stored(name, (), False, load)
        shape, _, dtype = npy.read_array_header_1_0(file)
    if len(archive.filelist) == 1 and dtype.hasobject and not shape:
        cause = "it holds a pickled object, which is never opened; to save a dict of arrays, "
        raise RefusedError("file", f"{cause}put ** before it: np.savez(file, **arrays)")
    return Stored(name, shape, dtype.kind in "fiu" and min(shape, default=1) > 0, load)


def _npz(archive: ZipFile) -> Contents:
    entries = [each for each in archive.infolist() if each.filename.endswith(".npy")]
    return Contents([_npz_entry(archive, entry) for entry in entries[:MOST_ARRAYS]])


def _mat(data: bytes, limits: Limits) -> Contents:
    def load(variable: matlab.Variable) -> Array:
        return matlab.load(data, [variable])[variable.name]

    most = 8 * limits.max_parameters + limits.max_upload_bytes
    try:
        found = list(islice(matlab.variables(data, most), MOST_ARRAYS))
    except matlab.UnpacksTooLargeError:
        cause = f"unpacked, it is past this server's limit of {most:,} bytes"
        raise OverLimitError("file", cause) from None
    arrays = [
        Stored(v.name, v.shape, v.holds == "numbers" and all(v.shape), partial(load, v))
        for v in found
    ]
    return Contents(arrays, keeps_order=False)


def _tensor(name: str, tensor: dict[str, Any]) -> Stored:
    shape, kind = tuple(tensor["shape"]), tensor["dtype"]

    def load() -> Array:
        values = np.frombuffer(tensor["data"], SAFETENSORS_TYPES[kind]).reshape(shape)
        # NumPy has no bfloat16, which is the upper half of a float32.
        return (values.astype(np.uint32) << 16).view(np.float32) if kind == "BF16" else values

    return Stored(name, shape, kind in SAFETENSORS_TYPES and all(shape), load)


def _safetensors(data: bytes, header_bytes: int) -> Contents:
    if header_bytes > LONGEST_HEADER:
        raise RefusedError("file", "its list of tensors is far too long for a network of the lab's")
    tensors = dict(safetensors.deserialize(data))  # type: ignore[no-untyped-call]
    return Contents([_tensor(name, tensors[name]) for name in sorted(tensors)], keeps_order=False)


@damaged_if_failing()
def contents_of(data: bytes, filename: str, limits: Limits) -> Contents:
    # A safetensors file starts with a length, whose first bytes may be any other format's mark.
    if data[4:9] == b"\0\0\0\0{":
        return _safetensors(data, int.from_bytes(data[:8], "little"))
    if matlab.byte_order(data):
        return _mat(data, limits)
    archive = ZipFile(BytesIO(data)) if data.startswith(b"PK\x03\x04") else None
    if archive and (contents := _npz(archive)).arrays:
        return contents
    refuse_saved_model(data, archive.namelist() if archive else [], filename)
    reason = "it is not an .npz, .safetensors or .mat file; in MATLAB or Octave, save with -v7"
    raise NoWeightsError.because(reason)
