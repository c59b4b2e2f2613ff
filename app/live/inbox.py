"""The commands that a client has sent, and that wait to be carried out."""

import asyncio
from collections import deque
from time import perf_counter
from typing import NamedTuple

from app.accounts.account import Account, NoRoomError
from app.accounts.weight import weight_of_json
from app.live.memory import LabMemory
from app.live.messages import Ack, Command, Open, Pause, Seek, Step, Unreadable, parse
from app.runs.errors import RefusedError

MOST_QUEUED = 64
# A client whose account is full must still be able to pause, step and acknowledge.
BRIEF_MESSAGE = 100
LONG_MESSAGE = 10_000
INTERRUPTIONS = Open, Pause, Seek


class Queued(NamedTuple):
    command: Command | Unreadable
    weight: int


def _refused(cause: str) -> Unreadable:
    return Unreadable(None, RefusedError("", cause))


class Inbox:
    def __init__(self, account: Account, memory: LabMemory, longest: int) -> None:
        self._account, self._memory, self._longest = account, memory, longest
        self._queued: deque[Queued] = deque()
        self._room = asyncio.Semaphore(MOST_QUEUED)

    @property
    def first(self) -> Command | Unreadable | None:
        return self._queued[0].command if self._queued else None

    async def add(self, text: str | bytes) -> bool:
        """Waits while the inbox is full. Returns whether it was an `ack`, which is not queued."""
        message, weight = await self._read(text)
        if isinstance(message, Ack):
            self._memory.unqueue(weight)
            return True
        await self._room.acquire()
        self._queued.append(Queued(message, weight))
        return False

    def take(self) -> Queued:
        queued = self._queued.popleft()
        self._memory.unqueue(queued.weight)
        self._room.release()
        return queued

    @property
    def has_interruption(self) -> bool:
        return any(isinstance(queued.command, INTERRUPTIONS) for queued in self._queued)

    def drop_interrupted_steps(self) -> None:
        """They were meant to follow a move that has been given up, and might each be as long."""
        while isinstance(self.first, Step):
            self.take()

    async def _read(self, text: str | bytes) -> tuple[Command | Ack | Unreadable, int]:
        if isinstance(text, bytes):
            return _refused("send JSON as a text message, not a binary one"), 0
        if len(text) > self._longest:
            return _refused(f"a message may have at most {self._longest:,} characters"), 0
        is_long, began = len(text) > LONG_MESSAGE, perf_counter()
        weight = weight_of_json(text.encode())
        try:
            is_free = len(text) < BRIEF_MESSAGE or not (is_long or self._queued)
            self._memory.queue(weight, overdraw=is_free)
        except (NoRoomError, RefusedError) as error:
            return Unreadable.of(text, error), 0
        # Reading holds up every lab in this process, so a client has only its share of the time.
        while is_long and (debt := self._account.debt):
            await asyncio.sleep(debt)
            began = perf_counter()
        message = parse(text)
        if is_long:
            self._account.spend(perf_counter() - began)
        return message, weight
