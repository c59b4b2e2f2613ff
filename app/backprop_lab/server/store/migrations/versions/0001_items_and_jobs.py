"""Items and jobs."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _owned() -> list[sa.Column[Any]]:
    return [
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("token_hash", sa.String(64), nullable=False),
        sa.Column("owner", sa.Text, index=True),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("updated", sa.Double, nullable=False),
    ]


def _job() -> sa.Column[Any]:
    key = sa.ForeignKey("jobs.id", ondelete="CASCADE")
    return sa.Column("job", sa.String(16), key, primary_key=True)


def upgrade() -> None:
    usage = op.create_table(
        "usage",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("bytes", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(usage, [{"id": 1, "bytes": 0}])
    op.create_table(
        "items",
        *_owned(),
        sa.Column("uses", sa.String(16), sa.ForeignKey("items.id"), index=True),
        sa.Column("payload", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "jobs",
        *_owned(),
        sa.Column("status", sa.String(16), nullable=False, index=True),
        sa.Column("error", sa.Text),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("deaths", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("lease", sa.String(16)),
        sa.Column("lease_ends", sa.Double),
    )
    op.create_table(
        "job_contents",
        _job(),
        sa.Column("report", sa.LargeBinary, nullable=False),
        sa.Column("request", sa.LargeBinary, nullable=False),
        sa.Column("state", sa.LargeBinary),
    )
    op.create_table(
        "job_uses",
        _job(),
        sa.Column(
            "dataset", sa.String(16), sa.ForeignKey("items.id"), primary_key=True, index=True
        ),
    )
