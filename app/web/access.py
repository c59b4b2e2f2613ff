"""Who may store things, and the token that changes or deletes them."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.network import is_loopback
from app.store.errors import ForbiddenError
from app.store.owners import student_owner
from app.web.identity import classes_of, has_teacher_key, student_of
from app.web.services import Services, Shared

PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")

_bearer = HTTPBearer(
    scheme_name="token", description="The token that was returned at creation.", auto_error=False
)


def _is_local(connection: HTTPConnection, listening_on: str) -> bool:
    """A proxy connects from loopback too, but adds a header, passes on another Host or, as a
    plain nginx does, speaks HTTP/1.0."""
    return (
        is_loopback(listening_on)
        and is_loopback(connection.url.hostname or "")
        and connection.scope.get("http_version") != "1.0"
        and not any(header in connection.headers for header in PROXY_HEADERS)
    )


async def is_trusted(connection: HTTPConnection, shared: Services) -> bool:
    """The server's own user, the holder of the teacher key, or anyone if it is public."""
    is_open = shared.settings.public or _is_local(connection, shared.settings.host)
    return is_open or await has_teacher_key(connection, shared)


async def writer(request: Request, shared: Shared) -> str | None:
    if student := await student_of(request, shared):
        return student_owner(student.class_id, student.id)
    if taught := await classes_of(request, shared):
        # The holder of the teacher key may have many classes, and their things outlive each.
        return None if await has_teacher_key(request, shared) else taught[0].id
    if await is_trusted(request, shared):
        return None
    raise ForbiddenError(
        "this server can be reached from other machines, so it stores uploads, links, runs and "
        "sweeps only for teachers and their classes; its operator can allow anyone with --public"
    )


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if not given:
        raise ForbiddenError("Authorization: send `Bearer` and the token returned at creation")
    return given.credentials


Writer = Annotated[str | None, Depends(writer)]
"""Refuses those who may not store. Its value is the owner of what is stored, if there is one."""

Token = Annotated[str, Depends(_token)]
