"""Reads MATLAB files. SciPy unpacks without a bound, and a wrong type code crashes it, so it
is given only arrays that have been vetted here. A damaged file raises errors of many kinds.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from typing import Any, Literal

import numpy as np

from backprop_lab.base.arrays import Array

HEADER = 128
BYTE_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
COMPRESSED, COMPLEX = 15, 0x800
TEXT_CLASS, NUMBER_CLASSES, OBJECT_CLASS = 4, range(6, 16), 17
TEXT_TYPES, NUMBER_TYPES = {1, 2, 4, 16, 17, 18}, {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}


class UnpacksTooLargeError(Exception):
    pass


@dataclass(frozen=True)
class Variable:
    name: str
    holds: Literal["numbers", "text"] | None = None
    """None for all that is not a full array of real numbers or characters."""
    shape: tuple[int, ...] = ()
    element: bytes = b""


def byte_order(data: bytes) -> str | None:
    """None unless it is a file of versions 5 to 7."""
    return BYTE_ORDERS.get(data[HEADER - 4 : HEADER])


def _elements(data: bytes, order: str, alignment: int) -> Iterator[tuple[int, bytes]]:
    """The type and contents of each tagged element of a file, or of one of its arrays."""
    start = 0
    while start < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, start)
        if short_size := kind >> 16:
            yield kind & 0xFFFF, data[start + 4 : start + 4 + min(short_size, 4)]
            size = 0
        else:
            yield kind, data[start + 8 : start + 8 + size]
        start += 8 + size + -size % alignment


def _variable(kind: int, body: bytes, order: str) -> Variable:
    (_, head), (_, sizes), (_, label), *parts = islice(_elements(body, order, 8), 4)
    flags, _ = struct.unpack(f"{order}II", head)
    family = flags & 0xFF
    # An object has no sizes, so its name comes sooner.
    name = (sizes if family == OBJECT_CLASS else label).decode("latin-1")
    if flags & COMPLEX or family not in (TEXT_CLASS, *NUMBER_CLASSES):
        return Variable(name)
    is_text = family == TEXT_CLASS
    shape = struct.unpack(f"{order}{min(len(sizes) // 4, 32)}I", sizes)
    if len(shape) < 2 or parts[0][0] not in (TEXT_TYPES if is_text else NUMBER_TYPES):
        raise ValueError(f"{name} has no shape, or an unknown type")
    element = struct.pack(f"{order}II", kind, len(body)) + body
    return Variable(name, "text" if is_text else "numbers", shape, element)


def variables(data: bytes, most_bytes: int) -> Iterator[Variable]:
    order, room = BYTE_ORDERS[data[HEADER - 4 : HEADER]], most_bytes
    for kind, body in _elements(data[HEADER:], order, 1):
        if kind == COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, room + 1)
            if (room := room - len(unpacked)) < 0:
                raise UnpacksTooLargeError
            kind, body = next(_elements(unpacked, order, 1))
        yield _variable(kind, body, order)


def load(data: bytes, wanted: Iterable[Variable]) -> dict[str, Array]:
    """Each is read alone, so that a wrong length cannot lead SciPy into the next."""
    from scipy.io import loadmat

    header, arrays = b"MATLAB".ljust(HEADER - 4) + data[HEADER - 4 : HEADER], {}
    for variable in wanted:
        file: Any = BytesIO(header + variable.element)  # SciPy's stubs allow only paths.
        arrays[variable.name] = np.asarray(loadmat(file)[variable.name])
    return arrays
