"""Deletes in a way that also works when SQLite's disk is full.

SQLite logs every page that it wipes, and every page that it moves to shrink the file, so a
deletion needs as much room as it frees. When there is none, the reserve is given up, the rows go
without being wiped, and the file then shrinks over their pages a piece at a time.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, Connection, Table, select, tuple_

from backprop_lab.server.store.database import WAIT_SECONDS, Database
from backprop_lab.server.store.errors import DiskFullError

Piece = Callable[[Connection, int], bool]
"""Deletes at most that many rows of each table, and says whether it has finished.

It is called until it has, and each call must leave the tables consistent.
"""

EVERYTHING = 2**31 - 1
PIECE_SIZES = 1024, 64, 1
# The value of `auto_vacuum` with which the file shrinks only when asked. It is stored in the file,
# so it also marks a deletion that has yet to be wiped.
INCREMENTAL = 2
REWRITE_STUDENTS = (
    "PRAGMA foreign_keys = OFF",
    "PRAGMA temp_store = MEMORY",
    "PRAGMA synchronous = FULL",
    "BEGIN IMMEDIATE",
    "CREATE TEMP TABLE staying AS SELECT * FROM students",
    "DELETE FROM students",
    "INSERT INTO students SELECT * FROM staying",
    "COMMIT",
)


def first_rows(table: Table, most: int, *which: ColumnElement[bool]) -> ColumnElement[bool]:
    """Stands in for a LIMIT, which DELETE lacks."""
    key = table.primary_key.columns
    return tuple_(*key).in_(select(*key).where(*which).order_by(*key).limit(most).correlate(None))


def _at_once(database: Database, piece: Piece) -> None:
    with database.writing() as connection:
        while not piece(connection, EVERYTHING):
            pass


def _shrinks_when_asked(connection: Connection) -> bool:
    return connection.exec_driver_sql("PRAGMA auto_vacuum").scalar() == INCREMENTAL


def _in_pieces(database: Database, piece: Piece) -> None:
    """Each piece has a transaction and an empty log, and is smaller if the last did not fit."""
    size, *smaller = PIECE_SIZES
    finished = False
    while not finished:
        database.reserve.give_up()
        is_cleared = database.clear_log()
        try:
            with database.writing() as connection:
                # What is set below, and the deleted pages in its cache, must not reach other work.
                connection.detach()
                connection.exec_driver_sql(f"PRAGMA auto_vacuum = {INCREMENTAL}")
                # A file that another program made may be unable to shrink, and is wiped as usual.
                if _shrinks_when_asked(connection):
                    connection.exec_driver_sql("PRAGMA secure_delete = FAST")
                finished = piece(connection, size)
        except DiskFullError:
            if not (smaller and is_cleared):
                raise
            finished, size = False, smaller.pop(0)


def _shrink(connection: Connection, most_pages: int) -> bool:
    """Every free page is either overwritten or cut off the end of the file."""
    free: int = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
    # Python's driver may stop after the first page, however many are asked for.
    for _ in range(min(free, most_pages)):
        connection.exec_driver_sql("PRAGMA incremental_vacuum(1)").close()
    if free <= most_pages:
        connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")
    return free <= most_pages


@contextmanager
def _after_deleting() -> Iterator[None]:
    try:
        yield
    except DiskFullError as error:
        raise DiskFullError(
            "it is deleted, but the disk is too full to wipe it from the files; "
            "that is tried again when the next class is deleted"
        ) from error


def finish_wiping(database: Database) -> None:
    """Wipes what was deleted on a full disk, whether just now or before a crash."""
    with database.reading() as connection:
        if not _shrinks_when_asked(connection):
            return
    with _after_deleting():
        _in_pieces(database, _shrink)
    database.clear_log()


def _rewrite_students(database: Database) -> None:
    """A row that SQLite has moved can leave a copy behind, which goes only with its whole page."""
    with database.reading() as connection:
        connection.detach()
        for statement in REWRITE_STUDENTS:
            connection.exec_driver_sql(statement)


def _wipe_names(database: Database) -> None:
    try:
        _rewrite_students(database)
    except DiskFullError:
        database.reserve.give_up()
        database.clear_log()
        with _after_deleting():
            _rewrite_students(database)


def delete_rows(database: Database, piece: Piece, has_names: bool = False) -> None:
    """It is all or nothing, unless the disk is too full for that.

    If the rows have people's names, it waits for readers so that it can clear the log.
    """
    if not database.is_sqlite:
        _at_once(database, piece)
        return
    try:
        try:
            _at_once(database, piece)
        except DiskFullError:
            _in_pieces(database, piece)
        finish_wiping(database)
        if has_names:
            _wipe_names(database)
        database.clear_log(WAIT_SECONDS if has_names else 0)
    finally:
        database.reserve.fill()
