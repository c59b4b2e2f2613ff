"""Keeps one process's classes in step with the database, which is all that processes share."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from time import perf_counter

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.live.feed import Feed
from backprop_lab.runs.limits import Limits
from backprop_lab.server.classroom.control import Control
from backprop_lab.server.classroom.policies import ClassPolicy, Room, Screen
from backprop_lab.server.store.errors import StoreError
from backprop_lab.server.store.screens import Changes, Report, Screens

TICK = 0.1
# The ticks between a lab's reports, and between writes. Only a share of labs report in each tick.
TICKS_A_REPORT, TICKS_A_WRITE = 8, 2
# With nothing new, a write only says who is still online.
TICKS_A_HEARTBEAT = 10
PAUSE_AFTER_FAULT = 1

log = logging.getLogger(__name__)


class Hub:
    def __init__(self, screens: Screens, limits: Limits, tables: TableFinder) -> None:
        self._screens, self._limits, self._tables = screens, limits, tables
        self._rooms: dict[str, Room] = {}
        self._drawn: dict[Feed, int] = {}
        self._drawing: dict[Feed, asyncio.Task[None]] = {}
        self._left: dict[str, Report] = {}
        """Reports still to be written, from labs that have closed or from a write that failed."""
        self._loop: asyncio.Task[None] | None = None
        self._polling = asyncio.Lock()

    async def saved(self, id: str) -> tuple[bytes | None, int]:
        """That student's latest run and last set-up, counting a report not yet written."""
        left = self._left.get(id)
        moment, setup = await asyncio.to_thread(self._screens.saved, id)
        if left:
            return left.run.moment if left.run else moment, left.setup or setup
        return moment, setup

    @asynccontextmanager
    async def joined(
        self, class_id: str, make: Callable[[Room], ClassPolicy]
    ) -> AsyncIterator[ClassPolicy]:
        room = self._rooms.setdefault(class_id, Room(class_id))
        policy = make(room)
        room.sockets += 1
        try:
            # The student may have joined, or moved to this device, since the last poll.
            await self._poll()
            room.policies.add(policy)
            policy.refresh()
            if not self._loop or self._loop.done():
                self._loop = asyncio.create_task(self._keep_up())
            yield policy
        finally:
            room.sockets -= 1
            room.policies.discard(policy)
            if policy.screen and policy.pending:
                self._keep_for_later(policy.screen, policy.pending)

    def close(self) -> None:
        if self._loop:
            self._loop.cancel()
        if self._left:
            with suppress(StoreError):
                self._screens.write(self._left, [])

    def _policies(self) -> list[ClassPolicy]:
        return [policy for room in self._rooms.values() for policy in room.policies]

    async def _keep_up(self) -> None:
        writing: asyncio.Task[None] | None = None
        for tick in count():
            began = perf_counter()
            if not self._rooms and not self._left:
                return
            try:
                await self._poll()
            except StoreError as error:
                log.warning("The classes cannot be read: %s", error)
            except Exception:
                # Every class in this process depends on the loop going on.
                log.exception("The classes could not be brought up to date")
                await asyncio.sleep(PAUSE_AFTER_FAULT)
            policies = [policy for policy in self._policies() if policy.is_reporting]
            pending = [policy for policy in policies if policy.pending]
            is_busy = pending or self._left or any(room.feeds for room in self._rooms.values())
            spacing = TICKS_A_WRITE if is_busy else TICKS_A_HEARTBEAT
            is_due = not tick % spacing or any(policy.watched for policy in pending)
            # A slow disk must not hold up the teacher's commands, so writes go on beside polls.
            if is_due and (not writing or writing.done()):
                writing = asyncio.create_task(self._write(policies))
            for place, policy in enumerate(policies):
                if policy.watched or not (tick + place) % TICKS_A_REPORT:
                    policy.wants_report = True
                    policy.wake()
            await asyncio.sleep(TICK - (perf_counter() - began))
            self._rooms = {id: room for id, room in self._rooms.items() if room.sockets}

    async def _write(self, policies: list[ClassPolicy]) -> None:
        reports, self._left = self._left, {}
        for policy in policies:
            if policy.screen:
                earlier = reports.get(policy.screen, Report(policy.room.id))
                reports[policy.screen] = earlier.then(policy.pending or earlier)
                policy.pending = None
        watching = [id for room in self._rooms.values() for id in room.feeds if id != room.id]
        try:
            if reports or watching:
                await asyncio.to_thread(self._screens.write, reports, watching)
        except Exception as error:
            unexpected = not isinstance(error, StoreError)
            log.warning("The students' screens cannot be saved: %s", error, exc_info=unexpected)
            # Whoever has left during the write has newer news, which goes on top of this.
            newer = self._left
            self._left = {id: r for id, r in reports.items() if r.run or r.last_of or r.setup}
            for id, report in newer.items():
                self._keep_for_later(id, report)

    def _keep_for_later(self, screen: str, report: Report) -> None:
        self._left[screen] = self._left.get(screen, report).then(report)

    async def _poll(self) -> None:
        async with self._polling:
            rooms = dict(self._rooms)
            for room in rooms.values():
                shown = {policy.feed for policy in room.policies}
                room.feeds = {id: feed for id, feed in room.feeds.items() if feed in shown}
            feeds = {id: feed for room in rooms.values() for id, feed in room.feeds.items()}
            self._drawn = {feed: self._drawn.get(feed, -1) for feed in feeds.values()}
            free = {
                id: self._drawn[feed] for id, feed in feeds.items() if feed not in self._drawing
            }
            versions = {id: room.version for id, room in rooms.items()}
            changes = await asyncio.to_thread(self._screens.poll, versions, free)
            for room in rooms.values():
                self._update(room, changes)
            for id, (version, moment) in changes.moments.items():
                self._drawn[feeds[id]] = version
                self._drawing[feeds[id]] = asyncio.create_task(self._draw(feeds[id], moment))

    def _update(self, room: Room, changes: Changes) -> None:
        if room.id in changes.classes:
            found = changes.classes[room.id]
            room.roster = {student.id: student for student in found[1]} if found else {}
            if found:
                room.version, room.name = found[0].version, found[0].name
                room.control = Control.model_validate_json(found[0].control)
            for policy in room.policies:
                policy.refresh() if found else policy.end()
        for policy in room.policies:
            policy.watch(policy.screen == room.id or policy.screen in changes.watched)

    async def _draw(self, feed: Feed, moment: bytes) -> None:
        def draw() -> tuple[object, bytes, bytes]:
            screen = Screen.model_validate_json(moment)
            return Feed.draw(screen, screen.playing, self._limits, self._tables)

        try:
            feed.show(*await asyncio.to_thread(draw))
            for policy in self._policies():
                if policy.feed is feed:
                    policy.wake()
        except Exception as error:
            unexpected = not isinstance(error, RefusedError | StoreError)
            log.warning("A lab cannot be shown to its watchers: %s", error, exc_info=unexpected)
        finally:
            del self._drawing[feed]
