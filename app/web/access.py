"""Who may store things, and the token that changes or deletes them."""

from ipaddress import ip_address
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.store.errors import ForbiddenError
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
    if shared.settings.public or _is_local(request, shared.settings.host):
        return None
    raise ForbiddenError(
        "this server can be reached from other machines, so it does not store uploads, links, runs "
        "or sweeps; its operator can allow them with --public"
    )


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if not given:
        raise ForbiddenError("Authorization: send `Bearer` and the token returned at creation")
    return given.credentials


Writer = Annotated[str | None, Depends(writer)]
"""Refuses those who may not store. Its value is the owner of what is stored, if there is one."""

Token = Annotated[str, Depends(_token)]
