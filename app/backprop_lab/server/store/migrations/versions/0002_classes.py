"""Classes."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _class() -> sa.Column[Any]:
    key = sa.ForeignKey("classes.id", ondelete="CASCADE")
    return sa.Column("class_id", sa.String(16), key, nullable=False, index=True)


def _student() -> sa.Column[Any]:
    key = sa.ForeignKey("students.id", ondelete="CASCADE")
    return sa.Column("student", sa.String(16), key, primary_key=True)


def upgrade() -> None:
    op.create_table("teacher", sa.Column("key_hash", sa.String(64), primary_key=True))
    op.create_table(
        "classes",
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("key_hash", sa.String(64), nullable=False, index=True),
        sa.Column("code", sa.String(16), nullable=False, index=True, unique=True),
        sa.Column("locked", sa.Boolean, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("uses", sa.String(16), sa.ForeignKey("items.id"), index=True),
        sa.Column("control", sa.Text, nullable=False),
    )
    op.create_table(
        "students",
        sa.Column("id", sa.String(16), primary_key=True),
        _class(),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("token_hash", sa.String(64), nullable=False, index=True, unique=True),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("help", sa.Boolean, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False),
        sa.Column("wrong_running", sa.Integer, nullable=False),
        sa.Column("claim_hash", sa.String(64), index=True),
        sa.Column("claim_ends", sa.Double),
        sa.Column("question", sa.String(16)),
        sa.Column("prediction", sa.Double),
    )
    op.create_table(
        "screens",
        sa.Column("id", sa.String(16), primary_key=True),
        _class(),
        sa.Column("seen", sa.Double, nullable=False),
        sa.Column("watched_until", sa.Double),
        sa.Column("summary", sa.Text),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("moment", sa.LargeBinary),
    )
    op.create_table(
        "assignments",
        sa.Column("id", sa.String(16), primary_key=True),
        _class(),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("task", sa.Text, nullable=False),
    )
    op.create_table(
        "answers",
        _student(),
        sa.Column("topic", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("correct", sa.Boolean, nullable=False),
        sa.Column("gave_up", sa.Boolean, nullable=False),
        sa.Column("answer", sa.Text),
    )
    op.create_table(
        "mistakes",
        _student(),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("times", sa.Integer, nullable=False),
    )
