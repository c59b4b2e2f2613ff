"""An id lets its holder read; the token that came with it lets them change and delete."""

import hashlib
import re
import secrets
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Table, and_, false, select

from app.store.errors import ForbiddenError, NotFoundError

ID_PATTERN = r"^[A-Za-z0-9_-]{16}$"


class Created(NamedTuple):
    id: str
    token: str


def new_id() -> str:
    return secrets.token_urlsafe(12)


def new_keys() -> Created:
    return Created(new_id(), secrets.token_urlsafe(24))


def digest(token: str) -> str:
    """Tokens are long and random, so a quick hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def named(table: Table, kind: str, id: str) -> ColumnElement[bool]:
    """Text that is no id stays out of the query: PostgreSQL raises an error at a NUL."""
    return and_(table.c.id == id, table.c.kind == kind) if re.fullmatch(ID_PATTERN, id) else false()


def owned_row(connection: Connection, table: Table, kind: str, id: str, token: str) -> Row[Any]:
    """The row without its payload, if `token` is the one that came with it."""
    columns = [column for column in table.c if column.name != "payload"]
    row = connection.execute(select(*columns).where(named(table, kind, id))).first()
    if not row:
        raise NotFoundError.of(kind)
    if not secrets.compare_digest(row.token_hash, digest(token)):
        raise ForbiddenError(f"Authorization: that is not the token that came with this {kind}")
    return row
