"""Every error is answered as {"detail": text}."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from backprop_lab.base.advice import SEND_JSON
from backprop_lab.base.errors import RefusedError, describe_errors
from backprop_lab.server.accounts.account import RETRY_SECONDS, NoRoomError
from backprop_lab.server.jobs.pool import BusyError
from backprop_lab.server.jobs.workers import AbandonedError
from backprop_lab.server.store import errors

Handler = Callable[[Request, Any], Coroutine[Any, Any, Response]]

STATUSES: dict[type[Exception], int] = {
    # Nobody reads this reply, but without one a dropped link would be logged as a fault.
    ClientDisconnect: 400,
    AbandonedError: 400,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.QuotaError: 413,
    RefusedError: 422,
    errors.QueueFullError: 429,
    errors.UnavailableError: 503,
    BusyError: 503,
    NoRoomError: 503,
}
SEND_FILE = (
    "send it as the multipart field `file`; that is files={'file': …} in httpx or requests, "
    "and -F file=@name in curl"
)


def refusal(error: Exception) -> HTTPException:
    status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
    headers = {"Retry-After": "2"} if status in (429, 503) else None
    if isinstance(error, NoRoomError):
        status, headers = 429 if error.is_own else 503, {"Retry-After": str(RETRY_SECONDS)}
    # The text may quote half of a surrogate pair from the request.
    return HTTPException(status, str(error).encode(errors="replace").decode(), headers)


def reply_to(error: Exception) -> Response:
    refused = refusal(error)
    return JSONResponse({"detail": refused.detail}, refused.status_code, refused.headers)


async def _refuse(request: Request, error: Exception) -> Response:
    return reply_to(error)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    # Each place starts with "body", "query" or "path", which is no part of a field's name.
    found = [each | {"loc": each["loc"][1:] or each["loc"]} for each in error.errors()]
    refused = RefusedError("", describe_errors(found))
    if any(each["loc"] == ("file",) for each in found):
        refused = RefusedError("file", SEND_FILE)
    elif isinstance(error.body, bytes):
        refused = RefusedError("body", SEND_JSON)
    return reply_to(refused)


async def _unreadable(request: Request, error: HTTPException) -> Response:
    """A large upload waits in a temporary file, and FastAPI blames the body if that fails."""
    if isinstance(error.__cause__, OSError):
        return reply_to(errors.UnavailableError(errors.CANNOT_WRITE))
    return JSONResponse({"detail": error.detail}, 400)


async def _not_found(request: Request, error: HTTPException) -> Response:
    unknown = "path: there is nothing at this address; /docs lists every call"
    return JSONResponse({"detail": unknown if error.detail == "Not Found" else error.detail}, 404)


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
    **dict.fromkeys(STATUSES, _refuse),
    RequestValidationError: _invalid,
    400: _unreadable,
    404: _not_found,
    405: _wrong_method,
}
