"""Inside a worker process: takes a leased job from one saved state to the next."""

import logging
import sys
from contextlib import suppress
from ctypes import c_bool
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from time import perf_counter
from typing import Any

from backprop_lab.base.errors import RefusedError
from backprop_lab.runs.limits import Limits
from backprop_lab.server.jobs.kinds import KINDS, Opened
from backprop_lab.server.jobs.stored_jobs import open_job
from backprop_lab.server.store.errors import NotFoundError, QuotaError, UnavailableError
from backprop_lab.server.store.leases import Lease
from backprop_lab.server.store.store import Store

SLICE_SECONDS = 0.1
SHORTEST_TURN, LONGEST_TURN = 0.5, 15
# A turn is longer if that keeps its overhead to a tenth of it, and saving alone to a fortieth.
WORK_PER_OVERHEAD, WORK_PER_SAVE = 10, 40

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Budget:
    """What one job may use."""

    seconds: float
    bytes: int
    limits: Limits

    @property
    def out_of_time(self) -> str:
        return f"it reached this server's limit of {self.seconds:,g} seconds for one job"


class JobRunner:
    def __init__(self, store: Store, budget: Budget, give_way: c_bool) -> None:
        self._store, self._budget, self._give_way = store, budget, give_way
        self._leases = store.leases
        # The last job, by id and version, and how long it took to save.
        self._kept: dict[tuple[str, int], tuple[Opened[Any], float]] = {}

    def take(self, lease: Lease) -> None:
        try:
            self._work(lease)
        except NotFoundError:
            return
        except UnavailableError:
            raise
        except (RefusedError, QuotaError) as error:
            self._leases.fail(lease, str(error))
        except MemoryError:
            most = self._budget.bytes
            self._leases.fail(lease, f"it needs more than this server's {most:,} bytes of memory")
        except Exception:
            log.exception("A %s failed", lease.kind)
            self._leases.fail(lease, "the server met an error, which is in its log")

    def _work(self, lease: Lease) -> None:
        start, left = perf_counter(), self._budget.seconds - lease.seconds
        opened, saving = self._kept.get((lease.job, lease.version), (None, 0))
        self._kept = {}
        opened = opened or open_job(self._store, KINDS[lease.kind], lease.job, self._budget.limits)
        overhead = perf_counter() - start + saving
        wanted = max(SHORTEST_TURN, WORK_PER_OVERHEAD * overhead, WORK_PER_SAVE * saving)
        turn = min(wanted, LONGEST_TURN, left)
        while True:
            opened.experiment.work(min(max(SLICE_SECONDS, overhead), turn))
            if opened.experiment.finished or self._give_way.value or perf_counter() - start >= turn:
                break

        stopped = perf_counter()
        contents, standing = opened.contents(), opened.standing("running")
        seconds = perf_counter() - start
        if seconds >= left and not standing.finished:
            standing = standing._replace(status="failed", error=self._budget.out_of_time)
        if self._leases.save(lease, standing, contents, seconds) and not standing.finished:
            self._kept = {(lease.job, lease.version + 1): (opened, perf_counter() - stopped)}


def _limit_memory(more_bytes: int) -> None:
    """Beyond what the libraries have reserved. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        pages = int(Path("/proc/self/statm").read_text().split()[0])
        most = pages * resource.getpagesize() + more_bytes
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or most < soft:
            resource.setrlimit(resource.RLIMIT_AS, (most, hard))


def run_jobs(pipe: Connection, store: Store, budget: Budget, give_way: c_bool) -> None:
    _limit_memory(budget.bytes)
    runner = JobRunner(store, budget, give_way)
    with suppress(EOFError, ConnectionError):
        while True:
            # The lease then runs out, and the turn is taken again.
            with suppress(UnavailableError):
                runner.take(pipe.recv())
            pipe.send(None)
