"""An id lets its holder read; the token that came with it lets them change and delete."""

import hashlib
import re
import secrets
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Table, and_, false, select

from backprop_lab.server.store.errors import ForbiddenError, NotFoundError

ID_PATTERN = r"^[A-Za-z0-9_-]{16}$"
# No vowels, so that a code spells no word, and nothing that looks like something else.
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"


class Created(NamedTuple):
    id: str
    token: str


def new_id() -> str:
    return secrets.token_urlsafe(12)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def new_keys() -> Created:
    return Created(new_id(), new_token())


def new_code(length: int) -> str:
    """Short enough to read out and type."""
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


def tidy_code(typed: str) -> str:
    return re.sub("[^A-Z0-9]", "", typed.upper())


def digest(token: str) -> str:
    """Tokens are long and random, so a quick hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def has_id(table: Table, id: str) -> ColumnElement[bool]:
    """Text that is no id stays out of the query: PostgreSQL raises an error at a NUL."""
    return table.c.id == id if re.fullmatch(ID_PATTERN, id) else false()


def named(table: Table, kind: str, id: str) -> ColumnElement[bool]:
    return and_(has_id(table, id), table.c.kind == kind)


def owned_row(connection: Connection, table: Table, kind: str, id: str, token: str) -> Row[Any]:
    """The row without its payload, if `token` is the one that came with it."""
    columns = [column for column in table.c if column.name != "payload"]
    row = connection.execute(select(*columns).where(named(table, kind, id))).first()
    if not row:
        raise NotFoundError.of(kind)
    if not secrets.compare_digest(row.token_hash, digest(token)):
        raise ForbiddenError(f"Authorization: that is not the token that came with this {kind}")
    return row
