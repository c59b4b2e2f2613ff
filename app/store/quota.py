"""Counts the bytes that are stored."""

from dataclasses import dataclass

from sqlalchemy import Connection, update

from app.store.errors import QuotaError
from app.store.schema import usage

# A row and its indexes, so that many tiny items count for something.
ROW_BYTES = 512


def size_of(*blobs: bytes | None) -> int:
    return ROW_BYTES + sum(len(blob) for blob in blobs if blob)


@dataclass(frozen=True)
class Quota:
    most_bytes: int

    def charge(self, connection: Connection, size: int) -> None:
        """A negative size gives bytes back, and is never refused."""
        change = update(usage).values(bytes=usage.c.bytes + size).returning(usage.c.bytes)
        if connection.execute(change).scalar_one() > self.most_bytes and size > 0:
            raise QuotaError(
                f"storage: {size:,} more bytes would pass this server's quota of "
                f"{self.most_bytes:,}; delete something, or ask its operator to run "
                "`backprop-lab prune` or raise BACKPROP_LAB_MAX_STORED_BYTES"
            )
