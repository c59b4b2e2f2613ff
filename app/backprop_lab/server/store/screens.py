"""What each student's lab is showing, and the polling that keeps a process up to date."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Row, bindparam, insert, select, update

from backprop_lab.base.errors import RefusedError
from backprop_lab.server.store.database import Database
from backprop_lab.server.store.errors import NotFoundError, QuotaError
from backprop_lab.server.store.schema import classes, screens, students
from backprop_lab.server.store.shelves import Kept, Shelves, has_run, latest_moment

WATCH_SECONDS = 5
SOCKET_RUN = "socket"
"""The id of the run that the server keeps for a client which does not keep its own."""


@dataclass(frozen=True)
class Report:
    """None leaves that part as it was."""

    class_id: str
    summary: str | None = None
    moment: bytes | None = None
    """For those who are looking at the screen."""
    run: Kept | None = None
    """For a client that does not keep its own."""
    last_of: tuple[str, Kept] | None = None
    """One of the student's own runs, by its id, as it was when they were taken out of the class."""
    setup: int | None = None

    def then(self, later: "Report") -> "Report":
        return replace(self, **{name: new for name, new in vars(later).items() if new is not None})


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
    shelves: Shelves

    def saved(self, id: str) -> tuple[bytes | None, int]:
        """That student's latest run, and the number of the last set-up that they took up."""
        with self.database.reading() as connection:
            setup = connection.scalar(select(screens.c.setup).where(screens.c.id == id))
            return latest_moment(connection, id), setup or 0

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
                found = connection.execute(select(screens.c.version, screens.c.moment).where(newer))
                for version, shown in found.all():
                    # Until their lab answers, and if it is closed, their latest run stands in.
                    if moment := shown or latest_moment(connection, id):
                        changes.moments[id] = version, moment
            live = screens.c.class_id.in_(rooms) & (screens.c.watched_until > self.database.now)
            changes.watched.update(connection.scalars(select(screens.c.id).where(live)))
        return changes

    def write(self, reports: Mapping[str, Report], watching: Collection[str]) -> None:
        """One transaction, which also marks those screens as seen and these as watched."""
        now = self.database.now
        with self.database.writing(durable=False) as connection:
            known = set(connection.scalars(select(screens.c.id).where(screens.c.id.in_(reports))))
            for id in reports.keys() - known:
                # The class may have been deleted, or the student erased, since the report was made.
                table = classes if id == reports[id].class_id else students
                if connection.scalar(select(table.c.id).where(table.c.id == id)):
                    row = {"id": id, "class_id": reports[id].class_id, "version": 0}
                    connection.execute(insert(screens).values(seen=now, **row))
            connection.execute(update(screens).where(screens.c.id.in_(reports)).values(seen=now))
            one = update(screens).where(screens.c.id == bindparam("screen"))
            shown = one.values(version=screens.c.version + 1)
            for part, statement in ("summary", one), ("setup", one), ("moment", shown):
                values = ((id, getattr(report, part)) for id, report in reports.items())
                if rows := [{"screen": id, part: value} for id, value in values if value]:
                    connection.execute(statement, rows)
            for id, report in reports.items():
                with suppress(QuotaError, NotFoundError, RefusedError):
                    if report.run:
                        self.shelves.write(connection, report.class_id, id, SOCKET_RUN, report.run)
                    if report.last_of and has_run(connection, id, report.last_of[0]):
                        self.shelves.write(connection, report.class_id, id, *report.last_of)
            if watching:
                watched = update(screens).where(screens.c.id.in_(watching))
                connection.execute(watched.values(watched_until=now + WATCH_SECONDS))
            # A student's screen is outside the quota, so it goes once nobody is looking.
            unwatched = screens.c.moment.is_not(None) & (screens.c.watched_until < now)
            connection.execute(update(screens).where(unwatched).values(moment=None))
