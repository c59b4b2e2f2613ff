"""The queue. A job is leased for one turn, and only the lease's holder can save its work."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, case, select, update

from backprop_lab.server.store.jobs import Contents, Jobs, Standing
from backprop_lab.server.store.keys import new_id
from backprop_lab.server.store.owners import GUEST
from backprop_lab.server.store.schema import jobs

LEASE_SECONDS = 3.0
SHORT_SECONDS = 1.0
MOST_DEATHS = 2


class Lease(NamedTuple):
    kind: str
    job: str
    version: int
    seconds: float
    """The time that the job had used before this turn."""
    id: str


@dataclass(frozen=True)
class Leases:
    jobs: Jobs

    def _next(self) -> Select[Any]:
        """Jobs that have had little time go first, and a guest's last. Equals take turns."""
        abandoned = (jobs.c.status == "running") & (
            jobs.c.lease.is_(None) | (jobs.c.lease_ends < self.jobs.database.now)
        )
        return (
            select(jobs.c.kind, jobs.c.id, jobs.c.version, jobs.c.seconds)
            .where((jobs.c.status == "queued") | abandoned)
            .order_by(case((jobs.c.seconds < SHORT_SECONDS, 0), else_=1))
            .order_by(case((jobs.c.owner == GUEST, 1), else_=0), jobs.c.updated)
            .limit(1)
        )

    def short_job_waits(self) -> bool:
        return any(row.seconds < SHORT_SECONDS for row in self.jobs.database.rows(self._next()))

    def take(self) -> Lease | None:
        database, query = self.jobs.database, self._next()
        # Looking first keeps an idle server from writing.
        if not database.rows(query):
            return None
        with database.writing(durable=False) as connection:
            if not (row := connection.execute(query).first()):
                return None
            lease = Lease(row.kind, row.id, row.version, row.seconds, new_id())
            ends = database.now + LEASE_SECONDS
            self.jobs.change(connection, row.id, status="running", lease=lease.id, lease_ends=ends)
        return lease

    def renew(self, leases: Collection[Lease]) -> set[str]:
        """The ids of those that still hold. The others' jobs were cancelled, deleted or taken."""
        database = self.jobs.database
        held = (
            jobs.c.id.in_([lease.job for lease in leases]),
            jobs.c.lease.in_([lease.id for lease in leases]),
        )
        statement = update(jobs).where(*held).values(lease_ends=database.now + LEASE_SECONDS)
        with database.writing(durable=False) as connection:
            connection.execute(statement)
            return set(connection.scalars(select(jobs.c.lease).where(*held)))

    def save(self, lease: Lease, standing: Standing, contents: Contents, seconds: float) -> bool:
        """Ends a turn of that many seconds. False if the lease was lost and nothing was saved."""
        with self.jobs.database.writing(durable=standing.finished) as connection:
            if row := self._held(connection, lease):
                self.jobs.replace_contents(connection, row, contents)
                used = row.seconds + seconds
                self.jobs.change(connection, row.id, lease=None, seconds=used, **standing._asdict())
        return row is not None

    def release(self, lease: Lease) -> None:
        self._end(lease)

    def fail(self, lease: Lease, error: str) -> None:
        self._end(lease, status="failed", error=error)

    def record_death(self, lease: Lease) -> None:
        fatal, error = jobs.c.deaths + 1 >= MOST_DEATHS, "its worker process died twice"
        status = case((fatal, "failed"), else_="running")
        self._end(lease, deaths=jobs.c.deaths + 1, status=status, error=case((fatal, error)))

    def _end(self, lease: Lease, **values: Any) -> None:
        with self.jobs.database.writing() as connection:
            if self._held(connection, lease):
                self.jobs.change(connection, lease.job, lease=None, **values)

    def _held(self, connection: Connection, lease: Lease) -> Row[Any] | None:
        query = select(jobs).where(jobs.c.id == lease.job, jobs.c.lease == lease.id)
        return connection.execute(query).first()
