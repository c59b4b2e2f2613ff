"""Requests that are answered at once, as bytes in and bytes out.

Reading a large body and writing a large reply take as long as the mathematics, so all three
happen here, where a worker process can do them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from app.data.tables.table import TableFinder
from app.runs.json_text import parse, to_json
from app.runs.limits import Limits
from app.runs.reports import StepRequest
from app.runs.run import Run

R = TypeVar("R", bound=StepRequest)


@dataclass(frozen=True)
class Question(Generic[R]):
    """A request about one step, and the function that gives its reply or its file."""

    request: type[R]
    report: Callable[[Run, R], dict[str, Any] | bytes]

    def __call__(self, body: bytes, limits: Limits, tables: TableFinder) -> bytes:
        request = parse(self.request, body)
        report = self.report(request.open(limits, tables), request)
        return report if isinstance(report, bytes) else to_json(report)
