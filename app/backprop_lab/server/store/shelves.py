"""Each student's own runs, which count against their share of the quota."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from backprop_lab.server.store.database import Database
from backprop_lab.server.store.deleting import delete_rows
from backprop_lab.server.store.errors import NotFoundError, QuotaError
from backprop_lab.server.store.items import require_dataset
from backprop_lab.server.store.owners import student_owner
from backprop_lab.server.store.quota import Quota, size_of
from backprop_lab.server.store.schema import kept_runs, students
from backprop_lab.server.store.students import enrolled

MOST_RUNS = 100
# A playing run grows a little at each save. Charged in blocks, few saves have to count anything.
BLOCK_BYTES = 4096


class Kept(NamedTuple):
    """What is written each time that a run is saved."""

    moment: bytes
    summary: str
    tag: str = ""
    uses: str | None = None
    """The upload that it trains on."""


def _one(student: str, id: str) -> ColumnElement[bool]:
    return (kept_runs.c.student == student) & (kept_runs.c.id == id)


def has_run(connection: Connection, student: str, id: str) -> bool:
    return connection.scalar(select(kept_runs.c.id).where(_one(student, id))) is not None


def latest_moment(connection: Connection, student: str) -> bytes | None:
    newest = select(kept_runs.c.id).filter_by(student=student).order_by(kept_runs.c.updated.desc())
    # The ids are sorted alone, so that the other runs' moments are never read.
    id = connection.scalar(newest.limit(1))
    found: bytes | None = connection.scalar(select(kept_runs.c.moment).where(_one(student, id)))
    return found


@dataclass(frozen=True)
class Shelves:
    database: Database
    quota: Quota

    def cards(self, class_id: str, student: str) -> tuple[list[dict[str, Any]], int]:
        """Each run without its moment, and how many more bytes the student may store."""
        names = "id", "name", "tag", "summary", "size", "updated"
        query = select(*(kept_runs.c[name] for name in names)).filter_by(student=student)
        with self.database.reading() as connection:
            cards = [dict(zip(names, row, strict=True)) for row in connection.execute(query)]
            return cards, self.quota.room(connection, student_owner(class_id, student))

    def moment(self, student: str, id: str) -> bytes:
        query = select(kept_runs.c.moment).where(_one(student, id))
        return bytes(self.database.row(query, NotFoundError.of("run")).moment)

    def put(self, class_id: str, student: str, id: str, run: Kept) -> None:
        # A power cut may cost the last save, but a room that saves together never waits on a disk.
        with self.database.writing(durable=False) as connection:
            self.write(connection, class_id, student, id, run)

    def write(
        self, connection: Connection, class_id: str, student: str, id: str, run: Kept
    ) -> None:
        """Keeps the run's name. If it is refused, nothing has been changed."""
        size = -(-size_of(run.moment, run.summary.encode()) // BLOCK_BYTES) * BLOCK_BYTES
        before = connection.scalar(select(kept_runs.c.size).where(_one(student, id)))
        owner = student_owner(class_id, student)
        if run.uses:
            require_dataset(connection, run.uses)
        if before is None:
            self._require_place(connection, class_id, student)
        if size != before:
            self.quota.charge(connection, size - (before or 0), owner)
        statement = (
            insert(kept_runs).values(student=student, id=id, owner=owner, name="")
            if before is None
            else update(kept_runs).where(_one(student, id))
        )
        connection.execute(statement.values(size=size, updated=self.database.now, **run._asdict()))

    def rename(self, student: str, id: str, name: str) -> None:
        statement = update(kept_runs).where(_one(student, id)).values(name=name)
        with self.database.writing() as connection:
            if not connection.execute(statement).rowcount:
                raise NotFoundError.of("run")

    def delete(self, student: str, id: str) -> None:
        def piece(connection: Connection, most: int) -> bool:
            return self.quota.discard_some(connection, kept_runs, most, _one(student, id))

        delete_rows(self.database, piece)

    def _require_place(self, connection: Connection, class_id: str, student: str) -> None:
        if not connection.scalar(
            select(students.c.id).filter_by(id=student).where(enrolled(class_id))
        ):
            raise NotFoundError.of("student")
        count = select(func.count()).where(kept_runs.c.student == student)
        if connection.execute(count).scalar_one() >= MOST_RUNS:
            raise QuotaError(f"storage: a student can keep {MOST_RUNS} runs; delete one first")
