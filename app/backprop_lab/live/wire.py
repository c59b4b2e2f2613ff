"""A frame as bytes: a little-endian uint32, a JSON header of that length, then aligned arrays."""

import struct
from collections.abc import Collection
from typing import Any

from backprop_lab.base.arrays import Array
from backprop_lab.base.json_text import to_json

ALIGNMENT = 8


class Frame:
    def __init__(self, **header: Any) -> None:
        self.header = header
        self._arrays: dict[str, Array] = {}

    def add(self, name: str, array: Array) -> None:
        """The array must stay as it is until the frame has been encoded."""
        self._arrays[name] = array

    def encode(self, without: Collection[str] = ()) -> bytes:
        """An array is described as [type, offset from the header's end, *shape]."""
        body, described = bytearray(), {}
        for name, array in self._arrays.items():
            if name not in without:
                body += bytes(-len(body) % ALIGNMENT)
                described[name] = [array.dtype.str[1:], len(body), *array.shape]
                body += array.tobytes()
        fields = {name: value for name, value in self.header.items() if name not in without}
        header = to_json(fields | {"arrays": described})
        header += b" " * (-(4 + len(header)) % ALIGNMENT)
        return struct.pack("<I", len(header)) + header + body
