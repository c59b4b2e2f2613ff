"""A frame as bytes: a little-endian uint32, a JSON header of that length, then aligned arrays."""

import struct
from typing import Any

import orjson

from app.engine.layer import Array

ALIGNMENT = 8


class Frame:
    def __init__(self, **header: Any) -> None:
        self.header = header
        self._arrays: dict[str, list[str | int]] = {}
        self._body = bytearray()

    def add(self, name: str, array: Array) -> None:
        """Described as [type, offset from the header's end, *shape], with a type such as "f8"."""
        self._body += bytes(-len(self._body) % ALIGNMENT)
        self._arrays[name] = [array.dtype.str[1:], len(self._body), *array.shape]
        self._body += array.tobytes()

    def encode(self) -> bytes:
        self.header["arrays"] = self._arrays
        header = orjson.dumps(self.header, option=orjson.OPT_SERIALIZE_NUMPY)
        header += b" " * (-(4 + len(header)) % ALIGNMENT)
        return struct.pack("<I", len(header)) + header + self._body
