"""Worker processes: spawned on first use, at a low priority, and gone with their parent."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from typing import TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")

MOST_WAITING = 512
# Someone is waiting for this work. At the lowest priority, a full class would starve it.
NICENESS = 5


class BusyError(Exception):
    """The work cannot be done now, but may be in a moment."""


def use_one_blas_thread() -> None:
    """More threads gain nothing on small matrices, and would change the last bits of large ones."""
    import numpy  # noqa: F401  (loads the library that is to be limited)

    threadpool_limits(1, "blas")


def become_worker(niceness: int = 19) -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    # Imports and tables make many objects and little garbage.
    gc.set_threshold(50_000)
    use_one_blas_thread()
    if hasattr(os, "nice"):
        os.nice(niceness)


class _Workers:
    """Started on first use, and afresh once one of them has died."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._executor: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[[], T]) -> T:
        executor = self._executor = self._executor or ProcessPoolExecutor(
            self._count, multiprocessing.get_context("spawn"), partial(become_worker, NICENESS)
        )
        try:
            return await asyncio.get_running_loop().run_in_executor(executor, work)
        except BrokenProcessPool:
            if self._executor is executor:
                self._executor = None
            raise

    def close(self) -> None:
        if self._executor:
            # Without the wait, a server that is told to stop warns of leaked semaphores.
            self._executor.shutdown(cancel_futures=True)


class Pool:
    def __init__(self, workers: int) -> None:
        self._workers, self._spare = _Workers(workers), _Workers(1)
        self._spare_turn = asyncio.Lock()
        self._waiting = 0

    async def run(self, work: Callable[[], T]) -> T:
        """`work` and its result must pickle. It may be done twice, so it must store nothing."""
        if self._waiting >= MOST_WAITING:
            raise BusyError("the server has too much waiting; try again in a moment")
        self._waiting += 1
        try:
            with suppress(BrokenProcessPool):
                return await self._workers.run(work)
            # A death fails all that was waiting. Tried alone, only its cause can fail again.
            async with self._spare_turn:
                return await self._spare.run(work)
        except BrokenProcessPool:
            raise BusyError("a worker process was stopped; try again") from None
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._workers.close()
        self._spare.close()
