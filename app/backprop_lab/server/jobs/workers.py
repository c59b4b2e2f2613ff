"""Finds the place for a request's work: the event loop, the short lane or a long one.

What a request costs is known only once it has been read. So it is tried under tight limits, which
refuse it before anything large is allocated, and then under wider ones.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import TypeVar

from backprop_lab.base.errors import OverLimitError
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.runs.limits import Limits
from backprop_lab.server.accounts.account import Account
from backprop_lab.server.accounts.weight import weight_of_json
from backprop_lab.server.jobs.pool import Lane, Pool

T = TypeVar("T")

QUICK_BODY = 6_000
# Most work within these limits takes less than this.
QUICK_SECONDS = 0.003
QUICK = Limits(
    max_hidden_layers=4,
    max_parameters=150,
    max_examples=2_000,
    max_work=200_000,
    max_batch_values=2_000,
)
# About a tenth of a second.
SHORT = Limits(
    max_hidden_layers=8,
    max_parameters=1_000,
    max_examples=5_000,
    max_work=2_000_000,
    max_batch_values=3_000,
    max_reply_values=200_000,
    max_table_values=100_000,
    max_upload_bytes=200_000,
)
SHORT_WEIGHT = 8 * 2**20
# Enough for the digit networks. Work that needs more says how much, and is started again.
USUAL_MEMORY = 64 * 2**20


class AbandonedError(Exception):
    """The client has gone, so its work was stopped."""


class NeedsMemoryError(Exception):
    """Raised in a worker, with the bytes that the work turns out to need."""


def _no_slow_tables(upload: str) -> None:
    raise OverLimitError("data.upload", "reading a table would hold up the event loop")


def _require_within(granted: int, needed: int) -> None:
    if needed > granted:
        raise NeedsMemoryError(needed)


def _with_body(
    work: Callable[[bytes, Limits, TableFinder], T],
    body: bytes,
    tables: TableFinder,
    limits: Limits,
) -> T:
    return work(body, limits, tables)


@dataclass(frozen=True)
class Workers:
    """The pool, as one request uses it. Work and results must pickle, and it must store nothing."""

    pool: Pool
    account: Account
    limits: Limits
    tables: TableFinder
    until_gone: Callable[[], Awaitable[object]]
    """Returns when the client has hung up."""

    def to_the_end(self) -> "Workers":
        """For work that counts even if nobody waits for it, such as marking a student's answer."""
        return replace(self, until_gone=asyncio.Event().wait)

    async def on_body(self, work: Callable[[bytes, Limits, TableFinder], T], body: bytes) -> T:
        """The smallest are done here, because a trip to a worker costs more than they do."""
        if len(body) <= QUICK_BODY and not self.account.debt:
            began = perf_counter()
            try:
                with suppress(OverLimitError):
                    return work(body, self.limits.within(QUICK), _no_slow_tables)
            finally:
                self.account.spend(max(0, perf_counter() - began - QUICK_SECONDS))
        return await self.on_body_elsewhere(work, body)

    async def on_body_elsewhere(
        self, work: Callable[[bytes, Limits, TableFinder], T], body: bytes
    ) -> T:
        return await self.sized(partial(_with_body, work, body, self.tables), weight_of_json(body))

    async def sized(self, work: Callable[[Limits], T], weight: int = 0) -> T:
        """`weight` is the memory that it takes to read what was sent."""
        if weight <= SHORT_WEIGHT:
            limits = self.limits.within(SHORT).metered(partial(_require_within, USUAL_MEMORY))
            with suppress(OverLimitError, NeedsMemoryError):
                return await self.short(partial(work, limits))
        return await self.long(work, weight)

    async def short(self, work: Callable[[], T]) -> T:
        """For work that is known to be short and small, such as a lesson's step."""
        return await self._run(self.pool.short, work, memory=0)

    async def long(self, work: Callable[[Limits], T], weight: int = 0) -> T:
        memory = USUAL_MEMORY
        while True:
            limits = self.limits.metered(partial(_require_within, memory))
            try:
                lane = self.pool.long(self.account)
                return await self._run(lane, partial(work, limits), weight + memory)
            except NeedsMemoryError as error:
                (memory,) = error.args

    async def _run(self, lane: Lane, work: Callable[[], T], memory: int) -> T:
        working = asyncio.create_task(lane.run(work, self.account, memory))
        gone = asyncio.ensure_future(self.until_gone())
        try:
            await asyncio.wait([working, gone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            gone.cancel()
            is_abandoned = working.cancel()
        if is_abandoned:
            gone.result()  # If watching the client failed, that is the error to give.
            raise AbandonedError
        return working.result()
