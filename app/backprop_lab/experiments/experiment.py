"""What a queue needs to know about a run or a sweep."""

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
