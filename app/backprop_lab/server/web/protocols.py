"""uvicorn's connections, which by themselves would wait for ever and buffer for anyone."""

import asyncio
from typing import Any, ClassVar

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from backprop_lab.base.errors import OverLimitError
from backprop_lab.server.accounts.account import Charge, NoRoomError
from backprop_lab.server.accounts.weight import BYTES_A_CHARACTER
from backprop_lab.server.settings import Settings

TOO_LARGE, TRY_AGAIN = 1009, 1013
FREE_BYTES = 2**16
# Less than this does not count as progress, or a trickle could hold a request open for ever.
LEAST_PROGRESS = 2**14


class Inflow:
    """The part of a websocket message that has arrived, which uvicorn holds until it is whole."""

    def __init__(self) -> None:
        self.charge: Charge | None = None
        """None until the client's account is known."""
        self._size = 0

    def add(self, size: int, unsent: int) -> None:
        """What is `unsent` counts too, since each ping adds a pong to it."""
        self._size += size
        if self._size + unsent > FREE_BYTES:
            if not self.charge:
                raise NoRoomError("Wait for the socket to open", is_own=True)
            self.charge.resize(BYTES_A_CHARACTER * self._size + unsent)

    def clear(self) -> None:
        self._size = 0
        if self.charge and self.charge.amount:
            self.charge.resize(0)


class _Impatient(asyncio.Protocol):
    """Drops a connection whose client has stopped sending or reading."""

    transport: asyncio.Transport
    app_state: dict[str, Any]
    waiting: ClassVar[dict["_Impatient", asyncio.TimerHandle]] = {}
    """Those that wait for their clients, the longest first."""

    @property
    def settings(self) -> Settings:
        settings: Settings = self.app_state["services"].settings
        return settings

    def is_waiting(self) -> bool:
        return self.transport.get_write_buffer_size() > 0

    def note_progress(self) -> None:
        self.stop_waiting()
        if self.is_waiting():
            loop, seconds = asyncio.get_running_loop(), self.settings.max_stall_seconds
            unsent = self.transport.get_write_buffer_size()
            self.waiting[self] = loop.call_later(seconds, self._check, unsent)

    def _check(self, unsent_before: int) -> None:
        has_read = self.transport.get_write_buffer_size() <= unsent_before - LEAST_PROGRESS
        self.note_progress() if has_read else self.give_up()

    def stop_waiting(self) -> None:
        if timer := self.waiting.pop(self, None):
            timer.cancel()

    def give_up(self) -> None:
        self.stop_waiting()
        if self.is_waiting():
            self.transport.abort()

    def pause_writing(self) -> None:
        super().pause_writing()
        self.note_progress()

    def resume_writing(self) -> None:
        super().resume_writing()
        self.note_progress()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.stop_waiting()


class Http(_Impatient, H11Protocol):
    _received = 0

    def is_waiting(self) -> bool:
        # One that has become a websocket is no longer among the connections.
        is_reading = self.conn.their_state in (h11.IDLE, h11.SEND_BODY)
        return self in self.connections and (is_reading or super().is_waiting())

    def connection_made(self, transport: Any) -> None:
        H11Protocol.connection_made(self, transport)
        # Idle connections must not use up the open files that a newcomer needs.
        if len(self.connections) > self.settings.most_connections and self.waiting:
            next(iter(self.waiting)).give_up()
        self.note_progress()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._received += len(data)
        if self._received >= LEAST_PROGRESS or self not in self.waiting or not self.is_waiting():
            self._received = 0
            self.note_progress()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self.note_progress()


class WebSocket(_Impatient, WebSocketsSansIOProtocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._inflow = Inflow()
        self.app_state = self.app_state | {"inflow": self._inflow}

    def data_received(self, data: bytes) -> None:
        try:
            if self.handshake_initiated:
                self._inflow.add(len(data), self.transport.get_write_buffer_size())
        except (NoRoomError, OverLimitError) as error:
            if not self.handshake_complete or self.close_sent:
                self.transport.abort()
                return
            code = TRY_AGAIN if isinstance(error, NoRoomError) else TOO_LARGE
            self.conn.fail(code, "There is no room in memory for that message")
            self.handle_parser_exception()
        else:
            super().data_received(data)

    def on_task_complete(self, task: asyncio.Task[None]) -> None:
        super().on_task_complete(task)
        if not self.disconnected:
            self.note_progress()
