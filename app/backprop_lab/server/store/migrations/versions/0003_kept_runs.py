"""Students' own runs and bookmarks, and the topic of each mistake."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ROW_BYTES = 512


def _student() -> sa.Column[Any]:
    key = sa.ForeignKey("students.id", ondelete="CASCADE")
    return sa.Column("student", sa.String(16), key, primary_key=True)


def _move_screens(kept_runs: sa.Table) -> None:
    """The one run that each student had becomes the first of their own."""
    run = op.get_bind().execute
    saved = sa.text(
        "SELECT screens.id, screens.class_id, seen, summary FROM screens "
        "JOIN students ON students.id = screens.id WHERE moment IS NOT NULL"
    )
    for row in run(saved).all():
        which = {"id": row.id}
        stored = run(sa.text("SELECT moment FROM screens WHERE id = :id"), which).scalar_one()
        screen = json.loads(bytes(stored))
        snapshot, view = screen["open"]["snapshot"], screen["open"]["view"]
        view |= {"options": view.pop("page"), "focus": None}
        moment = json.dumps({"version": 1, "snapshot": snapshot, "view": view}).encode()
        data = snapshot["spec"]["data"]
        table = run(sa.text("SELECT id FROM items WHERE id = :id"), {"id": data.get("upload", "")})
        kept = {
            "student": row.id,
            "id": "first",
            "owner": f"{row.class_id}/{row.id}",
            "name": "",
            "tag": f"{data['builtin']} {data['seed']}" if "builtin" in data else "",
            "size": ROW_BYTES + len(moment),
            "updated": row.seen,
            "uses": table.scalar(),
            "summary": row.summary or "null",
            "moment": moment,
        }
        run(kept_runs.insert(), kept)
        run(sa.text("UPDATE usage SET bytes = bytes + :size"), {"size": kept["size"]})
        taken = which | {"setup": screen["setup"]}
        run(sa.text("UPDATE screens SET setup = :setup WHERE id = :id"), taken)
    op.execute("UPDATE screens SET moment = NULL")


def _give_mistakes_a_topic() -> None:
    """Which assignment the old ones came from is not known."""
    old = op.get_bind().execute(sa.text("SELECT student, name, times FROM mistakes")).all()
    op.drop_table("mistakes")
    mistakes = op.create_table(
        "mistakes",
        _student(),
        sa.Column("topic", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("times", sa.Integer, nullable=False),
    )
    op.bulk_insert(mistakes, [row._asdict() | {"topic": ""} for row in old])


def upgrade() -> None:
    kept_runs = op.create_table(
        "kept_runs",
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
    op.create_table(
        "bookmarks",
        _student(),
        sa.Column("lesson", sa.Text, primary_key=True),
        sa.Column("progress", sa.Text, nullable=False),
    )
    op.add_column("screens", sa.Column("setup", sa.Integer))
    _move_screens(kept_runs)
    _give_mistakes_a_topic()
