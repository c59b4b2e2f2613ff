"""The worker processes that answer requests, in lanes so that short work never waits for long."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import partial
from typing import TypeVar

from backprop_lab.server.accounts.account import Account
from backprop_lab.server.accounts.line import Places
from backprop_lab.server.jobs.process import DiedError, Process

T = TypeVar("T")

# Someone is waiting for this work. At the lowest priority, a full class would starve it.
NICENESS, KEYLESS_NICENESS = 5, 10
# Starting a new process takes about this long, so abandoned work first has this long to finish.
GRACE_SECONDS = 0.5


class BusyError(Exception):
    """The work cannot be done now, but may be in a moment."""


class Lane:
    """Its processes are started when they are first needed."""

    def __init__(self, width: int, niceness: int) -> None:
        self._places, self._new = Places(width), partial(Process, niceness)
        self._threads = ThreadPoolExecutor(width, "lane")
        self._idle: list[Process] = []

    async def run(self, work: Callable[[], T], account: Account, memory: int = 0) -> T:
        """`work` may be done twice, so it must store nothing. Cancelling this stops it.

        Long work has `memory` charged while a process has it. If there is no room for that now,
        it is refused at once, and not after its wait.
        """
        account.require_room("bytes", memory)
        async with account.long_work if memory else nullcontext(), self._places.one_for(account):
            # Even work that needs none must not add to the replies of one who is overdrawn.
            account.require_room("bytes", 0)
            with account.charge("bytes", memory):
                # A process may have died while it was idle, which is not this work's doing.
                with suppress(DiedError):
                    return await self._call(self._idle.pop() if self._idle else self._new(), work)
                with suppress(DiedError):
                    return await self._call(self._new(), work)
        raise BusyError("a worker process was stopped; try again")

    def close(self) -> None:
        for process in self._idle:
            process.close()
        self._threads.shutdown(wait=False)

    async def _call(self, process: Process, work: Callable[[], T]) -> T:
        call = asyncio.get_running_loop().run_in_executor(self._threads, process.call, work)
        try:
            await asyncio.wait([call])
        except asyncio.CancelledError:
            await asyncio.wait([call], timeout=GRACE_SECONDS)
            raise
        finally:
            if not call.done():
                process.kill()
                call.cancel()
            elif not isinstance(call.exception(), DiedError):
                self._idle.append(process)
        return call.result()


class Pool:
    def __init__(self, width: int) -> None:
        self.short = Lane(width, NICENESS)
        self._long = {True: Lane(width, NICENESS), False: Lane(width, KEYLESS_NICENESS)}

    def long(self, account: Account) -> Lane:
        """A class's long work does not wait for that of a visitor who has no key."""
        return self._long[account.has_key]

    def close(self) -> None:
        for lane in self.short, *self._long.values():
            lane.close()
