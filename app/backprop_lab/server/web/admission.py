"""Lets each call to the API in on its client's account, and charges it for its body and reply."""

from fastapi import HTTPException, Request
from fastapi.params import Form
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from backprop_lab.base.errors import OverLimitError
from backprop_lab.server.accounts.account import Charge, NoRoomError
from backprop_lab.server.web.access import account_of
from backprop_lab.server.web.errors import refusal, reply_to
from backprop_lab.server.web.guard import too_large
from backprop_lab.server.web.openapi import BODY_LIMIT
from backprop_lab.server.web.services import Services

SMALL = 16_384
"""Most calls may have a body of this many bytes, which is covered by the call's place."""
PIECE = 2**18
# As it arrives, and once more when its parts are joined.
COPIES_OF_A_BODY = 2


class _Body:
    """Takes the place of ASGI's `receive`. It is first called once the route is known."""

    def __init__(self, scope: Scope, receive: Receive, memory: Charge, most: int) -> None:
        self._scope, self._receive, self._memory, self._most = scope, receive, memory, most
        self._size = 0

    async def __call__(self) -> Message:
        """FastAPI lets only its own kind of error out of the reading of a body."""
        try:
            if not self._size:
                declared = int(Headers(scope=self._scope).get("content-length", 0))
                if weight := self._weight(declared):
                    self._memory.account.require_room("bytes", weight)
            message = await self._receive()
            self._size += len(message.get("body", b""))
            self._memory.resize(max(self._memory.amount, self._weight(self._size)))
        except (NoRoomError, OverLimitError) as error:
            raise refusal(error) from None
        return message

    def _weight(self, size: int) -> int:
        """FastAPI reads a declared JSON body on the event loop. A large one is left to a worker."""
        route, most = self._scope["route"], self._most
        if route.body_field and not isinstance(route.body_field.field_info, Form):
            most = min(most, int((route.openapi_extra or {}).get(BODY_LIMIT, SMALL)))
        if size > most:
            raise HTTPException(413, too_large(most))
        return COPIES_OF_A_BODY * size if size > SMALL else 0


class _Reply:
    """Takes the place of ASGI's `send`, which would copy a whole reply and return at once."""

    def __init__(self, scope: Scope, receive: Receive, send: Send, memory: Charge) -> None:
        self._scope, self._receive, self._send, self._memory = scope, receive, send, memory
        self._is_refused = False

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            await self._allow(int(Headers(raw=message["headers"]).get("content-length", 0)))
        if self._is_refused:
            return
        body = message.get("body", b"")
        if len(body) <= PIECE:
            await self._send(message)
            return
        for start in range(0, len(body), PIECE):
            await self._send({**message, "body": body[start : start + PIECE], "more_body": True})
        await self._send({**message, "body": b""})

    async def _allow(self, size: int) -> None:
        """Only a GET's is ever refused. Any other may hold a token that is given only once."""
        try:
            if size > PIECE:
                self._memory.resize(self._memory.amount + size, self._scope["method"] != "GET")
        except (NoRoomError, OverLimitError) as error:
            self._is_refused = True
            await reply_to(error)(self._scope, self._receive, self._send)


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(f"{scope['root_path']}/api/"):
            await self._app(scope, receive, send)
            return
        shared: Services = scope["state"]["services"]
        try:
            account = await account_of(Request(scope), shared)
            with account.charge("calls"), Charge(account, "bytes") as memory:
                if not account.has_key:
                    await shared.scheduler.turn(account)
                body = _Body(scope, receive, memory, shared.settings.max_body_bytes)
                await self._app(scope, body, _Reply(scope, receive, send, memory))
        except NoRoomError as error:
            await reply_to(error)(scope, receive, send)
