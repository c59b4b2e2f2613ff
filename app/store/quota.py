"""Counts the bytes that are stored."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, Table, delete, func, select, update

from app.store.errors import QuotaError
from app.store.owners import is_student, of_students, require_owner
from app.store.schema import items, jobs, usage

# A row and its indexes, so that many tiny items count for something.
ROW_BYTES = 512
# A student may fill one of this many equal shares of the quota.
SHARES = 32


def size_of(*blobs: bytes | None) -> int:
    return ROW_BYTES + sum(len(blob) for blob in blobs if blob)


@dataclass(frozen=True)
class Quota:
    most_bytes: int

    def charge(self, connection: Connection, size: int, owner: str | None = None) -> None:
        """A negative size gives bytes back, and is never refused."""
        connection.execute(update(usage).values(bytes=usage.c.bytes + size))
        if size <= 0:
            return
        if connection.execute(select(usage.c.bytes)).scalar_one() > self.most_bytes:
            raise QuotaError(
                f"storage: {size:,} more bytes would pass this server's quota of "
                f"{self.most_bytes:,}; delete something, or ask its operator to run "
                "`backprop-lab prune` or raise BACKPROP_LAB_MAX_STORED_BYTES"
            )
        if owner:
            require_owner(connection, owner)
            if is_student(owner):
                self._require_share(connection, size, owner)
                # Joining again under a new name gives a new share.
                self._require_share(connection, size, None)

    def discard(self, connection: Connection, table: Table, *which: ColumnElement[bool]) -> None:
        """Deletes those items or jobs, and gives their bytes back."""
        size = connection.scalar(select(func.sum(table.c.size)).where(*which)) or 0
        connection.execute(delete(table).where(*which))
        self.charge(connection, -int(size))

    def _require_share(self, connection: Connection, size: int, owner: str | None) -> None:
        """One student's, or with no `owner`, that of all students together."""
        totals = (
            select(func.sum(t.c.size)).where(t.c.owner == owner if owner else of_students(t))
            for t in (items, jobs)
        )
        whose, shares = ("a student's", SHARES) if owner else ("the students'", 2)
        used, share = sum(connection.scalar(t) or 0 for t in totals), self.most_bytes // shares
        if used + size > share:
            raise QuotaError(
                f"storage: {size:,} more bytes would pass {whose} quota of {share:,}; "
                "delete something first"
            )
