"""The tables. A change here needs a file in migrations/versions, and REVISION set to its name.

Times are seconds since 1970, by the database's clock.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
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

REVISION = "0003"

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


def _class() -> Column[Any]:
    key = ForeignKey("classes.id", ondelete="CASCADE")
    return Column("class_id", String(16), key, nullable=False, index=True)


def _student() -> Column[Any]:
    key = ForeignKey("students.id", ondelete="CASCADE")
    return Column("student", String(16), key, primary_key=True)


# At most one row.
teacher = Table("teacher", metadata, Column("key_hash", String(64), primary_key=True))

classes = Table(
    "classes",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("name", Text, nullable=False),
    Column("key_hash", String(64), nullable=False, index=True),
    Column("code", String(16), nullable=False, index=True, unique=True),
    Column("locked", Boolean, nullable=False),
    # Goes up at every change that students' screens must hear of.
    Column("version", Integer, nullable=False),
    # The upload that its set-up needs.
    Column("uses", String(16), ForeignKey("items.id"), index=True),
    Column("control", Text, nullable=False),
)

students = Table(
    "students",
    metadata,
    Column("id", String(16), primary_key=True),
    _class(),
    Column("name", Text, nullable=False),
    Column("token_hash", String(64), nullable=False, index=True, unique=True),
    Column("seed", BigInteger, nullable=False),
    Column("help", Boolean, nullable=False),
    Column("removed", Boolean, nullable=False),
    Column("wrong_running", Integer, nullable=False),
    Column("claim_hash", String(64), index=True),
    Column("claim_ends", Double),
    # The last question to the room that they answered, and their answer.
    Column("question", String(16)),
    Column("prediction", Double),
)

# The id is a student's, or the class's for its teacher's own lab.
screens = Table(
    "screens",
    metadata,
    Column("id", String(16), primary_key=True),
    _class(),
    Column("seen", Double, nullable=False),
    Column("watched_until", Double),
    Column("summary", Text),
    # Goes up whenever `moment` changes.
    Column("version", Integer, nullable=False),
    # Only while someone is looking at the screen.
    Column("moment", LargeBinary),
    # The number of the last set-up that its student took up.
    Column("setup", Integer),
)

kept_runs = Table(
    "kept_runs",
    metadata,
    _student(),
    Column("id", String(16), primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("tag", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("updated", Double, nullable=False),
    Column("uses", String(16), ForeignKey("items.id"), index=True),
    Column("summary", Text, nullable=False),
    Column("moment", LargeBinary, nullable=False),
)

bookmarks = Table(
    "bookmarks",
    metadata,
    _student(),
    Column("lesson", Text, primary_key=True),
    Column("progress", Text, nullable=False),
)

assignments = Table(
    "assignments",
    metadata,
    Column("id", String(16), primary_key=True),
    _class(),
    Column("title", Text, nullable=False),
    # What its answers are filed under: a lesson's are kept whether or not it is assigned.
    Column("topic", Text, nullable=False),
    Column("total", Integer, nullable=False),
    Column("created", Double, nullable=False),
    Column("task", Text, nullable=False),
)

# A row for each question and not for each attempt, so that answering cannot fill the disk.
answers = Table(
    "answers",
    metadata,
    _student(),
    Column("topic", Text, primary_key=True),
    Column("part", Integer, primary_key=True, autoincrement=False),
    Column("attempts", Integer, nullable=False),
    Column("correct", Boolean, nullable=False),
    Column("gave_up", Boolean, nullable=False),
    Column("answer", Text),
)

mistakes = Table(
    "mistakes",
    metadata,
    _student(),
    Column("topic", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("times", Integer, nullable=False),
)
