"""What each student's lab is showing, and the polling that keeps a process up to date."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, bindparam, insert, select, update

from app.store.database import Database
from app.store.schema import classes, screens, students

WATCH_SECONDS = 5


@dataclass(frozen=True)
class Report:
    """None leaves that part as it was."""

    class_id: str
    summary: str | None = None
    moment: bytes | None = None


@dataclass(frozen=True)
class Changes:
    classes: dict[str, tuple[Row[Any], list[Row[Any]]] | None]
    """The row and the students of each class that changed; None if it was deleted."""
    moments: dict[str, tuple[int, bytes]]
    watched: set[str]


@dataclass(frozen=True)
class Screens:
    """A screen's id is its student's, or its class's for the teacher's own lab."""

    database: Database

    def moment(self, id: str) -> bytes | None:
        with self.database.reading() as connection:
            found: bytes | None = connection.scalar(
                select(screens.c.moment).where(screens.c.id == id)
            )
        return found

    def poll(self, rooms: Mapping[str, int], feeds: Mapping[str, int]) -> Changes:
        """What is newer than those versions of classes and of screens."""
        changes = Changes({}, {}, set())
        with self.database.reading() as connection:
            query = select(classes.c.id, classes.c.version).where(classes.c.id.in_(rooms))
            versions = {row.id: row.version for row in connection.execute(query)}
            for id in (id for id, known in rooms.items() if versions.get(id) != known):
                row = connection.execute(select(classes).where(classes.c.id == id)).first()
                roster = connection.execute(select(students).where(students.c.class_id == id)).all()
                changes.classes[id] = (row, list(roster)) if row else None
            for id, known in feeds.items():
                newer = (screens.c.id == id) & (screens.c.version > known)
                if found := connection.execute(
                    select(screens.c.version, screens.c.moment).where(newer)
                ).first():
                    changes.moments[id] = found.version, found.moment
            live = screens.c.class_id.in_(rooms) & (screens.c.watched_until > self.database.now)
            changes.watched.update(connection.scalars(select(screens.c.id).where(live)))
        return changes

    def write(self, reports: Mapping[str, Report], watching: Collection[str]) -> None:
        """One transaction, which also marks those screens as seen and these as watched."""
        now = self.database.now
        with self.database.writing(durable=False) as connection:
            known = set(connection.scalars(select(screens.c.id).where(screens.c.id.in_(reports))))
            for id in reports.keys() - known:
                class_id = reports[id].class_id
                if connection.scalar(select(classes.c.id).where(classes.c.id == class_id)):
                    connection.execute(
                        insert(screens).values(id=id, class_id=class_id, seen=now, version=0)
                    )
            connection.execute(update(screens).where(screens.c.id.in_(reports)).values(seen=now))
            one = update(screens).where(screens.c.id == bindparam("screen"))
            if summaries := [
                {"screen": i, "summary": r.summary} for i, r in reports.items() if r.summary
            ]:
                connection.execute(one, summaries)
            if moments := [
                {"screen": i, "moment": r.moment} for i, r in reports.items() if r.moment
            ]:
                connection.execute(one.values(version=screens.c.version + 1), moments)
            if watching:
                watched = update(screens).where(screens.c.id.in_(watching))
                connection.execute(watched.values(watched_until=now + WATCH_SECONDS))
