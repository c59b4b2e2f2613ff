"""The websocket of a live run."""

from contextlib import AbstractAsyncContextManager, nullcontext, suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from backprop_lab.base.errors import RefusedError
from backprop_lab.live.policy import Policy
from backprop_lab.runs.limits import Limits
from backprop_lab.server.accounts.account import Account, Charge, NoRoomError
from backprop_lab.server.classroom.policies import TeacherPolicy, WatcherPolicy
from backprop_lab.server.classroom.student_policy import StudentPolicy
from backprop_lab.server.labs.pump import Pump
from backprop_lab.server.store.errors import StoreError, UnavailableError
from backprop_lab.server.store.keys import digest
from backprop_lab.server.web.access import account_of, is_guest
from backprop_lab.server.web.errors import reply_to
from backprop_lab.server.web.identity import STUDENT_COOKIE, require_teacher, student_of
from backprop_lab.server.web.protocols import TRY_AGAIN, Inflow
from backprop_lab.server.web.services import Services, Shared

router = APIRouter()

REFUSED = 1008
# Room for the digit networks, but not for one student to fill the memory of a class's server.
STUDENT_LIMITS = Limits(max_parameters=150_000, max_work=600_000_000, max_batch_values=1_000_000)
STUDENT_MESSAGE_CHARACTERS = 6_000_000


class _Socket:
    def __init__(self, websocket: WebSocket, inflow: Inflow, longest: int) -> None:
        self._websocket, self._inflow, self.longest = websocket, inflow, longest

    async def receive(self) -> str | bytes:
        message = await self._websocket.receive()
        self._inflow.clear()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        text: str | None = message.get("text")
        return b"" if text is None else text

    async def send(self, data: str | bytes) -> None:
        kind = "text" if isinstance(data, str) else "bytes"
        await self._websocket.send({"type": "websocket.send", kind: data})


async def _policy_for(
    websocket: WebSocket, shared: Services, teach: str | None, watch: str | None
) -> AbstractAsyncContextManager[Policy]:
    """A student is known by the cookie alone, so leaving out a parameter evades nothing."""
    if teach:
        await require_teacher(websocket, shared, teach)
        return shared.hub.joined(
            teach, lambda room: WatcherPolicy(room, watch) if watch else TeacherPolicy(room, teach)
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
    return shared.hub.joined(
        student.class_id, lambda room: StudentPolicy(room, student.id, token, *saved)
    )


async def _converse(
    websocket: WebSocket, shared: Services, account: Account, policy: Policy
) -> None:
    limits, longest = shared.limits, shared.settings.max_body_bytes
    # A student who leaves the class, or opens a private window, must gain nothing by it.
    if isinstance(policy, StudentPolicy) or not (account.has_key or is_guest(websocket, shared)):
        limits, longest = limits.within(STUDENT_LIMITS), STUDENT_MESSAGE_CHARACTERS
    socket = _Socket(websocket, websocket.state.inflow, longest)
    with suppress(WebSocketDisconnect):
        await Pump(socket, account, shared.scheduler, limits, shared.tables, policy).serve()
        await websocket.close()


async def _dismiss(websocket: WebSocket, error: Exception, code: int) -> None:
    with suppress(WebSocketDisconnect):
        await websocket.send_json({"type": "error", "id": None, "detail": str(error)})
        await websocket.close(code)


async def _turn_away(websocket: WebSocket, shared: Services, error: NoRoomError) -> None:
    """A page cannot read a refused handshake, so it is told inside. So is a student's script."""
    if "origin" in websocket.headers or (error.is_own and await student_of(websocket, shared)):
        await websocket.accept()
        await _dismiss(websocket, error, TRY_AGAIN)
    else:
        reply = reply_to(error)
        reply.status_code = 503
        await websocket.send_denial_response(reply)


@router.websocket("/ws/lab")
async def lab(
    websocket: WebSocket, shared: Shared, teach: str | None = None, watch: str | None = None
) -> None:
    try:
        account = await account_of(websocket, shared)
        place = account.charge("labs")
    except NoRoomError as error:
        await _turn_away(websocket, shared, error)
        return
    with place, Charge(account, "bytes") as arriving:
        websocket.state.inflow.charge = arriving
        await websocket.accept()
        try:
            async with await _policy_for(websocket, shared, teach, watch) as policy:
                await _converse(websocket, shared, account, policy)
        except (RefusedError, StoreError, NoRoomError) as error:
            is_passing = isinstance(error, UnavailableError | NoRoomError)
            await _dismiss(websocket, error, TRY_AGAIN if is_passing else REFUSED)
