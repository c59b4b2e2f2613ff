"""A worker process, as its server sees it."""

import multiprocessing
import signal
from contextlib import suppress
from ctypes import c_bool
from math import inf
from time import perf_counter

from backprop_lab.server.jobs.process import spawn
from backprop_lab.server.jobs.runner import Budget, run_jobs
from backprop_lab.server.store.leases import Lease
from backprop_lab.server.store.store import Store

GRACE_SECONDS = 30


class Worker:
    def __init__(self, store: Store, budget: Budget) -> None:
        self._budget, self._give_way = budget, multiprocessing.RawValue(c_bool)
        self.pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = spawn(run_jobs, theirs, store, budget, self._give_way)
        self.lease: Lease | None = None
        self.last_job = ""
        self._deadline = inf

    @property
    def overdue(self) -> bool:
        return self.lease is not None and perf_counter() > self._deadline

    @property
    def was_asked_to_stop(self) -> bool:
        """As by a service manager, which signals every process. That is not the job's doing."""
        return self._process.exitcode == -signal.SIGTERM

    def begin(self, lease: Lease) -> None:
        self.lease, self.last_job, self._give_way.value = lease, lease.job, False
        self._deadline = perf_counter() + self._budget.seconds - lease.seconds + GRACE_SECONDS
        # If it has just died, `answered` will say so.
        with suppress(OSError):
            self.pipe.send(lease)

    def answered(self) -> bool:
        """For when the pipe is ready: whether that is the end of a turn, or of the process."""
        try:
            self.pipe.recv()
        except (EOFError, OSError):
            return False
        return True

    def give_way(self) -> None:
        self._give_way.value = True

    def abandon(self) -> None:
        self.give_way()
        self._deadline = min(self._deadline, perf_counter() + GRACE_SECONDS)

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()
