"""Every error is answered as {"detail": text}."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.routing import Match

from app.jobs.pool import BusyError
from app.runs.errors import RefusedError, describe_errors
from app.store import errors

Handler = Callable[[Request, Any], Coroutine[Any, Any, Response]]

STATUSES: dict[type[Exception], int] = {
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.QuotaError: 413,
    RefusedError: 422,
    errors.QueueFullError: 429,
    errors.UnavailableError: 503,
    BusyError: 503,
}


def _answer_with(status: int) -> Handler:
    async def handler(request: Request, error: Exception) -> JSONResponse:
        headers = {"Retry-After": "2"} if status in (429, 503) else None
        # The text may quote half of a surrogate pair from the request.
        detail = str(error).encode(errors="replace").decode()
        return JSONResponse({"detail": detail}, status, headers)

    return handler


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    # Each place starts with "body", "query" or "path", which is no part of a field's name.
    found = [each | {"loc": each["loc"][1:] or each["loc"]} for each in error.errors()]
    return await _answer_with(422)(request, RefusedError("", describe_errors(found)))


async def _wrong_method(request: Request, error: Exception) -> Response:
    """The router names only the methods of the first route that has this path."""
    allowed = ", ".join(
        method
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        if any(
            route.matches({**request.scope, "method": method})[0] is Match.FULL
            for route in request.app.routes
        )
    )
    return JSONResponse({"detail": f"method: use {allowed}"}, 405, {"Allow": allowed})


HANDLERS: dict[int | type[Exception], Handler] = {
    **{error: _answer_with(status) for error, status in STATUSES.items()},
    RequestValidationError: _invalid,
    405: _wrong_method,
}
