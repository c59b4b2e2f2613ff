"""Runs and sweeps, as those who ask for them see them. leases.py has the workers' side."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, func, insert, select, update

from backprop_lab.server.accounts.ledger import KEYLESS_SHARE
from backprop_lab.server.store.database import Database
from backprop_lab.server.store.deleting import delete_rows
from backprop_lab.server.store.errors import ConflictError, NotFoundError, QueueFullError
from backprop_lab.server.store.items import require_dataset
from backprop_lab.server.store.keys import Created, digest, named, new_keys, owned_row
from backprop_lab.server.store.owners import GUEST, is_student
from backprop_lab.server.store.quota import Quota, size_of
from backprop_lab.server.store.schema import job_contents, job_uses, jobs

Status = Literal["queued", "running", "done", "diverged", "cancelled", "failed"]
UNFINISHED = ("queued", "running")
MOST_UNFINISHED_EACH = 3
FIRST_JOBS_SHARE, FURTHER_JOBS_SHARE = 0.9, 0.5


class Standing(NamedTuple):
    status: Status
    progress: float
    error: str | None = None

    @property
    def finished(self) -> bool:
        return self.status not in UNFINISHED


class Contents(NamedTuple):
    request: bytes
    state: bytes | None
    """None until some work has been saved."""
    report: bytes


class Saved(NamedTuple):
    request: bytes
    state: bytes | None
    version: int


_STANDING = jobs.c.status, jobs.c.progress, jobs.c.error
_FRESH = {"seconds": 0, "deaths": 0}


def _share_of_queue(owner: str | None, unfinished: int) -> float:
    """How full the queue may be when that owner adds to it.

    One student can join under many names. Their further jobs still leave room for each classmate's
    first, and those leave room for the teacher's.
    """
    if is_student(owner):
        return FURTHER_JOBS_SHARE if unfinished else FIRST_JOBS_SHARE
    return KEYLESS_SHARE if owner == GUEST else 1


def cancel_owned(connection: Connection, owner: str) -> None:
    theirs = jobs.c.owner == owner, jobs.c.status.in_(UNFINISHED)
    connection.execute(update(jobs).where(*theirs).values(status="cancelled", lease=None))


@dataclass(frozen=True)
class Jobs:
    database: Database
    quota: Quota
    most_unfinished: int

    def add(
        self,
        kind: str,
        standing: Standing,
        contents: Contents,
        *,
        uses: Collection[str] = (),
        owner: str | None = None,
    ) -> Created:
        created, size = new_keys(), size_of(*contents)
        row = {"id": created.id, "kind": kind, "token_hash": digest(created.token), "owner": owner}
        with self.database.writing() as connection:
            self._require_room(connection, standing, owner)
            self.quota.charge(connection, size, owner)
            connection.execute(
                insert(jobs).values(size=size, version=0, updated=self.database.now),
                row | standing._asdict() | _FRESH,
            )
            connection.execute(insert(job_contents), {"job": created.id, **contents._asdict()})
            for dataset in uses:
                require_dataset(connection, dataset)
                connection.execute(insert(job_uses), {"job": created.id, "dataset": dataset})
        return created

    def standing(self, kind: str, id: str) -> Standing:
        return Standing(*self._read(kind, id, *_STANDING))

    def report(self, kind: str, id: str) -> tuple[Standing, bytes]:
        *standing, report = self._read(kind, id, *_STANDING, job_contents.c.report)
        return Standing(*standing), report

    def saved(self, kind: str, id: str) -> Saved:
        columns = job_contents.c.request, job_contents.c.state, jobs.c.version
        return Saved(*self._read(kind, id, *columns))

    def check_token(self, kind: str, id: str, token: str) -> None:
        with self.database.reading() as connection:
            owned_row(connection, jobs, kind, id, token)

    def cancel(self, kind: str, id: str, token: str) -> None:
        """What was last saved is kept. A job that has finished stays as it is."""
        with self.database.writing() as connection:
            if owned_row(connection, jobs, kind, id, token).status in UNFINISHED:
                self.change(connection, id, status="cancelled", lease=None)

    def reopen(
        self, kind: str, id: str, token: str, version: int, standing: Standing, contents: Contents
    ) -> None:
        """Gives a finished job new contents, which were worked out from those of `version`."""
        with self.database.writing() as connection:
            row = owned_row(connection, jobs, kind, id, token)
            if row.status in UNFINISHED or row.version != version:
                raise ConflictError(f"id: this {kind} has not finished; wait for it or cancel it")
            self._require_room(connection, standing, row.owner)
            self.replace_contents(connection, row, contents)
            self.change(connection, id, **standing._asdict(), **_FRESH)

    def delete(self, kind: str, id: str, token: str) -> None:
        def piece(connection: Connection, most: int) -> bool:
            owned_row(connection, jobs, kind, id, token)
            self.quota.discard(connection, jobs, jobs.c.id == id)
            return True

        delete_rows(self.database, piece)

    def change(self, connection: Connection, id: str, **values: Any) -> None:
        statement = update(jobs).where(jobs.c.id == id)
        connection.execute(statement.values(updated=self.database.now, **values))

    def replace_contents(self, connection: Connection, row: Row[Any], contents: Contents) -> None:
        size = size_of(*contents)
        self.quota.charge(connection, size - row.size, row.owner)
        statement = update(job_contents).where(job_contents.c.job == row.id)
        connection.execute(statement, contents._asdict())
        self.change(connection, row.id, size=size, version=row.version + 1)

    def _read(self, kind: str, id: str, *columns: Any) -> tuple[Any, ...]:
        query = select(*columns).select_from(jobs.join(job_contents)).where(named(jobs, kind, id))
        return tuple(self.database.row(query, NotFoundError.of(kind)))

    def _require_room(self, connection: Connection, standing: Standing, owner: str | None) -> None:
        if standing.finished:
            return
        count = select(func.count()).where(jobs.c.status.in_(UNFINISHED))
        own = connection.execute(count.where(jobs.c.owner == owner)).scalar_one()
        if is_student(owner) and own >= MOST_UNFINISHED_EACH:
            raise QueueFullError(
                f"you already have {MOST_UNFINISHED_EACH} unfinished runs and sweeps; "
                "wait for one or cancel it"
            )
        unfinished = connection.execute(count).scalar_one()
        if unfinished >= _share_of_queue(owner, own) * self.most_unfinished:
            raise QueueFullError(
                f"this server already has {unfinished:,} unfinished runs and sweeps; "
                "try again in a moment"
            )
