"""Where a request's work is done."""

import asyncio
import os
from contextlib import closing

from backprop_lab.data.tables.table import no_tables
from backprop_lab.runs.limits import Limits
from backprop_lab.server.accounts.ledger import Ledger
from backprop_lab.server.jobs.pool import Pool
from backprop_lab.server.jobs.workers import Workers
from tests.support.loop import run_async
from tests.support.work import slowly_give_process_id


def test_quick_work_leaves_the_event_loop_once_it_has_had_its_share():
    async def twice():
        stranger = Ledger(2**30, 2**30, 2**30, 1, 1).stranger("192.0.2.1")
        with closing(Pool(1)) as pool:
            workers = Workers(pool, stranger, Limits(), no_tables, asyncio.Event().wait)
            return [await workers.on_body(slowly_give_process_id, b"") for _ in range(2)]

    first, second = run_async(twice())
    assert first == os.getpid() != second
