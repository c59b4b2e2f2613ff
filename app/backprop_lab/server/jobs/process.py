"""A worker process: spawned at a low priority, and gone with its parent."""

import gc
import multiprocessing
import os
import pickle
import signal
import socket
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from io import BufferedRWPair
from multiprocessing.context import SpawnProcess
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")

PIPE_BROKE = OSError, EOFError, pickle.UnpicklingError


class DiedError(Exception):
    """The process ended before it answered."""


def use_one_blas_thread() -> None:
    """More threads gain nothing on small matrices, and would change the last bits of large ones."""
    import numpy  # noqa: F401  (loads the library that is to be limited)

    threadpool_limits(1, "blas")


def _as_worker(niceness: int, work: Callable[..., None], *arguments: Any) -> None:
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
    work(*arguments)


def spawn(work: Callable[..., None], *arguments: Any, niceness: int = 19) -> SpawnProcess:
    process = SpawnProcess(target=_as_worker, args=(niceness, work, *arguments), daemon=True)
    process.start()
    return process


def _send(value: Any, pipe: BufferedRWPair) -> None:
    # Pickled straight into the pipe, a long reply is never copied.
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _outcome(work: Callable[[], Any]) -> tuple[Any, Exception | None]:
    try:
        return work(), None
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        # The traceback would hold on to every array of the work.
        return None, error.with_traceback(None)


def _answer_calls(connection: socket.socket) -> None:
    with suppress(*PIPE_BROKE), connection.makefile("rwb") as pipe:
        while True:
            _send(_outcome(pickle.load(pipe)), pipe)


class Process:
    """Calls functions, one at a time. Unlike an executor's, it can be killed by itself."""

    def __init__(self, niceness: int) -> None:
        self._connection, theirs = socket.socketpair()
        with theirs:
            self._process = spawn(_answer_calls, theirs, niceness=niceness)

    def call(self, work: Callable[[], T]) -> T:
        """Blocks. `work` and its result must pickle."""
        result: T
        try:
            with self._connection.makefile("rwb") as pipe:
                _send(work, pipe)
                result, error = pickle.load(pipe)
        except PIPE_BROKE:
            self.close()
            raise DiedError from None
        if error:
            raise error
        return result

    def kill(self) -> None:
        """From any thread. A call that is under way then raises DiedError."""
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._connection.close()
