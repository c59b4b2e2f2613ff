"""The students of each class, and how a browser comes to be one of them."""

import secrets
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from backprop_lab.server.store.classes import announce
from backprop_lab.server.store.database import Database
from backprop_lab.server.store.deleting import delete_rows
from backprop_lab.server.store.errors import ConflictError, ForbiddenError, NotFoundError
from backprop_lab.server.store.items import discard_owned
from backprop_lab.server.store.jobs import cancel_owned
from backprop_lab.server.store.keys import digest, has_id, new_code, new_keys, new_token, tidy_code
from backprop_lab.server.store.names import appearance
from backprop_lab.server.store.owners import student_owner
from backprop_lab.server.store.quota import Quota
from backprop_lab.server.store.schema import classes, screens, students

MOST_STUDENTS = 500
CLAIM_LENGTH = 8
CLAIM_SECONDS = 900
ONLINE_SECONDS = 5


class Student(NamedTuple):
    id: str
    class_id: str
    name: str
    seed: int
    help: bool


class Presence(NamedTuple):
    id: str
    name: str
    help: bool
    wrong_running: int
    online: bool | None
    summary: str | None


_COLUMNS = [students.c[name] for name in Student._fields]


def enrolled(class_id: str) -> ColumnElement[bool]:
    return (students.c.class_id == class_id) & ~students.c.removed


def change_student(connection: Connection, class_id: str, id: str, **values: Any) -> None:
    statement = update(students).where(enrolled(class_id), has_id(students, id)).values(**values)
    if not connection.execute(statement).rowcount:
        raise NotFoundError.of("student")


def _require_free_name(connection: Connection, class_id: str, id: str, name: str) -> None:
    others = select(students.c.name).where(enrolled(class_id), ~has_id(students, id))
    if appearance(name) in map(appearance, connection.scalars(others)):
        raise ConflictError(
            "name: someone in this class has that name; add an initial, or if it is you, "
            "ask the teacher to reconnect you"
        )


def _require_place(connection: Connection, class_id: str) -> None:
    size = connection.execute(select(func.count()).where(enrolled(class_id))).scalar_one()
    if size >= MOST_STUDENTS:
        raise ConflictError(f"code: this class is full, with {MOST_STUDENTS} students")


@dataclass(frozen=True)
class Students:
    database: Database
    quota: Quota

    def join(self, code: str, name: str) -> tuple[Student, str]:
        """The new student and their token."""
        id, token = new_keys()
        query = select(classes.c.id, classes.c.locked).where(classes.c.code == tidy_code(code))
        with self.database.writing() as connection:
            if not (found := connection.execute(query).first()):
                raise NotFoundError("code: no class has that code; check it with your teacher")
            if found.locked:
                raise ForbiddenError("code: this class is locked; ask your teacher to unlock it")
            _require_place(connection, found.id)
            _require_free_name(connection, found.id, id, name)
            student = Student(id, found.id, name, secrets.randbits(31), help=False)
            statement = insert(students).values(removed=False, wrong_running=0)
            connection.execute(statement, student._asdict() | {"token_hash": digest(token)})
            announce(connection, found.id)
        return student, token

    def holding(self, token: str) -> Student | None:
        query = select(*_COLUMNS).where(students.c.token_hash == digest(token), ~students.c.removed)
        return next((Student(*row) for row in self.database.rows(query)), None)

    def of_class(self, class_id: str) -> list[Student]:
        rows = self.database.rows(select(*_COLUMNS).where(enrolled(class_id)))
        return [Student(*row) for row in rows]

    def present(self, class_id: str) -> list[Presence]:
        own = students.c.id, students.c.name, students.c.help, students.c.wrong_running
        query = (
            select(*own, screens.c.seen > self.database.now - ONLINE_SECONDS, screens.c.summary)
            .outerjoin(screens, screens.c.id == students.c.id)
            .where(enrolled(class_id))
        )
        return [Presence(*row) for row in self.database.rows(query)]

    def change(self, class_id: str, id: str, **values: Any) -> None:
        with self.database.writing() as connection:
            if "name" in values:
                _require_free_name(connection, class_id, id, values["name"])
            # `removed` is already false, and keeps the statement valid when nothing is given.
            change_student(connection, class_id, id, **values, removed=False)
            announce(connection, class_id)

    def leave(self, student: Student) -> None:
        """No browser is theirs any more, so each server closes their sockets."""
        statement = update(students).filter_by(id=student.id)
        with self.database.writing() as connection:
            connection.execute(statement.values(token_hash=digest(new_token())))
            announce(connection, student.class_id)

    def remove(self, class_id: str, id: str) -> None:
        """Their work and marks are kept, out of sight, until they are restored or erased."""
        with self.database.writing() as connection:
            change_student(connection, class_id, id, removed=True, claim_hash=None)
            cancel_owned(connection, student_owner(class_id, id))
            announce(connection, class_id)

    def removed(self, class_id: str) -> list[Student]:
        query = select(*_COLUMNS).filter_by(class_id=class_id, removed=True)
        return [Student(*row) for row in self.database.rows(query)]

    def restore(self, class_id: str, id: str, name: str | None) -> None:
        """Under `name`, if someone has taken their own since."""
        theirs = (students.c.class_id == class_id) & has_id(students, id) & students.c.removed
        with self.database.writing() as connection:
            if (old := connection.scalar(select(students.c.name).where(theirs))) is None:
                raise NotFoundError.of("removed student")
            _require_place(connection, class_id)
            _require_free_name(connection, class_id, id, name or old)
            connection.execute(
                update(students).where(theirs).values(removed=False, name=name or old)
            )
            announce(connection, class_id)

    def erase(self, class_id: str, id: str) -> None:
        """With their marks and all that they stored, for good."""
        theirs = (students.c.class_id == class_id) & has_id(students, id)
        owner = student_owner(class_id, id)

        def piece(connection: Connection, most: int) -> bool:
            if not connection.scalar(select(students.c.id).where(theirs)):
                raise NotFoundError.of("student")
            if not discard_owned(connection, self.quota, most, lambda t: t.c.owner == owner):
                return False
            connection.execute(delete(screens).where(screens.c.id == id))
            connection.execute(delete(students).where(theirs))
            announce(connection, class_id)
            return True

        delete_rows(self.database, piece, has_names=True)

    def offer_claim(self, class_id: str, id: str) -> str:
        code, ends = new_code(CLAIM_LENGTH), self.database.now + CLAIM_SECONDS
        with self.database.writing() as connection:
            change_student(connection, class_id, id, claim_hash=digest(code), claim_ends=ends)
        return code

    def claim(self, code: str) -> tuple[Student, str]:
        """The student and a new token, which takes the place of the old device's."""
        token = new_token()
        query = select(*_COLUMNS).where(
            students.c.claim_hash == digest(tidy_code(code)),
            students.c.claim_ends > self.database.now,
        )
        with self.database.writing() as connection:
            if not (row := connection.execute(query).first()):
                raise NotFoundError("code: it is wrong, used or too old; ask for another")
            values = {"token_hash": digest(token), "claim_hash": None}
            change_student(connection, row.class_id, row.id, **values)
            announce(connection, row.class_id)
        return Student(*row), token
