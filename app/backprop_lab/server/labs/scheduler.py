"""Gives each live run a turn in order, one for each pass of the event loop.

Sockets are read between any two turns, so a command never waits behind a whole round.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from backprop_lab.server.accounts.account import Account
from backprop_lab.server.accounts.line import Line, Places

T = TypeVar("T")

ROUND_SECONDS = 0.018
SHORTEST_SLICE, LONGEST_SLICE = 0.0003, 0.003
THREADS = 2


class Scheduler:
    def __init__(self) -> None:
        self._waiting = Line[Callable[[], None]]()
        self._threads, self._places = ThreadPoolExecutor(THREADS, "heavy-run"), Places(THREADS)

    @property
    def slice_seconds(self) -> float:
        return min(LONGEST_SLICE, max(SHORTEST_SLICE, ROUND_SECONDS / (1 + self._waiting.length)))

    def ask_for_turn(self, account: Account, grant: Callable[[], None]) -> None:
        """Calls `grant` when its turn comes."""
        if not self._waiting.length:
            asyncio.get_running_loop().call_soon(self._deal)
        self._waiting.join(account, grant)

    async def turn(self, account: Account) -> None:
        granted = asyncio.Event()
        self.ask_for_turn(account, granted.set)
        await granted.wait()

    async def aside(self, account: Account, work: Callable[[], T]) -> T:
        """Runs heavy work in a thread. Large NumPy calls release the GIL, so the loop goes on."""
        async with self._places.one_for(account):
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _deal(self) -> None:
        self._waiting.next()()
        if self._waiting.length:
            asyncio.get_running_loop().call_soon(self._deal)
