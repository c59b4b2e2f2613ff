"""A table that has been read, and the form in which it is stored.

Stored, version 1: MAGIC, a version byte, a little-endian uint32, a JSON header of that many bytes,
then one zlib stream of every column's values in turn, each in the type that the header names.
"""

import hashlib
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from backprop_lab.base.arrays import Array
from backprop_lab.data.tables.errors import MOST_COLUMNS, TableError, require_shape
from backprop_lab.data.tables.wording import number_text

MAGIC, VERSION = b"BPLTABLE", 1
PREFIX = struct.Struct("<8sBI")
LONGEST_NAME = 200

StoredType = Literal["<u1", "<i2", "<f4", "<f8"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array
    """Finite float64, with NaN where a cell is missing. Text is an index into `categories`."""
    categories: tuple[str, ...] | None = None
    """None for numbers."""

    @property
    def kind(self) -> Literal["number", "text"]:
        return "number" if self.categories is None else "text"

    @property
    def present(self) -> Array:
        known: Array = ~np.isnan(self.values)
        return known

    @cached_property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @cached_property
    def distinct(self) -> Array:
        """The different values, in order."""
        return np.unique(self.values[self.present])

    def text(self, value: float) -> str | None:
        if np.isnan(value):
            return None
        return number_text(value) if self.categories is None else self.categories[int(value)]


class _StoredColumn(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    name: str = Field(min_length=1, max_length=LONGEST_NAME)
    type: StoredType
    categories: tuple[str, ...] | None = Field(fail_fast=True)


class _Header(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    rows: int = Field(ge=1)
    columns: list[_StoredColumn] = Field(min_length=1, max_length=MOST_COLUMNS, fail_fast=True)


@np.errstate(all="ignore")
def _narrowest(values: Array) -> StoredType:
    narrow: tuple[StoredType, ...] = "<u1", "<i2", "<f4"
    exact = (name for name in narrow if np.array_equal(values.astype(name), values, equal_nan=True))
    return next(exact, "<f8")


def _damaged(cause: str) -> TableError:
    return TableError(f"the stored table is damaged: {cause}")


def _inflate(packed: bytes, size: int) -> bytes:
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(packed, size + 1)
    except zlib.error:
        raise _damaged("its values cannot be unpacked") from None
    if len(data) != size or not stream.eof or stream.unused_data:
        raise _damaged("it does not hold as many values as it says")
    return data


@np.errstate(all="ignore")
def _checked(stored: _StoredColumn, values: Array) -> Column:
    column = Column(stored.name, values.astype(float), stored.categories)
    if np.isinf(column.values).any():
        raise _damaged("a number is infinite")
    if (names := stored.categories) is not None and not (
        len(set(names)) == len(names) and np.array_equal(column.distinct, np.arange(len(names)))
    ):
        raise _damaged("a text column does not match its categories")
    return column


@dataclass(frozen=True, eq=False)
class Table:
    """Tables are equal if their contents are, so that one can be the key of a cache."""

    columns: tuple[Column, ...]

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for column in self.columns:
            digest.update(ascii((column.name, column.categories, self.rows)).encode())
            digest.update(np.where(column.present, column.values + 0.0, np.inf).tobytes())
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def to_bytes(self) -> bytes:
        stored = [
            _StoredColumn(name=c.name, type=_narrowest(c.values), categories=c.categories)
            for c in self.columns
        ]
        header = _Header(rows=self.rows, columns=stored).model_dump_json().encode()
        values = b"".join(
            column.values.astype(form.type).tobytes()
            for column, form in zip(self.columns, stored, strict=True)
        )
        return PREFIX.pack(MAGIC, VERSION, len(header)) + header + zlib.compress(values, 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Trusts nothing in `data`, and raises TableError if it is not a sound table."""
        if len(data) < PREFIX.size or not data.startswith(MAGIC):
            raise TableError("this is not a stored table")
        _, version, length = PREFIX.unpack_from(data)
        if version != VERSION:
            raise TableError(f"the table was stored in format {version}; upgrade to open it")
        end = PREFIX.size + length
        try:
            header = _Header.model_validate_json(data[PREFIX.size : end])
        except ValidationError:
            raise _damaged("its header cannot be read") from None
        require_shape(header.rows, len(header.columns))
        if len({column.name for column in header.columns}) < len(header.columns):
            raise _damaged("two columns have one name")
        sizes = [header.rows * np.dtype(column.type).itemsize for column in header.columns]
        values, starts = _inflate(data[end:], sum(sizes)), np.cumsum([0, *sizes[:-1]])
        return cls(
            tuple(
                _checked(column, np.frombuffer(values, column.type, header.rows, start))
                for column, start in zip(header.columns, starts, strict=True)
            )
        )


TableFinder = Callable[[str], Table | None]
"""Looks up an upload by its id."""


def no_tables(upload: str) -> None:
    return None
