"""Arrays as Python source."""

import zlib
from base64 import b64encode

from backprop_lab.base.arrays import Array

MOST_PLAIN_VALUES = 2000


def is_packed(array: Array) -> bool:
    return array.size > MOST_PLAIN_VALUES


def array_literal(array: Array) -> str:
    """A matrix in float64, with every digit. A large one is a call of the script's `unpack`."""
    if is_packed(array):
        dtype = array.dtype.newbyteorder("<")
        text = b64encode(zlib.compress(array.astype(dtype).tobytes(), 3)).decode()
        return f'unpack("{dtype.str}", {array.shape}, "{text}")'
    return "np.array([\n" + "".join(f"    {row},\n" for row in array.tolist()) + "])"
