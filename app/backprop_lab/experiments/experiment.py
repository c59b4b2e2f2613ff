"""What a queue needs to know about a run or a sweep."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any, Literal, Protocol

Status = Literal["running", "done", "diverged"]


class Experiment(Protocol):
    """Made as `Task(request, limits, tables, saved=None)`, which refuses a bad request.

    `saved` comes from `save`, for the same request. A run's may since have gained epochs.
    """

    @property
    def finished(self) -> bool: ...

    @property
    def status(self) -> Status: ...

    @property
    def progress(self) -> float:
        """From 0 to 1."""

    def work(self, seconds: float) -> None:
        """Works for about that long, or until finished. It always gets something done."""

    def save(self) -> bytes: ...

    def report(self) -> dict[str, Any]:
        """The results so far: finite, and ready for `to_json`."""


def strides(seconds: float) -> Iterator[int]:
    """How many steps to make before looking at the clock again, until the time is up."""
    start = now = perf_counter()
    stride = 1
    while True:
        yield stride
        before, now = now, perf_counter()
        if now - start >= seconds:
            return
        if now - before < min(seconds / 16, 0.02):
            stride *= 2
