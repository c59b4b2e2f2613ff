"""The websocket of a live run."""

import asyncio

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from app.live.connection import Connection
from app.web.services import Shared

router = APIRouter()

SEND_TIMEOUT = 30


class _Socket:
    def __init__(self, websocket: WebSocket) -> None:
        self._websocket = websocket

    async def receive(self) -> str | bytes:
        message = await self._websocket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        text: str | None = message.get("text")
        return b"" if text is None else text

    async def send(self, data: str | bytes) -> None:
        kind = "text" if isinstance(data, str) else "bytes"
        # A missed ping does not release a send that is blocked, so it has a limit of its own.
        async with asyncio.timeout(SEND_TIMEOUT):
            await self._websocket.send({"type": "websocket.send", kind: data})


@router.websocket("/ws/lab")
async def lab(websocket: WebSocket, shared: Shared) -> None:
    await websocket.accept()
    try:
        await Connection(_Socket(websocket), shared.scheduler, shared.limits, shared.tables).serve()
    except* (WebSocketDisconnect, TimeoutError):
        pass
