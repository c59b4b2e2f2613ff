"""Refusals, worded for the person who made the request."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from backprop_lab.base.advice import advice, dotted

MOST_ERRORS = 5


class RefusedError(Exception):
    """A request that cannot be met. Its text names the field and the cause."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(field, cause)
        self.field, self.cause = field, cause

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.field else self.cause


class OverLimitError(RefusedError):
    """A request that makes sense, but is larger than the limits allow."""


def describe_errors(
    errors: Iterable[Mapping[str, Any]], model: type[BaseModel] | None = None
) -> str:
    """pydantic's errors as one line. Given their model, it can say which field was meant."""
    return "; ".join(
        str(RefusedError(dotted(error["loc"]), advice(error, model)))
        for error in list(errors)[:MOST_ERRORS]
    )
