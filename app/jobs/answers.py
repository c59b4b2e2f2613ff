"""Requests that are answered at once, as bytes in and bytes out.

Reading a large body and writing a large reply take as long as the mathematics, so all three
happen here, where a worker process can do them.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import orjson
from pydantic import ValidationError

from app.data.tables.table import TableFinder
from app.jobs.pool import Pool
from app.runs.errors import OverLimitError, RefusedError, describe_errors
from app.runs.limits import Limits
from app.runs.reports import StepRequest
from app.runs.run import Run

R = TypeVar("R", bound=StepRequest)

SMALL_BODY = 50_000
# About a millisecond of work.
QUICK = Limits(max_parameters=150, max_examples=2_000, max_work=200_000, max_batch_values=2_000)


@dataclass(frozen=True)
class Question(Generic[R]):
    request: type[R]
    report: Callable[[Run, R], dict[str, Any]]

    def answer(self, body: bytes, limits: Limits, tables: TableFinder) -> bytes:
        try:
            request = self.request.model_validate_json(body)
        except ValidationError as error:
            raise RefusedError("", describe_errors(error.errors())) from None
        report = self.report(request.open(limits, tables), request)
        return orjson.dumps(report, option=orjson.OPT_SERIALIZE_NUMPY)

    async def ask(self, body: bytes, limits: Limits, tables: TableFinder, pool: Pool) -> bytes:
        """Tries it here under tight limits, because a trip to a worker costs more than that."""
        if len(body) <= SMALL_BODY:
            with suppress(OverLimitError):
                return self.answer(body, limits.within(QUICK), tables)
        return await pool.run(partial(self.answer, body, limits, tables))
