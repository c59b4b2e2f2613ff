"""Whose account a client uses, who may store things, and the token that changes them."""

from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from backprop_lab.server.accounts.account import Account
from backprop_lab.server.network import is_loopback
from backprop_lab.server.store.errors import ForbiddenError, UnavailableError
from backprop_lab.server.store.owners import GUEST, student_owner
from backprop_lab.server.web.guesses import address_of
from backprop_lab.server.web.identity import classes_of, has_teacher_key, once_a_request, student_of
from backprop_lab.server.web.services import Services, Shared

PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")

_bearer = HTTPBearer(
    scheme_name="token", description="The token that was returned at creation.", auto_error=False
)


def is_guest(connection: HTTPConnection, shared: Services) -> bool:
    """Whether a client may store things with no key: on a public server, or on its own machine.

    A proxy connects from loopback too. Most add a header, pass on another Host or speak HTTP/1.0,
    but a bare nginx looks just like curl. So a guest is never given what a class needs.
    """
    return shared.settings.public or (
        is_loopback(shared.settings.host)
        and is_loopback(connection.url.hostname or "")
        and connection.scope.get("http_version") != "1.0"
        and not any(header in connection.headers for header in PROXY_HEADERS)
    )


@once_a_request
async def account_of(connection: HTTPConnection, shared: Services) -> Account:
    ledger, address = shared.ledger, address_of(connection)
    # Much of the API needs no database, and goes on without one.
    with suppress(UnavailableError):
        # A teacher may also have joined their own class, to see it as a student does.
        teaches = connection.query_params.get("teach")
        if not teaches and (student := await student_of(connection, shared)):
            return ledger.student(student.id, address)
        if taught := await classes_of(connection, shared):
            return ledger.teacher(taught[0].id)
        if await has_teacher_key(connection, shared):
            return ledger.teacher("")
    return ledger.guest(address) if is_guest(connection, shared) else ledger.stranger(address)


async def writer(request: Request, shared: Shared) -> str | None:
    if student := await student_of(request, shared):
        return student_owner(student.class_id, student.id)
    # The holder of the teacher key may have many classes, and their things outlive each.
    if await has_teacher_key(request, shared):
        return None
    if taught := await classes_of(request, shared):
        return taught[0].id
    if is_guest(request, shared):
        return GUEST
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
