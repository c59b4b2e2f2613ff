"""Keeps a web worker running on each socket.

They are forked, so they start with everything imported: the caller must hold no database
connection and run no thread.
"""

import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from threading import Thread

STOP_SECONDS = 5
RESTART_SECONDS = 1


def supervise(listeners: list[socket.socket], work: Callable[[int], None]) -> None:
    """Runs `work(index)` for each socket. New connections to a dead worker wait for the next."""
    # Only this process keeps the writing end, so the pipe closes however it dies.
    lifeline, held = os.pipe()

    def stop_with_parent() -> None:
        os.read(lifeline, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(STOP_SECONDS)
        os._exit(1)

    def run(index: int) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.close(held)
        for other in listeners[:index] + listeners[index + 1 :]:
            other.close()
        Thread(target=stop_with_parent, daemon=True).start()
        work(index)

    def start(index: int) -> BaseProcess:
        worker = multiprocessing.get_context("fork").Process(target=run, args=(index,))
        worker.start()
        return worker

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    workers: list[BaseProcess] = []
    try:
        with suppress(KeyboardInterrupt):
            workers.extend(map(start, range(len(listeners))))
            while ended := wait([worker.sentinel for worker in workers]):
                for index, worker in enumerate(workers):
                    if worker.sentinel in ended:
                        worker.join()
                        print(f"Replacing a worker (exit code {worker.exitcode}).", file=sys.stderr)
                        workers[index] = start(index)
                # One that cannot start must not be tried without pause.
                time.sleep(RESTART_SECONDS)
    finally:
        os.close(held)
        for worker in workers:
            worker.join()
