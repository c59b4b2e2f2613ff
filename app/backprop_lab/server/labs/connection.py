"""One client's conversation: commands in order, training in turns, and the latest frame."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from math import inf
from time import perf_counter
from typing import Any, Protocol, TypeVar

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import to_json
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.live.feed import Feed
from backprop_lab.live.messages import Ask, Command, EditRun, Look, Open, Seek, Unreadable
from backprop_lab.live.player import Player
from backprop_lab.live.policy import Policy
from backprop_lab.live.summary import Summariser
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.snapshot import take_snapshot
from backprop_lab.server.accounts.account import Account, NoRoomError
from backprop_lab.server.labs.inbox import Inbox
from backprop_lab.server.labs.memory import LabMemory
from backprop_lab.server.labs.scheduler import HEAVY_SLICE, Scheduler
from backprop_lab.server.store.errors import UnavailableError

T = TypeVar("T")

MOST_UNACKNOWLEDGED = 2
FRAME_INTERVAL = 1 / 40
# A goal that takes longer than this shows its progress.
PATIENCE = 0.1


class Socket(Protocol):
    longest: int

    async def receive(self) -> str | bytes: ...
    async def send(self, data: str | bytes) -> None: ...


def _answer(ask: Ask, player: Player) -> dict[str, Any]:
    summary = {"summary": Summariser(player).summary()} if ask.summary else {}
    snapshot = take_snapshot(player.run, player.phase)
    return summary | {"snapshot": snapshot.model_dump(exclude=None if ask.spec else {"spec"})}


class Connection:
    def __init__(
        self,
        socket: Socket,
        account: Account,
        scheduler: Scheduler,
        limits: Limits,
        tables: TableFinder,
        policy: Policy | None = None,
    ) -> None:
        self._socket, self._account, self._scheduler = socket, account, scheduler
        self._limits, self._tables = limits, tables
        self._memory = LabMemory(account)
        self._inbox = Inbox(account, self._memory, socket.longest)
        self._wake = asyncio.Event()
        self._policy = policy or Policy()
        self._policy.wake = self._wake.set
        self._player: Player | None = None
        self._borrowed: tuple[Feed | None, int] = None, 0
        self._has_turn = self._changed = self._unreported = False
        self._unacknowledged = 0
        self._done: int | None = None
        self._under_way: int | None = None
        self._next_frame = self._seconds_on_loop = 0.0

    async def serve(self) -> None:
        """Runs until the socket raises, or the policy ends it."""
        tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._keep_acting())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            self._memory.close()
        for error in filter(None, [task.exception() for task in done]):
            raise error

    async def _read(self) -> None:
        while True:
            if await self._inbox.add(await self._socket.receive()):
                self._unacknowledged = max(0, self._unacknowledged - 1)
            self._wake.set()
            # A backlog of messages is returned without a pause, which would starve other clients.
            await asyncio.sleep(0)

    async def _keep_acting(self) -> None:
        policy = self._policy
        while True:
            self._wake.clear()
            while policy.messages:
                await self._say(**policy.messages.popleft())
            if policy.is_over:
                if player := self._player:
                    await self._compute(player, partial(policy.finish, player))
                return
            if policy.wants_report and (player := self._player):
                changed, policy.wants_report, self._unreported = self._unreported, False, False
                await self._compute(player, partial(policy.report, player, changed))
            await self._act()

    @property
    def _next_work(self) -> float:
        player = self._player
        return player.next_work if player and self._policy.allows_training(player) else inf

    async def _act(self) -> None:
        """Does the most urgent thing that there is to do, or waits for one."""
        player, now = self._player, perf_counter()
        has_turn, self._has_turn = self._has_turn, False
        has_command, has_work = self._can_take_command(), self._next_work <= now
        # Commands go ahead of the queue for turns until they pass the client's share of the time.
        if has_command and (has_turn or not self._account.debt):
            before = self._seconds_on_loop
            await self._carry_out(*self._inbox.take())
            # A page that resumes sends a seek behind its snapshot, and should not see the jump.
            if not isinstance(self._inbox.first, Seek):
                await self._send_frame()
            self._account.spend(0 if has_turn else self._seconds_on_loop - before)
            await asyncio.sleep(0)
        elif player and has_work and has_turn:
            await self._train(player)
            await self._send_frame()
        elif has_command or has_work:
            self._scheduler.ask_for_turn(self._account, self._grant_turn)
            await self._wake.wait()
        elif not await self._send_frame():
            held_back = self._changed and self._next_frame > now
            await self._sleep_until(min(self._next_work, self._next_frame if held_back else inf))

    def _grant_turn(self) -> None:
        self._has_turn = True
        self._wake.set()

    async def _sleep_until(self, when: float) -> None:
        loop = asyncio.get_running_loop()
        alarm = loop.call_later(when - perf_counter(), self._wake.set) if when < inf else None
        await self._wake.wait()
        if alarm:
            alarm.cancel()

    def _can_take_command(self) -> bool:
        """Commands wait for a move under way, but some of them end a long one."""
        player, inbox = self._player, self._inbox
        if player and player.can_give_up and inbox.interruptions:
            player.give_up()
            inbox.drop_interrupted_steps()
        if not (inbox.first and player and player.goal):
            return inbox.first is not None
        looks_meanwhile = player.can_give_up and isinstance(inbox.first, Look)
        return looks_meanwhile or not self._policy.allows_training(player)

    async def _compute(self, player: Player, work: Callable[[], T]) -> T:
        if player.heavy:
            return await self._scheduler.aside(self._account, work)
        began = perf_counter()
        try:
            return work()
        finally:
            self._seconds_on_loop += perf_counter() - began

    async def _train(self, player: Player) -> None:
        seconds = HEAVY_SLICE if player.heavy else self._scheduler.slice_seconds
        await self._compute(player, partial(player.work, seconds))
        self._changed = self._unreported = True
        if not player.goal:
            self._done = self._under_way

    async def _carry_out(self, command: Command | Unreadable, weight: int) -> None:
        player = self._player
        try:
            if isinstance(command, Unreadable):
                raise command.error
            self._policy.permit(command, player)
            if isinstance(command, Open):
                player = await self._open(command, weight)
            elif command.type == "own":
                await self._say(type="own", id=command.id, moment=self._policy.own_work())
                return
            elif player is None:
                raise RefusedError("type", "open a run first")
            elif isinstance(command, Ask):
                reply = await self._compute(player, partial(_answer, command, player))
                await self._say(type="snapshot", id=command.id, **reply)
            else:
                is_edit = isinstance(command, EditRun)
                with self._memory.editing(weight) if is_edit else nullcontext():
                    await self._compute(player, partial(player.carry_out, command))
        except (RefusedError, NoRoomError, UnavailableError) as error:
            # With no run to go on with, the client is sent away, and a page comes back by itself.
            if isinstance(error, NoRoomError) and not self._player:
                raise
            await self._say(type="error", id=command.id, detail=str(error))
            return
        self._player = player
        if not isinstance(command, Ask):
            self._changed = self._unreported = True
        self._next_frame = perf_counter() + PATIENCE if player.goal else 0
        if command.id is not None:
            self._under_way = command.id
        if not player.goal:
            self._done = self._under_way
        elif self._policy.allows_training(player):
            await self._train(player)

    async def _open(self, command: Open, weight: int) -> Player:
        with self._memory.opening(weight) as meter:
            work = partial(Player, command, self._limits.metered(meter), self._tables)
            player = await self._scheduler.aside(self._account, work)
            self._policy.permit_run(player)
        return player

    async def _send_borrowed(self, feed: Feed) -> bool:
        seen = self._borrowed[1] if self._borrowed[0] is feed else 0
        hidden = self._player and not self._player.view.visible
        if seen == feed.version or hidden or self._unacknowledged >= MOST_UNACKNOWLEDGED:
            return False
        self._borrowed = feed, feed.version
        self._unacknowledged += 1
        await self._socket.send(feed.frame_after(seen))
        return True

    async def _send_frame(self) -> bool:
        player, began = self._player, perf_counter()
        if self._policy.feed:
            return await self._send_borrowed(self._policy.feed)
        if player and self._borrowed[0]:
            self._borrowed, self._changed, self._next_frame = (None, 0), True, 0
            await self._compute(player, player.forget_what_was_sent)
        if not (player and self._changed and player.view.visible):
            return False
        if self._unacknowledged >= MOST_UNACKNOWLEDGED:
            return False
        if player.is_fast and began < self._next_frame and self._next_work < inf:
            return False
        frame = await self._compute(player, partial(player.frame, self._done))
        # However costly a frame is, two thirds of the time is left for training.
        self._next_frame = began + max(FRAME_INTERVAL, 3 * (perf_counter() - began))
        self._changed = False
        self._unacknowledged += 1
        await self._socket.send(frame)
        return True

    async def _say(self, **message: Any) -> None:
        await self._socket.send(to_json(message).decode())
