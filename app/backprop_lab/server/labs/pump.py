"""Drives one lab from its websocket, and charges its memory and time to the client's account."""

import asyncio
from math import inf
from time import perf_counter
from typing import Protocol

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.live.lab import Action, Lab, Wait, refusal
from backprop_lab.live.messages import Ack, Command, Unreadable, parse
from backprop_lab.live.policy import Policy
from backprop_lab.runs.limits import Limits
from backprop_lab.server.accounts.account import Account, Charge, NoRoomError
from backprop_lab.server.accounts.weight import weight_of_json
from backprop_lab.server.labs.scheduler import Scheduler
from backprop_lab.server.store.errors import UnavailableError

MOST_QUEUED = 10_000
# A client whose account is full must still be able to pause and step, and to hear why not to open.
FEW_QUEUED, BRIEF_MESSAGE = 64, 100
LONG_MESSAGE = 10_000
# Nearly every message is this one, so it is known without being parsed.
USUAL_ACK, ACK = '{"type":"ack"}', Ack(type="ack")


class Socket(Protocol):
    longest: int

    async def receive(self) -> str | bytes: ...
    async def send(self, data: str | bytes) -> None: ...


class Pump:
    def __init__(
        self,
        socket: Socket,
        account: Account,
        scheduler: Scheduler,
        limits: Limits,
        tables: TableFinder,
        policy: Policy,
    ) -> None:
        self._socket, self._account, self._scheduler = socket, account, scheduler
        self._queued, self._run = Charge(account, "bytes"), Charge(account, "bytes")
        self._lab = Lab(limits, tables, perf_counter, policy, self._run.resize, self._release)
        self._wake = asyncio.Event()
        policy.wake = self._wake.set

    async def serve(self) -> None:
        """Runs until the socket raises, or the policy ends the lab."""
        tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._drive())]
        with self._queued, self._run:
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
        for error in filter(None, [task.exception() for task in done]):
            raise error

    async def _read(self) -> None:
        """It never waits for the inbox to drain, or it would miss a `pause` or a disconnection."""
        while True:
            message, weight = await self._parse(await self._socket.receive())
            if isinstance(message, Ack):
                self._release(weight)
                self._lab.acknowledge()
            else:
                self._lab.inbox.add(message, weight)
            # Its charge ends when the lab takes it, so it must not be kept alive here.
            del message
            self._wake.set()
            # A backlog of messages is returned without a pause, which would starve other clients.
            await asyncio.sleep(0)

    async def _parse(self, text: str | bytes) -> tuple[Command | Ack | Unreadable, int]:
        """The message, and the weight that has been charged for it."""
        if text == USUAL_ACK:
            return ACK, 0
        waiting, longest = len(self._lab.inbox), self._socket.longest
        if waiting >= MOST_QUEUED:
            raise NoRoomError(f"This lab has {MOST_QUEUED:,} commands waiting; wait", is_own=True)
        try:
            if isinstance(text, bytes):
                raise RefusedError("", "send JSON as a text message, not a binary one")
            if len(text) > longest:
                raise RefusedError("", f"a message may have at most {longest:,} characters")
            is_long, weight = len(text) > LONG_MESSAGE, weight_of_json(text.encode())
            is_free = waiting < FEW_QUEUED and (
                len(text) < BRIEF_MESSAGE or not (is_long or waiting)
            )
            self._queued.resize(self._queued.amount + weight, overdraw=is_free)
        except (NoRoomError, RefusedError) as error:
            if waiting >= FEW_QUEUED:
                raise
            # The traceback would keep the text in memory for as long as the refusal waits.
            return Unreadable.of(text, error.with_traceback(None)), 0
        # Parsing holds up every lab in this process, so a client has only its share of the time.
        while is_long and (debt := self._account.debt):
            await asyncio.sleep(debt)
        began = perf_counter()
        message = parse(text)
        if is_long:
            self._account.spend(perf_counter() - began)
        return message, weight

    def _release(self, weight: int) -> None:
        self._queued.resize(self._queued.amount - weight)

    async def _drive(self) -> None:
        while not self._lab.is_over:
            self._wake.clear()
            # Commands go ahead of the queue for turns until they pass the client's share of time.
            action = self._lab.next_action(self._scheduler.slice_seconds, not self._account.debt)
            await (self._do(action) if isinstance(action, Action) else self._wait(action))

    async def _do(self, action: Action) -> None:
        began = perf_counter()
        try:
            output = (
                await self._scheduler.aside(self._account, action.do)
                if action.is_heavy
                else action.do()
            )
        except (NoRoomError, UnavailableError) as error:
            # With no run to go on with, the client is sent away, and a page comes back by itself.
            if isinstance(error, NoRoomError) and not self._lab.player:
                raise
            output = refusal(action.command_id, error)
        if action.is_out_of_turn and not action.is_heavy:
            self._account.spend(perf_counter() - began)
        if output:
            await self._socket.send(output)
        if action.is_out_of_turn:
            await asyncio.sleep(0)

    async def _wait(self, wait: Wait) -> None:
        if wait.for_turn:
            self._scheduler.ask_for_turn(self._account, self._grant_turn)
        loop, seconds = asyncio.get_running_loop(), wait.until - perf_counter()
        alarm = loop.call_later(seconds, self._wake.set) if seconds < inf else None
        await self._wake.wait()
        if alarm:
            alarm.cancel()

    def _grant_turn(self) -> None:
        self._lab.has_turn = True
        self._wake.set()
