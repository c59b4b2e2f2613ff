"""The websocket of a live run."""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext, suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from app.classroom.seat import Seat, Watcher
from app.classroom.student_seat import StudentSeat
from app.live.connection import Connection
from app.live.policy import Policy
from app.runs.errors import RefusedError
from app.runs.limits import Limits
from app.store.errors import StoreError, UnavailableError
from app.store.keys import digest
from app.web.access import is_trusted
from app.web.identity import STUDENT_COOKIE, require_teacher, student_of
from app.web.services import Services, Shared

router = APIRouter()

SEND_TIMEOUT = 30
REFUSED, TRY_AGAIN = 1008, 1013
# Room for the digit networks, but not for one student to fill the memory of a class's server.
STUDENT_LIMITS = Limits(max_parameters=150_000, max_work=600_000_000, max_batch_values=1_000_000)
STUDENT_MESSAGE_CHARACTERS = 6_000_000


class _Socket:
    def __init__(self, websocket: WebSocket, longest: int) -> None:
        self._websocket, self.longest = websocket, longest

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


async def _place(
    websocket: WebSocket, shared: Services, teach: str | None, watch: str | None
) -> AbstractAsyncContextManager[Policy]:
    """A student is known by the cookie alone, so leaving out a parameter evades nothing."""
    if teach:
        await require_teacher(websocket, shared, teach)
        return shared.hub.seated(
            teach, lambda room: Watcher(room, watch) if watch else Seat(room, teach)
        )
    student = await student_of(websocket, shared)
    # A page says whom it was opened for, since someone else may have joined in its browser since.
    if (expected := websocket.query_params.get("student")) and not (
        student and student.id == expected
    ):
        await websocket.send_json({"type": "class", "class": None})
        raise RefusedError("", "This page is no longer in the class.")
    if not student:
        return nullcontext(Policy())
    saved, token = await shared.hub.saved(student.id), digest(websocket.cookies[STUDENT_COOKIE])
    return shared.hub.seated(
        student.class_id, lambda room: StudentSeat(room, student.id, token, *saved)
    )


async def _converse(websocket: WebSocket, shared: Services, policy: Policy) -> None:
    limits, longest = shared.limits, shared.settings.max_body_bytes
    is_teacher = isinstance(policy, Seat) and not isinstance(policy, StudentSeat)
    # A student who leaves the class, or opens a private window, must gain nothing by it.
    if isinstance(policy, StudentSeat) or not (is_teacher or await is_trusted(websocket, shared)):
        limits, longest = limits.within(STUDENT_LIMITS), STUDENT_MESSAGE_CHARACTERS
    socket = _Socket(websocket, longest)
    with suppress(WebSocketDisconnect, TimeoutError):
        await Connection(socket, shared.scheduler, limits, shared.tables, policy).serve()
        await websocket.close()


@router.websocket("/ws/lab")
async def lab(
    websocket: WebSocket, shared: Shared, teach: str | None = None, watch: str | None = None
) -> None:
    await websocket.accept()
    try:
        async with await _place(websocket, shared, teach, watch) as policy:
            await _converse(websocket, shared, policy)
    except (RefusedError, StoreError) as error:
        code = TRY_AGAIN if isinstance(error, UnavailableError) else REFUSED
        with suppress(WebSocketDisconnect):
            await websocket.send_json({"type": "error", "id": None, "detail": str(error)})
            await websocket.close(code)
