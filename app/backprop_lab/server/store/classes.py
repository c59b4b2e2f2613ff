"""Classes: their keys, codes and control rows."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from backprop_lab.server.store.database import Database
from backprop_lab.server.store.deleting import EVERYTHING, delete_rows, first_rows
from backprop_lab.server.store.errors import NotFoundError
from backprop_lab.server.store.items import discard_owned, require_dataset
from backprop_lab.server.store.keys import digest, has_id, new_code, new_keys, new_token, tidy_code
from backprop_lab.server.store.owners import owned_in
from backprop_lab.server.store.quota import Quota
from backprop_lab.server.store.schema import classes, screens, students

CODE_LENGTH = 6


class Class(NamedTuple):
    id: str
    name: str
    code: str
    locked: bool
    version: int


_CLASS = select(*(classes.c[name] for name in Class._fields))


def announce(connection: Connection, class_id: str, **values: Any) -> None:
    """Raises the class's version, which every server is watching."""
    statement = update(classes).where(classes.c.id == class_id)
    connection.execute(statement.values(version=classes.c.version + 1, **values))


def read_control(connection: Connection, class_id: str) -> str:
    control: str | None = connection.scalar(
        select(classes.c.control).where(has_id(classes, class_id))
    )
    if control is None:
        raise NotFoundError.of("class")
    return control


def _free_code(connection: Connection) -> str:
    while True:
        code = new_code(CODE_LENGTH)
        if not connection.scalar(select(classes.c.id).where(classes.c.code == code)):
            return code


@dataclass(frozen=True)
class Classes:
    database: Database
    quota: Quota

    def add(self, name: str, control: str) -> tuple[Class, str]:
        """The class and its key."""
        id, key = new_keys()
        with self.database.writing() as connection:
            made = Class(id, name, _free_code(connection), locked=False, version=0)
            row = made._asdict() | {"key_hash": digest(key), "control": control}
            connection.execute(insert(classes), row)
        return made, key

    def get(self, id: str) -> Class:
        query = _CLASS.where(has_id(classes, id))
        return Class(*self.database.row(query, NotFoundError.of("class")))

    def with_code(self, code: str) -> Class:
        missing = NotFoundError("no class has that code; `backprop-lab classes` lists them")
        return Class(*self.database.row(_CLASS.filter_by(code=tidy_code(code)), missing))

    def sizes(self) -> dict[Class, int]:
        """Every class. Removed students count, since their names and work are still kept."""
        size = select(func.count()).where(students.c.class_id == classes.c.id).scalar_subquery()
        rows = self.database.rows(_CLASS.add_columns(size).order_by(classes.c.name))
        return {Class(*row): count for *row, count in rows}

    def opened_by(self, keys: Collection[str]) -> list[Class]:
        query = _CLASS.where(classes.c.key_hash.in_([digest(key) for key in keys]))
        return [Class(*row) for row in self.database.rows(query.order_by(classes.c.name))]

    def control(self, id: str) -> str:
        with self.database.reading() as connection:
            return read_control(connection, id)

    def change(self, id: str, revise: Callable[[str], str], **values: Any) -> None:
        """`revise` turns the control row into its successor, while no one else can."""
        with self.database.writing() as connection:
            if upload := values.get("uses"):
                require_dataset(connection, upload)
            announce(connection, id, control=revise(read_control(connection, id)), **values)

    def change_code(self, id: str) -> str:
        with self.database.writing() as connection:
            announce(connection, id, code=(code := _free_code(connection)))
        return code

    def replace_key(self, id: str) -> str:
        with self.database.writing() as connection:
            announce(connection, id, key_hash=digest(key := new_token()))
        return key

    def delete(self, id: str) -> None:
        """With all that its people stored, except a table that someone outside it still uses."""

        def piece(connection: Connection, most: int) -> bool:
            # Its students' runs go before they do, so that the quota gets their bytes back.
            if not discard_owned(connection, self.quota, most, is_theirs):
                return False
            for table in screens, students:
                some = first_rows(table, most, table.c.class_id == id)
                if connection.execute(delete(table).where(some)).rowcount == most:
                    return False
            connection.execute(delete(classes).where(classes.c.id == id))
            # Only now is the table of its set-up out of use.
            return discard_owned(connection, self.quota, EVERYTHING, is_theirs)

        is_theirs = partial(owned_in, class_id=id)
        delete_rows(self.database, piece, has_names=True)
