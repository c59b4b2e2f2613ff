"""Uploads and shared links: blobs that never change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Connection, Table, exists, insert, select, update

from backprop_lab.base.errors import RefusedError
from backprop_lab.server.store.database import Database
from backprop_lab.server.store.deleting import delete_rows
from backprop_lab.server.store.errors import ConflictError
from backprop_lab.server.store.keys import Created, digest, named, new_keys, owned_row
from backprop_lab.server.store.owners import former_owner
from backprop_lab.server.store.quota import Quota, size_of
from backprop_lab.server.store.schema import classes, items, job_uses, jobs, kept_runs

Kind = Literal["dataset", "link"]


def require_dataset(connection: Connection, id: str) -> None:
    if not connection.scalar(select(items.c.id).where(named(items, "dataset", id))):
        raise RefusedError("data.upload", "there is no such upload; it may have been deleted")


def in_use() -> ColumnElement[bool]:
    """Whether a link, a job, a class or a student's run needs the item."""
    link = items.alias()
    return (
        exists().where(link.c.uses == items.c.id)
        | exists().where(job_uses.c.dataset == items.c.id)
        | exists().where(classes.c.uses == items.c.id)
        | exists().where(kept_runs.c.uses == items.c.id)
    )


@dataclass(frozen=True)
class Items:
    database: Database
    quota: Quota

    def add(
        self, kind: Kind, payload: bytes, *, uses: str | None = None, owner: str | None = None
    ) -> Created:
        """`uses` is a dataset that must be kept for as long as this item is."""
        created, size = new_keys(), size_of(payload)
        with self.database.writing() as connection:
            if uses is not None:
                require_dataset(connection, uses)
            self.quota.charge(connection, size, owner)
            connection.execute(
                insert(items).values(
                    id=created.id,
                    kind=kind,
                    token_hash=digest(created.token),
                    owner=owner,
                    size=size,
                    updated=self.database.now,
                    uses=uses,
                    payload=payload,
                )
            )
        return created

    def has(self, kind: Kind, id: str) -> bool:
        return bool(self.database.rows(select(items.c.id).where(named(items, kind, id))))

    def get(self, kind: Kind, id: str) -> bytes | None:
        rows = self.database.rows(select(items.c.payload).where(named(items, kind, id)))
        return rows[0].payload if rows else None

    def delete(self, kind: Kind, id: str, token: str) -> None:
        def piece(connection: Connection, most: int) -> bool:
            owned_row(connection, items, kind, id, token)
            if connection.scalar(select(items.c.id).where(items.c.id == id, in_use())):
                raise ConflictError(
                    "id: a link, run, sweep or class uses this dataset; delete that first"
                )
            self.quota.discard(connection, items, items.c.id == id)
            return True

        delete_rows(self.database, piece)


def discard_owned(
    connection: Connection,
    quota: Quota,
    most: int,
    is_theirs: Callable[[Table], ColumnElement[bool]],
) -> bool:
    """A `Piece` of all that some people stored, except a table that someone else still uses."""
    links = items.c.kind == "link"
    for table, *only in (kept_runs,), (jobs,), (items, links), (items, ~in_use()):
        if not quota.discard_some(connection, table, most, is_theirs(table), *only):
            return False
    connection.execute(update(items).where(is_theirs(items)).values(owner=former_owner(items)))
    return True
