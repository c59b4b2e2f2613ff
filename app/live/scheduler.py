"""Gives each live run a turn in order, one for each pass of the event loop.

Sockets are read between any two turns, so a command never waits behind a whole round.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

ROUND_SECONDS = 0.018
SHORTEST_SLICE, LONGEST_SLICE = 0.0003, 0.003
HEAVY_SLICE = 0.008


class Scheduler:
    def __init__(self) -> None:
        self._waiting: dict[Callable[[], None], None] = {}
        self._threads = ThreadPoolExecutor(2, "heavy-run")

    @property
    def slice_seconds(self) -> float:
        return min(LONGEST_SLICE, max(SHORTEST_SLICE, ROUND_SECONDS / (1 + len(self._waiting))))

    def ask_for_turn(self, grant: Callable[[], None]) -> None:
        """Calls `grant` once everyone who asked earlier has had theirs."""
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._deal)
        self._waiting[grant] = None

    async def aside(self, work: Callable[[], T]) -> T:
        """Runs heavy work in a thread. Large NumPy calls release the GIL, so the loop goes on."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _deal(self) -> None:
        grant = next(iter(self._waiting))
        del self._waiting[grant]
        grant()
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._deal)
