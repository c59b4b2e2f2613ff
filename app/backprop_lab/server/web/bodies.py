"""Bodies that routes pass on as bytes, so that other processes can parse and write them."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Depends, Request, Response

from backprop_lab.data.tables.table import TableFinder
from backprop_lab.runs.limits import Limits
from backprop_lab.server.jobs.workers import Workers
from backprop_lab.server.web.access import account_of
from backprop_lab.server.web.services import Shared

JSON = "application/json"


async def _until_gone(request: Request) -> None:
    """It throws away what is left of the body, so a route reads that before it starts work."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _workers(request: Request, shared: Shared) -> Workers:
    account = await account_of(request, shared)
    until_gone = partial(_until_gone, request)
    return Workers(shared.pool, account, shared.limits, shared.tables, until_gone)


Working = Annotated[Workers, Depends(_workers)]


async def answer(
    request: Request, workers: Workers, work: Callable[[bytes, Limits, TableFinder], bytes]
) -> Response:
    return Response(await workers.on_body(work, await request.body()), media_type=JSON)


def csv_response(text: bytes | str, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(text, media_type="text/csv", headers=headers)
