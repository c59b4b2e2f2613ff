"""Whose a stored thing is: a class's id for its teacher, or that and a student's id."""

from sqlalchemy import ColumnElement, Connection, Table, func, select

from backprop_lab.server.store.errors import ForbiddenError
from backprop_lab.server.store.schema import classes

GUEST = "(guest)"
"""The owner of whatever is stored with no key. What the teacher key stores has no owner."""


def student_owner(class_id: str, student_id: str) -> str:
    return f"{class_id}/{student_id}"


def is_student(owner: str | None) -> bool:
    return "/" in (owner or "")


def of_students(table: Table) -> ColumnElement[bool]:
    return table.c.owner.contains("/")


def owned_in(table: Table, class_id: str) -> ColumnElement[bool]:
    # SQLite's LIKE would ignore case.
    return func.substr(table.c.owner, 1, len(class_id)) == class_id


def former_owner(table: Table) -> ColumnElement[str]:
    """No student's any more. The length is the same, or SQLite would write the whole row again."""
    return func.replace(table.c.owner, "/", " ")


def require_owner(connection: Connection, owner: str) -> None:
    """Nothing must be left behind by an upload that was under way as its class was deleted."""
    if not connection.scalar(select(classes.c.id).where(classes.c.id == owner.partition("/")[0])):
        raise ForbiddenError("this class has been deleted")
