"""JSON as bytes: requests in, and replies out."""

from typing import Any, TypeVar

import numpy as np
from msgspec import Raw
from msgspec.json import Encoder, decode
from pydantic import BaseModel, ValidationError

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError, describe_errors

__all__ = ["Raw", "from_json", "parse", "to_json"]

M = TypeVar("M", bound=BaseModel)


def _as_plain(value: Array | np.generic) -> Any:
    # A row at a time, since a whole matrix would take four times its size as Python's floats.
    return list(np.asarray(value)) if value.ndim > 1 else value.tolist()


to_json = Encoder(enc_hook=_as_plain).encode
"""Arrays become lists, NaN becomes null, and a `Raw` is JSON that goes in as it is."""
from_json = decode


def parse(model: type[M], body: bytes) -> M:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        raise RefusedError("", describe_errors(error.errors(), model)) from None
