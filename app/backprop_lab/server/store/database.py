"""Connections and transactions, and all that differs between SQLite and PostgreSQL.

Queries do without RETURNING, which SQLite has only from 3.35; Python uses the system's copy.
"""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from math import prod
from pathlib import Path
from time import perf_counter, sleep
from typing import Any, cast

import sqlalchemy as sa

from backprop_lab.server.store import errors
from backprop_lab.server.store.reserve import Reserve

FILE_NAME = "backprop-lab.sqlite3"
WAIT_SECONDS = 20
WRITE_LOCK = 0x6261636B70726F70
NO_ROOM = {
    "SQLITE_FULL": errors.DISK_FULL,
    "53100": errors.DISK_FULL,
    "SQLITE_IOERR_WRITE": errors.CANNOT_WRITE,
    "SQLITE_IOERR_SHMSIZE": errors.CANNOT_WRITE,
}


def _configure_sqlite(connection: sqlite3.Connection, record: object) -> None:
    # The driver would begin transactions late, and leave changes of schema out of them.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    # On macOS, a plain fsync stops at the drive's cache.
    connection.execute("PRAGMA fullfsync = ON")
    # Most builds would leave a deleted class's names and work readable in the file.
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute(f"PRAGMA journal_size_limit = {16 * 2**20}")


def _sqlite_bytes(connection: sa.Connection) -> int:
    """The size of the file once all that is in the log has moved into it."""
    # Every write asks twice, and the driver answers many times faster than SQLAlchemy.
    driver = cast(sqlite3.Connection, connection.connection.dbapi_connection)
    return prod(driver.execute(f"PRAGMA page_{of}").fetchone()[0] for of in ("count", "size"))


@cache
def _engine(url: sa.URL) -> sa.Engine:
    """One for each process."""
    if url.get_backend_name() == "sqlite":
        engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": WAIT_SECONDS})
        sa.event.listen(engine, "connect", _configure_sqlite)
        return engine
    return sa.create_engine(
        url,
        hide_parameters=True,
        pool_pre_ping=True,
        # At a stricter level, a writer would see the tables as they were before its turn came.
        isolation_level="READ COMMITTED",
        # From a SQL_ASCII database, the driver would otherwise give bytes in place of text.
        connect_args={"connect_timeout": WAIT_SECONDS, "client_encoding": "utf8"},
    )


@dataclass(frozen=True)
class Database:
    url: sa.URL = field(repr=False)

    @classmethod
    def in_folder(cls, folder: Path) -> "Database":
        return cls(sa.URL.create("sqlite", database=str(folder.expanduser().resolve() / FILE_NAME)))

    @classmethod
    def at(cls, address: str) -> "Database":
        with suppress(sa.exc.ArgumentError, ValueError):
            url = sa.make_url(address)
            if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
                return cls(url.set(drivername="postgresql+psycopg"))
            if url.drivername == "sqlite" and url.database and url.database != ":memory:":
                return cls(sa.URL.create("sqlite", database=str(Path(url.database).resolve())))
        raise ValueError("write it as postgresql://user:password@host/name or sqlite:///file")

    @property
    def is_sqlite(self) -> bool:
        return self.url.get_backend_name() == "sqlite"

    @property
    def is_missing(self) -> bool:
        return self.is_sqlite and not Path(str(self.url.database)).exists()

    @property
    def reserve(self) -> Reserve:
        return Reserve(Path(str(self.url.database)))

    @property
    def now(self) -> sa.ColumnElement[float]:
        """The database's clock, since those of several machines may differ."""
        if self.is_sqlite:
            return sa.literal_column("((julianday('now') - 2440587.5) * 86400)", sa.Double())
        return sa.literal_column("date_part('epoch', clock_timestamp())", sa.Double())

    def create_file(self) -> None:
        """SQLite gives its other files the permissions of this one."""
        path = Path(str(self.url.database))
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.is_missing:
            os.close(os.open(path, os.O_CREAT, 0o600))
        try:
            self._use_log()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname not in NO_ROOM:
                raise
            # Even reading needs room, for the log's index.
            self.reserve.give_up()
            self._use_log()

    def _use_log(self) -> None:
        with closing(sqlite3.connect(str(self.url.database), timeout=WAIT_SECONDS)) as connection:
            if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
                connection.executescript("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL")

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        try:
            with _engine(self.url).connect() as connection:
                yield connection
        # psycopg calls it internal when a transaction idles too long, or a standby is written to.
        except (sa.exc.OperationalError, sa.exc.InternalError, sa.exc.TimeoutError) as error:
            cause = getattr(error, "orig", None)
            code = getattr(cause, "sqlite_errorname", getattr(cause, "sqlstate", ""))
            if code in NO_ROOM:
                raise errors.DiskFullError(NO_ROOM[code]) from error
            raise errors.UnavailableError(
                "the server cannot use its database; try again"
            ) from error

    def rows(self, query: sa.Executable) -> Sequence[Any]:
        with self.reading() as connection:
            return connection.execute(query).all()

    def row(self, query: sa.Executable, missing: Exception) -> Any:
        if not (rows := self.rows(query)):
            raise missing
        return rows[0]

    @contextmanager
    def writing(self, durable: bool = True) -> Iterator[sa.Connection]:
        """A transaction. Writers take turns, so what one has read stays true until it ends.

        One that is not `durable` skips the wait for the disk, and a power cut may undo it.
        """
        with self.reading() as connection:
            run = connection.exec_driver_sql
            if self.is_sqlite:
                run(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                run("BEGIN IMMEDIATE")
                before = _sqlite_bytes(connection)
                yield connection
                if (after := _sqlite_bytes(connection)) > before and not self.reserve.allows(after):
                    raise errors.DiskFullError(errors.DISK_FULL)
            else:
                run(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'")
                # A server that vanishes in mid-write must not hold the turn for ever.
                run(f"SET LOCAL idle_in_transaction_session_timeout = '{WAIT_SECONDS}s'")
                if not durable:
                    run("SET LOCAL synchronous_commit = off")
                run(f"SELECT pg_advisory_xact_lock({WRITE_LOCK})")
                yield connection
            connection.commit()

    def clear_log(self, seconds: float = WAIT_SECONDS) -> bool:
        """SQLite's log would go on holding what has just been deleted, and the room that it took.

        Each try keeps writers out while it waits for readers, such as a backup, so it is short.
        If none succeeds in that many seconds, later writes overwrite the log.
        """
        deadline, path = perf_counter() + seconds, str(self.url.database)
        with (
            suppress(sqlite3.OperationalError),
            closing(sqlite3.connect(path, timeout=0.05)) as connection,
        ):
            _configure_sqlite(connection, None)
            while not self._try_to_clear(connection):
                if perf_counter() >= deadline:
                    return False
                sleep(0.2)
            return True
        return False

    def _try_to_clear(self, connection: sqlite3.Connection) -> bool:
        """Moves the log's pages into the file, with the reserve's room if they need it."""
        checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)"
        try:
            busy, *_ = connection.execute(checkpoint).fetchone()
        except sqlite3.OperationalError:
            self.reserve.give_up()
            busy, *_ = connection.execute(checkpoint).fetchone()
        return not busy

    def close(self) -> None:
        _engine(self.url).dispose()
