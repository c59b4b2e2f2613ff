"""The tables. A change here needs a file in migrations/versions, and REVISION set to its name.

Times are seconds since 1970, by the database's clock.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

REVISION = "0001"

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def _owned() -> list[Column[Any]]:
    return [
        Column("id", String(16), primary_key=True),
        Column("kind", String(16), nullable=False),
        Column("token_hash", String(64), nullable=False),
        Column("owner", Text, index=True),
        Column("size", BigInteger, nullable=False),
        Column("updated", Double, nullable=False),
    ]


def _job() -> Column[Any]:
    return Column("job", String(16), ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)


# One row: the sum of every `size`.
usage = Table(
    "usage",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("bytes", BigInteger, nullable=False),
)

items = Table(
    "items",
    metadata,
    *_owned(),
    Column("uses", String(16), ForeignKey("items.id"), index=True),
    # Last, so that SQLite need not read it to reach another column.
    Column("payload", LargeBinary, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    *_owned(),
    Column("status", String(16), nullable=False, index=True),
    Column("error", Text),
    Column("progress", Double, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("deaths", Integer, nullable=False),
    # Goes up whenever the job's contents change.
    Column("version", Integer, nullable=False),
    Column("lease", String(16)),
    Column("lease_ends", Double),
)

# Apart from `jobs`, because SQLite rewrites a whole row to renew a lease.
job_contents = Table(
    "job_contents",
    metadata,
    _job(),
    Column("report", LargeBinary, nullable=False),
    Column("request", LargeBinary, nullable=False),
    Column("state", LargeBinary),
)

job_uses = Table(
    "job_uses",
    metadata,
    _job(),
    Column("dataset", String(16), ForeignKey("items.id"), primary_key=True, index=True),
)
