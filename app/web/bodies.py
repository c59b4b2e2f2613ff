"""Bodies that routes pass on as bytes, so that other processes can parse and write them."""

from collections.abc import Callable
from typing import TypeVar

from fastapi import Request, Response

from app.data.tables.table import TableFinder
from app.jobs.answers import compute
from app.runs.limits import Limits
from app.web.services import Services

T = TypeVar("T")
JSON = "application/json"


async def work_on(
    request: Request, shared: Services, work: Callable[[bytes, Limits, TableFinder], T]
) -> T:
    return await compute(work, await request.body(), shared.limits, shared.tables, shared.pool)


async def answer(
    request: Request, shared: Services, work: Callable[[bytes, Limits, TableFinder], bytes]
) -> Response:
    return Response(await work_on(request, shared, work), media_type=JSON)


def csv_response(text: bytes | str, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(text, media_type="text/csv", headers=headers)
