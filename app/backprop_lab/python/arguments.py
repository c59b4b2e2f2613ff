"""Turns what a Python caller gives into a request, and a refusal into a ValueError."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError
from threadpoolctl import ThreadpoolController

from backprop_lab.base.errors import RefusedError, describe_errors

M = TypeVar("M", bound=BaseModel)
Fields = Mapping[str, Any]

_libraries = cache(ThreadpoolController)


@contextmanager
def like_the_server() -> Iterator[None]:
    """More BLAS threads would change the last bits, so there is one until the call returns."""
    try:
        with _libraries().limit(limits=1, user_api="blas"):
            yield
    except RefusedError as error:
        raise ValueError(str(error).replace("this server's limit", "the limit")) from None


def as_plain(given: Any) -> Any:
    """Lists, dicts and numbers, in place of arrays, data frames, tensors, tuples and ranges."""
    if isinstance(given, Mapping):
        return {name: as_plain(value) for name, value in given.items()}
    if isinstance(given, list | tuple | range):
        return list(map(as_plain, given))
    if hasattr(given, "__array__"):
        array = np.asarray(given)
        # A mask such as `y > 0` means classes 0 and 1.
        return (array.astype(int) if array.dtype == bool and array.ndim else array).tolist()
    return given


def as_rows(values: Any) -> Any:
    """A vector has one number for each example."""
    is_vector = isinstance(values, list) and values and not isinstance(values[0], list | dict)
    return [[value] for value in values] if is_vector else values


def request_of(model: type[M], spec: Fields | None, **fields: Any) -> M:
    given = as_plain({"spec": {} if spec is None else spec, **fields})
    if isinstance(given["spec"], dict) and isinstance(data := given["spec"].get("data"), dict):
        data |= {name: as_rows(data[name]) for name in ("x", "y") if name in data}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise RefusedError("", describe_errors(error.errors(), model)) from None
