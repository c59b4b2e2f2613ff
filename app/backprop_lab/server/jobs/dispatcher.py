"""A thread that leases jobs, hands them to this server's workers and keeps the leases alive.

The workers cannot renew their own leases: at the lowest priority they may wait long for a core.
"""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from threading import Event, Thread
from time import perf_counter

from backprop_lab.server.jobs.runner import Budget
from backprop_lab.server.jobs.worker import Worker
from backprop_lab.server.store.errors import UnavailableError
from backprop_lab.server.store.leases import SHORT_SECONDS
from backprop_lab.server.store.store import Store

POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(
        self, store: Store, budget: Budget, most_workers: int, changed: Callable[[str], None]
    ) -> None:
        """`changed` is called, on this thread, with the id of a job whose turn has ended."""
        self._store, self._budget, self._most, self._changed = store, budget, most_workers, changed
        self._leases = store.leases
        self._workers: list[Worker] = []
        self._renewed = perf_counter()
        self._closing = Event()
        self._bell, self._button = socket.socketpair()
        self._button.setblocking(False)
        self._thread = Thread(target=self._run, name="dispatcher", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        with suppress(BlockingIOError):
            self._button.send(b"!")

    def close(self) -> None:
        self._closing.set()
        self.wake()
        self._thread.join()
        for worker in self._workers:
            worker.kill()
            if worker.lease:
                with suppress(UnavailableError):
                    self._leases.release(worker.lease)
        self._bell.close()
        self._button.close()

    def _run(self) -> None:
        while not self._closing.is_set():
            # If an outcome cannot be stored, the lease runs out and the turn is taken again.
            for chore in self._renew, self._hand_out, self._collect:
                try:
                    chore()
                except UnavailableError as error:
                    log.warning("Jobs are waiting: %s", error.__cause__)
                    self._closing.wait(1)
                except Exception:
                    log.exception("Jobs could not be handed out or collected")
                    self._closing.wait(1)

    def _collect(self) -> None:
        ready = wait([self._bell, *(worker.pipe for worker in self._workers)], POLL_SECONDS)
        if self._bell in ready:
            self._bell.recv(4096)
        for worker in [w for w in self._workers if w.pipe in ready or w.overdue]:
            stuck = worker.pipe not in ready
            lease, worker.lease = worker.lease, None
            if stuck or not worker.answered():
                worker.kill()
                self._workers.remove(worker)
                if lease and stuck:
                    self._leases.fail(lease, self._budget.out_of_time)
                elif lease and not worker.was_asked_to_stop:
                    self._leases.record_death(lease)
            if lease:
                self._changed(lease.job)

    def _renew(self) -> None:
        busy = {worker.lease: worker for worker in self._workers if worker.lease}
        if not busy:
            self._renewed = perf_counter()
        elif perf_counter() - self._renewed >= POLL_SECONDS:
            held, self._renewed = self._leases.renew(busy), perf_counter()
            for lease, worker in busy.items():
                if lease.id not in held:
                    worker.abandon()

    def _hand_out(self) -> None:
        while (idle := [w for w in self._workers if not w.lease]) or len(
            self._workers
        ) < self._most:
            if not (lease := self._leases.take()):
                return
            if not idle:
                idle.append(Worker(self._store, self._budget))
                self._workers += idle
            # The worker that had it last still has it open.
            next((w for w in idle if w.last_job == lease.job), idle[0]).begin(lease)
        long = [w for w in self._workers if w.lease and w.lease.seconds >= SHORT_SECONDS]
        if long and self._leases.short_job_waits():
            for worker in long:
                worker.give_way()
