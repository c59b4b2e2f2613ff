"""Requests that are answered at once, as bytes in and bytes out.

Reading a large body and writing a large reply take as long as the mathematics, so all three
happen here, where a worker process can do them.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from app.data.tables.table import TableFinder
from app.jobs.pool import Pool
from app.runs.errors import OverLimitError
from app.runs.json_text import parse, to_json
from app.runs.limits import Limits
from app.runs.reports import StepRequest
from app.runs.run import Run

T = TypeVar("T")
R = TypeVar("R", bound=StepRequest)

SMALL_BODY = 6_000
# About a millisecond of work.
QUICK = Limits(max_parameters=150, max_examples=2_000, max_work=200_000, max_batch_values=2_000)


def no_slow_tables(upload: str) -> None:
    raise OverLimitError("data.upload", "reading a table would hold up the event loop")


async def compute(
    work: Callable[[bytes, Limits, TableFinder], T],
    body: bytes,
    limits: Limits,
    tables: TableFinder,
    pool: Pool,
) -> T:
    """Tries it here under tight limits, because a trip to a worker costs more than that."""
    if len(body) <= SMALL_BODY:
        with suppress(OverLimitError):
            return work(body, limits.within(QUICK), no_slow_tables)
    return await pool.run(partial(work, body, limits, tables))


@dataclass(frozen=True)
class Question(Generic[R]):
    """A request about one step, and the function that gives its reply or its file."""

    request: type[R]
    report: Callable[[Run, R], dict[str, Any] | bytes]

    def __call__(self, body: bytes, limits: Limits, tables: TableFinder) -> bytes:
        request = parse(self.request, body)
        report = self.report(request.open(limits, tables), request)
        return report if isinstance(report, bytes) else to_json(report)
