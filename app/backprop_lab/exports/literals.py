"""Arrays and names as Python source."""

import zlib
from base64 import b64encode

from backprop_lab.base.arrays import Array

MOST_PLAIN_VALUES = 2000
UNPACK = '''def unpack(dtype, shape, text):
    """Large arrays are stored compressed."""
    data = zlib.decompress(base64.b64decode(text))
    return np.frombuffer(data, dtype).reshape(shape).astype(float)'''


def is_packed(array: Array) -> bool:
    return array.size > MOST_PLAIN_VALUES


def array_literal(array: Array) -> str:
    """An expression for a matrix, in float64 with every digit. It may call `UNPACK`'s function."""
    if is_packed(array):
        dtype = array.dtype.newbyteorder("<")
        text = b64encode(zlib.compress(array.astype(dtype).tobytes(), 3)).decode()
        return f'unpack("{dtype.str}", {array.shape}, "{text}")'
    return "np.array([\n" + "".join(f"    {row},\n" for row in array.tolist()) + "])"
