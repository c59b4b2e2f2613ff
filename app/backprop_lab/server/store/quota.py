"""Counts the bytes that are stored."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, Table, delete, func, select, update

from backprop_lab.server.accounts.ledger import KEYLESS_SHARE
from backprop_lab.server.store.deleting import first_rows
from backprop_lab.server.store.errors import QuotaError
from backprop_lab.server.store.owners import GUEST, is_student, of_students, require_owner
from backprop_lab.server.store.schema import items, jobs, kept_runs, usage

# A row and its indexes, so that many tiny items count for something.
ROW_BYTES = 512
# A student may fill one of this many equal shares of the quota.
SHARES = 32


def size_of(*blobs: bytes | None) -> int:
    return ROW_BYTES + sum(len(blob) for blob in blobs if blob)


def _used(connection: Connection, owner: str | None) -> int:
    """By one student, or with no `owner`, by all students together."""
    totals = (
        select(func.sum(t.c.size)).where(t.c.owner == owner if owner else of_students(t))
        for t in (items, jobs, kept_runs)
    )
    return sum(int(connection.scalar(total) or 0) for total in totals)


@dataclass(frozen=True)
class Quota:
    most_bytes: int

    def charge(self, connection: Connection, size: int, owner: str | None = None) -> None:
        """A negative size gives bytes back, and is never refused. A refusal changes nothing."""
        if size > 0:
            self._require_room(connection, size, owner)
        connection.execute(update(usage).values(bytes=usage.c.bytes + size))

    def room(self, connection: Connection, owner: str) -> int:
        """What is left of that student's share."""
        return self.most_bytes // SHARES - _used(connection, owner)

    def discard(self, connection: Connection, table: Table, *which: ColumnElement[bool]) -> int:
        """Deletes those rows, gives their bytes back, and says how many there were."""
        size = connection.scalar(select(func.sum(table.c.size)).where(*which)) or 0
        count = connection.execute(delete(table).where(*which)).rowcount
        self.charge(connection, -int(size))
        return count

    def discard_some(
        self, connection: Connection, table: Table, most: int, *which: ColumnElement[bool]
    ) -> bool:
        """Discards the first `most` of those rows, and says whether it ran out of them."""
        return self.discard(connection, table, first_rows(table, most, *which)) < most

    def _require_room(self, connection: Connection, size: int, owner: str | None) -> None:
        is_guest = owner == GUEST
        most = int(KEYLESS_SHARE * self.most_bytes) if is_guest else self.most_bytes
        if connection.execute(select(usage.c.bytes)).scalar_one() + size > most:
            raise QuotaError(
                f"storage: {size:,} more bytes would pass this server's quota of "
                f"{most:,}{' for those without a key' if is_guest else ''}; delete something, or "
                "ask its operator to run `backprop-lab prune` or raise "
                "BACKPROP_LAB_MAX_STORED_BYTES"
            )
        if owner and not is_guest:
            require_owner(connection, owner)
        # Joining again under a new name gives a new share, so all students have a limit too.
        shares = [("a student's", owner, SHARES), ("the students'", None, 2)]
        for whose, who, count in shares if is_student(owner) else []:
            if _used(connection, who) + size > (share := self.most_bytes // count):
                raise QuotaError(
                    f"storage: {size:,} more bytes would pass {whose} quota of {share:,}; "
                    "delete something first"
                )
