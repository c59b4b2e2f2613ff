"""Requests that are answered at once, as bytes in and bytes out.

Reading a large body and writing a large reply take as long as the mathematics, so all three
happen here, where a worker process can do them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from backprop_lab.base.json_text import parse, to_json
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.reports import StepRequest
from backprop_lab.runs.run import Run

R = TypeVar("R", bound=StepRequest)


@dataclass(frozen=True)
class StepCall(Generic[R]):
    """A request about one step, and the function that gives its reply or its file."""

    request: type[R]
    report: Callable[[Run, R], dict[str, Any] | bytes]

    def __call__(self, body: bytes, limits: Limits, tables: TableFinder) -> bytes:
        request = parse(self.request, body)
        report = self.report(request.open(limits, tables), request)
        return report if isinstance(report, bytes) else to_json(report)
