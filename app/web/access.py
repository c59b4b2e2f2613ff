"""Who may store things, and the token that changes or deletes them."""

from ipaddress import ip_address
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.store.errors import ForbiddenError
from app.store.owners import student_owner
from app.web.identity import classes_of, has_teacher_key, student_of
from app.web.services import Shared

PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")

_bearer = HTTPBearer(
    scheme_name="token", description="The token that was returned at creation.", auto_error=False
)


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name.lower().rstrip(".") == "localhost"


def _is_local(request: Request, listening_on: str) -> bool:
    """A proxy connects from loopback too, but adds a header or passes on another Host."""
    return (
        _is_loopback(listening_on)
        and _is_loopback(request.url.hostname or "")
        and not any(header in request.headers for header in PROXY_HEADERS)
    )


async def writer(request: Request, shared: Shared) -> str | None:
    if student := await student_of(request, shared):
        return student_owner(student.class_id, student.id)
    if taught := await classes_of(request, shared):
        # The holder of the teacher key may have many classes, and their things outlive each.
        return None if await has_teacher_key(request, shared) else taught[0].id
    is_open = shared.settings.public or _is_local(request, shared.settings.host)
    if is_open or await has_teacher_key(request, shared):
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
