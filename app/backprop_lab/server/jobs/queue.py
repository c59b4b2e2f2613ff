"""Runs and sweeps, for code on the event loop."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from backprop_lab.server.accounts.weight import weight_of_json
from backprop_lab.server.jobs.dispatcher import POLL_SECONDS, Dispatcher
from backprop_lab.server.jobs.kinds import RUN, Kind
from backprop_lab.server.jobs.runner import Budget
from backprop_lab.server.jobs.stored_jobs import draft, extended
from backprop_lab.server.jobs.workers import Workers
from backprop_lab.server.store.jobs import Standing
from backprop_lab.server.store.keys import Created
from backprop_lab.server.store.store import Store


class Queue:
    def __init__(self, store: Store, budget: Budget, most_workers: int) -> None:
        self._store, self._jobs = store, store.jobs
        self._next_change: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        loop = asyncio.get_running_loop()

        def changed(id: str) -> None:
            loop.call_soon_threadsafe(self._announce, id)

        self._dispatcher = Dispatcher(store, budget, most_workers, changed)

    async def submit(
        self, kind: Kind[Any], body: bytes, owner: str | None, workers: Workers
    ) -> Created:
        # Even a short body can ask for thousands of networks, so a sweep is never read here.
        read = workers.on_body if kind is RUN else workers.on_body_elsewhere
        standing, contents, uses = await read(partial(draft, kind), body)
        add = partial(self._jobs.add, kind.name, standing, contents, uses=uses, owner=owner)
        created = await asyncio.to_thread(add)
        self._dispatcher.wake()
        return created

    async def extend(self, id: str, token: str, body: bytes, workers: Workers) -> None:
        work = partial(extended, self._store, id, token, body)
        longer = await workers.sized(work, weight_of_json(body))
        await asyncio.to_thread(self._jobs.reopen, RUN.name, id, token, *longer)
        self._dispatcher.wake()

    async def cancel(self, kind: Kind[Any], id: str, token: str) -> None:
        await asyncio.to_thread(self._jobs.cancel, kind.name, id, token)
        self._announce(id)

    async def delete(self, kind: Kind[Any], id: str, token: str) -> None:
        await asyncio.to_thread(self._jobs.delete, kind.name, id, token)
        self._announce(id)

    async def standing(self, kind: Kind[Any], id: str) -> Standing:
        return await asyncio.to_thread(self._jobs.standing, kind.name, id)

    async def report(self, kind: Kind[Any], id: str) -> tuple[Standing, bytes]:
        return await asyncio.to_thread(self._jobs.report, kind.name, id)

    async def follow(self, kind: Kind[Any], id: str) -> AsyncGenerator[Standing]:
        """Yields until the job finishes: at once for this server's work, else at the next poll."""
        while True:
            change = self._next_change.setdefault(id, asyncio.Event())
            yield (standing := await self.standing(kind, id))
            if standing.finished:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await change.wait()

    def close(self) -> None:
        self._dispatcher.close()

    def _announce(self, id: str) -> None:
        if change := self._next_change.pop(id, None):
            change.set()
