"""The commands that a client has sent, and that wait to be carried out.

It never stops reading to let them drain, or it would miss a `pause`, and the client's leaving.
"""

import asyncio
from collections import deque
from time import perf_counter

from backprop_lab.base.errors import RefusedError
from backprop_lab.live.messages import Ack, Command, Move, Open, Pause, Seek, Unreadable, parse
from backprop_lab.server.accounts.account import Account, NoRoomError
from backprop_lab.server.accounts.weight import weight_of_json
from backprop_lab.server.labs.memory import LabMemory

MOST_QUEUED = 10_000
# A client whose account is full must still be able to pause and step, and to hear why not to open.
FEW_QUEUED, BRIEF_MESSAGE = 64, 100
LONG_MESSAGE = 10_000
# Nearly every message is this one, so it is known without being read.
USUAL_ACK = '{"type":"ack"}'
INTERRUPTIONS = Open, Pause, Seek


class Inbox:
    def __init__(self, account: Account, memory: LabMemory, longest: int) -> None:
        self._account, self._memory, self._longest = account, memory, longest
        self._queued: deque[tuple[Command | Unreadable, int]] = deque()
        self.interruptions = 0
        """How many of the commands would end a long move."""

    @property
    def first(self) -> Command | Unreadable | None:
        return self._queued[0][0] if self._queued else None

    async def add(self, text: str | bytes) -> bool:
        """Returns whether it was an `ack`, which is not queued."""
        if text == USUAL_ACK:
            return True
        if len(self._queued) >= MOST_QUEUED:
            raise NoRoomError(f"This lab has {MOST_QUEUED:,} commands waiting; wait", is_own=True)
        message, weight = await self._read(text)
        if isinstance(message, Ack):
            self._memory.unqueue(weight)
            return True
        self._queued.append((message, weight))
        self.interruptions += isinstance(message, INTERRUPTIONS)
        return False

    def take(self) -> tuple[Command | Unreadable, int]:
        """The first command, and its weight."""
        command, weight = self._queued.popleft()
        self._memory.unqueue(weight)
        self.interruptions -= isinstance(command, INTERRUPTIONS)
        return command, weight

    def drop_interrupted_steps(self) -> None:
        """They were meant to follow a move that has been given up, and might each be as long."""
        while isinstance(self.first, Move):
            self.take()

    async def _read(self, text: str | bytes) -> tuple[Command | Ack | Unreadable, int]:
        is_few = len(self._queued) < FEW_QUEUED
        try:
            if isinstance(text, bytes):
                raise RefusedError("", "send JSON as a text message, not a binary one")
            if len(text) > self._longest:
                raise RefusedError("", f"a message may have at most {self._longest:,} characters")
            is_long, weight = len(text) > LONG_MESSAGE, weight_of_json(text.encode())
            is_free = is_few and (len(text) < BRIEF_MESSAGE or not (is_long or self._queued))
            self._memory.queue(weight, overdraw=is_free)
        except (NoRoomError, RefusedError) as error:
            if not is_few:
                raise
            # The traceback would keep the text in memory for as long as the refusal waits.
            return Unreadable.of(text, error.with_traceback(None)), 0
        # Reading holds up every lab in this process, so a client has only its share of the time.
        while is_long and (debt := self._account.debt):
            await asyncio.sleep(debt)
        began = perf_counter()
        message = parse(text)
        if is_long:
            self._account.spend(perf_counter() - began)
        return message, weight
