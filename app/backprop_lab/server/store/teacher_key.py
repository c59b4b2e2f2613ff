"""The key that creates classes."""

from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select

from backprop_lab.server.store.database import Database
from backprop_lab.server.store.keys import digest, new_token
from backprop_lab.server.store.schema import teacher


def _replace(connection: Connection) -> str:
    key = new_token()
    connection.execute(delete(teacher))
    connection.execute(insert(teacher).values(key_hash=digest(key)))
    return key


@dataclass(frozen=True)
class TeacherKey:
    database: Database

    def ensure(self) -> str | None:
        """The new key, if there was none. Only its hash is kept, so it cannot be shown again."""
        with self.database.writing() as connection:
            return None if connection.scalar(select(teacher)) else _replace(connection)

    def replace(self) -> str:
        with self.database.writing() as connection:
            return _replace(connection)

    def matches(self, key: str) -> bool:
        return bool(self.database.rows(select(teacher).where(teacher.c.key_hash == digest(key))))
