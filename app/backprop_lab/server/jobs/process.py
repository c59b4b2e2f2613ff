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


def _answer_calls(connection: socket.socket, niceness: int) -> None:
    become_worker(niceness)
    with suppress(*PIPE_BROKE), connection.makefile("rwb") as pipe:
        while True:
            _send(_outcome(pickle.load(pipe)), pipe)


class Process:
    """Calls functions, one at a time. Unlike an executor's, it can be killed by itself."""

    def __init__(self, niceness: int) -> None:
        self._connection, theirs = socket.socketpair()
        self._process = multiprocessing.get_context("spawn").Process(
            target=_answer_calls, args=(theirs, niceness), daemon=True
        )
        with theirs:
            self._process.start()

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
