"""Turns what a Python caller gives into a request, and a refusal into a ValueError."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError
from threadpoolctl import ThreadpoolController

from backprop_lab.base.errors import RefusedError, describe_errors
from backprop_lab.runs.limits import Limits

M = TypeVar("M", bound=BaseModel)
Fields = Mapping[str, Any]
LIMITS = Limits()

_libraries = cache(ThreadpoolController)
# The limit on BLAS is the whole process's, so calls from several threads take turns.
_turn = RLock()


@contextmanager
def like_the_server() -> Iterator[None]:
    """More BLAS threads would change the last bits, so there is one until the call returns."""
    try:
        with _turn, _libraries().limit(limits=1, user_api="blas"):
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
        return np.asarray(given).tolist()
    return given


def _examples(given: Any, field: str) -> list[list[float]]:
    try:
        array = np.asarray(given, float)
    except (TypeError, ValueError):
        cause = "give numbers, with as many in each row; a named class needs a column of its own"
        raise RefusedError(field, cause) from None
    if array.ndim not in (1, 2):
        cause = f"its shape is {array.shape}; reshape it to one row for each example"
        raise RefusedError(field, cause)
    rows: list[list[float]] = (array if array.ndim == 2 else array[:, None]).tolist()
    return rows


def request_of(model: type[M], spec: Fields | None, **fields: Any) -> M:
    given = as_plain({"spec": {} if spec is None else spec, **fields})
    data = given["spec"].get("data", {}) if isinstance(given["spec"], dict) else {}
    if not isinstance(data, dict):
        raise RefusedError("spec.data", 'give {"x": inputs, "y": targets} or {"builtin": name}')
    data |= {name: _examples(data[name], f"spec.data.{name}") for name in "xy" if name in data}
    return validated(model, given)


def validated(model: type[M], given: Fields) -> M:
    try:
        return model.model_validate(as_plain(given))
    except ValidationError as error:
        raise RefusedError("", describe_errors(error.errors(), model)) from None
