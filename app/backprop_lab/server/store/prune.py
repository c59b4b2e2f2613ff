"""Clears what is old, when the operator asks."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection, exists, func, select

from backprop_lab.server.store.deleting import delete_rows
from backprop_lab.server.store.jobs import UNFINISHED
from backprop_lab.server.store.schema import classes, items, job_uses, jobs, kept_runs
from backprop_lab.server.store.store import Store

DAY = 86_400


class Pruned(NamedTuple):
    kinds: Counter[str]
    size: int


def prune(store: Store, days: float, dry_run: bool = False) -> Pruned:
    """Keeps unfinished jobs, and datasets that anything kept still uses."""
    kinds, size = Counter[str](), 0
    with store.database.reading() as connection:
        before = connection.execute(select(store.database.now)).scalar_one() - days * DAY
        old_job = (jobs.c.updated <= before) & jobs.c.status.not_in(UNFINISHED)
        link = items.alias()
        old_item = (
            (items.c.updated <= before)
            & ~exists().where(classes.c.uses == items.c.id)
            & ~exists().where(kept_runs.c.uses == items.c.id)
            & ~exists().where(link.c.uses == items.c.id, link.c.updated > before)
            & ~exists().where(
                job_uses.c.dataset == items.c.id, job_uses.c.job == jobs.c.id, ~old_job
            )
        )
        for table, old in (jobs, old_job), (items, old_item):
            totals = select(table.c.kind, func.count(), func.sum(table.c.size)).where(old)
            for kind, count, total in connection.execute(totals.group_by(table.c.kind)):
                kinds[kind], size = count, size + int(total)

    def piece(connection: Connection, most: int) -> bool:
        # What uses a dataset goes before it does.
        order = (jobs, old_job), (items, old_item & (items.c.kind == "link")), (items, old_item)
        return all(store.quota.discard_some(connection, table, most, old) for table, old in order)

    if not dry_run:
        delete_rows(store.database, piece)
    return Pruned(kinds, size)
