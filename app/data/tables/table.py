"""A table that has been read."""

from collections.abc import Callable


class Table:
    def to_bytes(self) -> bytes:
        raise NotImplementedError

    @classmethod
    def from_bytes(cls, data: bytes) -> "Table":
        raise NotImplementedError


TableFinder = Callable[[str], Table | None]
"""Looks up an upload by its id."""


def no_tables(upload: str) -> None:
    return None
