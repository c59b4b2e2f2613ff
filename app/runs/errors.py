"""Refusals, worded for the person who made the request."""

from collections.abc import Iterable, Mapping
from typing import Any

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


def describe_errors(errors: Iterable[Mapping[str, Any]]) -> str:
    """pydantic's errors as one line. It never repeats the input, which may be huge or NaN."""
    lines = []
    for error in list(errors)[:MOST_ERRORS]:
        # Our unions tag their branches in angle brackets, which are no part of a field's name.
        path = [str(part)[:40] for part in error["loc"] if not str(part).startswith("<")]
        cause = error["msg"].removeprefix("Value error, ")[:300]
        if error["type"] == "extra_forbidden":
            cause = "there is no such field"
        lines.append(f"{'.'.join(path)}: {cause}" if path else cause)
    return "; ".join(lines)
