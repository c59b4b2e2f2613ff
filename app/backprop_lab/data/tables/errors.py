"""Why a table cannot be used, worded for the person who brought it."""

# Whatever the server's limits, these bound the memory that one table takes.
MOST_COLUMNS = 5_000
MOST_CELLS = 20_000_000


class TableError(Exception):
    """Its text names the cause and, where there is one, the line."""


class TooLargeError(TableError):
    """The table may be sound, but is past a limit."""


def past_limit(most: int, what: str) -> TooLargeError:
    return TooLargeError(f"the table is past this server's limit of {most:,} {what}")


def require(amount: int, most: int, what: str) -> None:
    if amount > most:
        raise past_limit(most, what)


def require_cells(cells: int) -> None:
    require(cells, MOST_CELLS, "cells")


def require_shape(rows: int, columns: int) -> None:
    require(columns, MOST_COLUMNS, "columns")
    require_cells(rows * columns)
