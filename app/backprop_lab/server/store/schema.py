"""The tables. A change here needs a file in migrations/versions, and REVISION set to its name.

Times are seconds since 1970, by the database's clock.
"""

from typing import Any

import sqlalchemy as sa

REVISION = "0003"

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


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
    return sa.Column(
        "job", sa.String(16), sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True
    )


# One row: the sum of every `size`.
usage = sa.Table(
    "usage",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("bytes", sa.BigInteger, nullable=False),
)

items = sa.Table(
    "items",
    metadata,
    *_owned(),
    sa.Column("uses", sa.String(16), sa.ForeignKey("items.id"), index=True),
    # Last, so that SQLite need not read it to reach another column.
    sa.Column("payload", sa.LargeBinary, nullable=False),
)

jobs = sa.Table(
    "jobs",
    metadata,
    *_owned(),
    sa.Column("status", sa.String(16), nullable=False, index=True),
    sa.Column("error", sa.Text),
    sa.Column("progress", sa.Double, nullable=False),
    sa.Column("seconds", sa.Double, nullable=False),
    sa.Column("deaths", sa.Integer, nullable=False),
    # Goes up whenever the job's contents change.
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("lease", sa.String(16)),
    sa.Column("lease_ends", sa.Double),
)

# Apart from `jobs`, because SQLite rewrites a whole row to renew a lease.
job_contents = sa.Table(
    "job_contents",
    metadata,
    _job(),
    sa.Column("report", sa.LargeBinary, nullable=False),
    sa.Column("request", sa.LargeBinary, nullable=False),
    sa.Column("state", sa.LargeBinary),
)

job_uses = sa.Table(
    "job_uses",
    metadata,
    _job(),
    sa.Column("dataset", sa.String(16), sa.ForeignKey("items.id"), primary_key=True, index=True),
)


def _class() -> sa.Column[Any]:
    key = sa.ForeignKey("classes.id", ondelete="CASCADE")
    return sa.Column("class_id", sa.String(16), key, nullable=False, index=True)


def _student() -> sa.Column[Any]:
    key = sa.ForeignKey("students.id", ondelete="CASCADE")
    return sa.Column("student", sa.String(16), key, primary_key=True)


# At most one row.
teacher = sa.Table("teacher", metadata, sa.Column("key_hash", sa.String(64), primary_key=True))

classes = sa.Table(
    "classes",
    metadata,
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("key_hash", sa.String(64), nullable=False, index=True),
    sa.Column("code", sa.String(16), nullable=False, index=True, unique=True),
    sa.Column("locked", sa.Boolean, nullable=False),
    # Goes up at every change that students' screens must hear of.
    sa.Column("version", sa.Integer, nullable=False),
    # The upload that its set-up needs.
    sa.Column("uses", sa.String(16), sa.ForeignKey("items.id"), index=True),
    sa.Column("control", sa.Text, nullable=False),
)

students = sa.Table(
    "students",
    metadata,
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
    # The last question to the room that they answered, and their answer.
    sa.Column("question", sa.String(16)),
    sa.Column("prediction", sa.Double),
)

# The id is a student's, or the class's for its teacher's own lab.
screens = sa.Table(
    "screens",
    metadata,
    sa.Column("id", sa.String(16), primary_key=True),
    _class(),
    sa.Column("seen", sa.Double, nullable=False),
    sa.Column("watched_until", sa.Double),
    sa.Column("summary", sa.Text),
    # Goes up whenever `moment` changes.
    sa.Column("version", sa.Integer, nullable=False),
    # Only while someone is looking at the screen.
    sa.Column("moment", sa.LargeBinary),
    # The number of the last set-up that its student took up.
    sa.Column("setup", sa.Integer),
)

kept_runs = sa.Table(
    "kept_runs",
    metadata,
    _student(),
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("owner", sa.Text, nullable=False, index=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("tag", sa.Text, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("updated", sa.Double, nullable=False),
    sa.Column("uses", sa.String(16), sa.ForeignKey("items.id"), index=True),
    sa.Column("summary", sa.Text, nullable=False),
    sa.Column("moment", sa.LargeBinary, nullable=False),
)

bookmarks = sa.Table(
    "bookmarks",
    metadata,
    _student(),
    sa.Column("lesson", sa.Text, primary_key=True),
    sa.Column("progress", sa.Text, nullable=False),
)

assignments = sa.Table(
    "assignments",
    metadata,
    sa.Column("id", sa.String(16), primary_key=True),
    _class(),
    sa.Column("title", sa.Text, nullable=False),
    # What its answers are filed under: a lesson's are kept whether or not it is assigned.
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("total", sa.Integer, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("task", sa.Text, nullable=False),
)

# A row for each question and not for each attempt, so that answering cannot fill the disk.
answers = sa.Table(
    "answers",
    metadata,
    _student(),
    sa.Column("topic", sa.Text, primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("correct", sa.Boolean, nullable=False),
    sa.Column("gave_up", sa.Boolean, nullable=False),
    sa.Column("answer", sa.Text),
)

mistakes = sa.Table(
    "mistakes",
    metadata,
    _student(),
    sa.Column("topic", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("times", sa.Integer, nullable=False),
)
