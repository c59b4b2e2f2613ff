"""Bounds the open websockets, in all and from each address."""

from collections import Counter

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class SocketLimit:
    def __init__(self, app: ASGIApp, most: int, most_each: int) -> None:
        self._app, self._most, self._most_each = app, most, most_each
        self._open = Counter[str]()

    def _objection(self, address: str) -> str | None:
        if self._open.total() >= self._most:
            return f"this server is full, with {self._most:,} labs open; try again in a moment"
        if self._open[address] >= self._most_each:
            return f"your address has {self._most_each:,} labs open already; close one"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address, _ = scope.get("client") or ("", 0)
        if scope["type"] != "websocket":
            await self._app(scope, receive, send)
        elif detail := self._objection(address):
            await JSONResponse({"detail": detail}, 503, {"Retry-After": "5"})(scope, receive, send)
        else:
            self._open[address] += 1
            try:
                await self._app(scope, receive, send)
            finally:
                # Unlike a plain decrement, this forgets an address that reaches 0.
                self._open -= Counter([address])
