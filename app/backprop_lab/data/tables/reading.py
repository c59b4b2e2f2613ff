"""Reads a file of any of the kinds that people keep tables in, and says how it was read."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any
from zipfile import ZipFile

from backprop_lab.base.arrays import Array
from backprop_lab.data.tables import arrays
from backprop_lab.data.tables.arff import is_arff, read_arff
from backprop_lab.data.tables.cells import OTHER_MARK, tidy
from backprop_lab.data.tables.columns import MeaningOfNA, read_numbers, read_words
from backprop_lab.data.tables.errors import TableError, TooLargeError, require
from backprop_lab.data.tables.grid import Grid
from backprop_lab.data.tables.layout import lay_out
from backprop_lab.data.tables.roles import reasons_unselected, suggest_target, task_of
from backprop_lab.data.tables.table import LONGEST_NAME, Column, Table
from backprop_lab.data.tables.text import BLANKS, decode, split_text
from backprop_lab.data.tables.wording import counted, listed, quoted
from backprop_lab.data.tables.workbook import read_workbook

__all__ = ["ReadOptions", "Reading", "TableError", "TooLargeError", "read_table"]

SAMPLE_ROWS, LONGEST_SAMPLE, MOST_NOTES = 8, 200, 100
# A workbook's XML is several times as long as the same table in CSV.
WORKBOOK_MULTIPLE = 4
NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file; save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"%PDF": "a PDF, not a table; save the table as CSV",
    b"\x89HDF": "HDF5, which is not read; save it as CSV or .npz",
    b"PAR1": "Parquet, which is not read; save it as CSV",
}


@dataclass(frozen=True)
class ReadOptions:
    """Corrections. Whatever is left as None is worked out from the file."""

    separator: str | None = None
    """One character, or "blanks" for runs of spaces and tabs."""
    header_row: int | None = None
    """The line of the file, from 1; 0 for no header."""
    sheet: str | None = None
    decimal: str | None = None
    na: MeaningOfNA | None = None
    """What NA means in a column of text."""

    def check(self) -> None:
        separator = self.separator
        if separator not in (None, BLANKS) and not re.fullmatch(r"[^\"'\r\n\0]", separator or ""):
            raise TableError(f"the separator must be one character, not a quote, or {BLANKS!r}")
        if self.decimal is not None and self.decimal not in OTHER_MARK:
            raise TableError("the decimal mark must be a point or a comma")
        if (self.header_row or 0) < 0:
            raise TableError("the header row must be a line's number, or 0 for none")


def _mean(column: Column) -> float | None:
    values = column.values[column.present]
    if column.kind == "text" or not len(values):
        return None
    # Dividing first keeps the sum of very large numbers finite.
    scale = 2.0**64 if abs(values).max() > 1e290 else 1.0
    return float((values / scale).mean().clip(values.min() / scale, values.max() / scale) * scale)


def describe_table(table: Table) -> dict[str, Any]:
    reasons = reasons_unselected(table)
    columns = [
        {
            "name": column.name,
            "kind": column.kind,
            "missing": column.missing,
            "mean": _mean(column),
            "distinct": len(column.distinct),
            "selected": reasons[column.name] is None,
            "reason": reasons[column.name],
            "task": task_of(column),
        }
        for column in table.columns
    ]
    sample = [
        [(text := c.text(c.values[row])) and text[:LONGEST_SAMPLE] for c in table.columns]
        for row in range(min(SAMPLE_ROWS, table.rows))
    ]
    return {
        "rows": table.rows,
        "columns": columns,
        "target": suggest_target(table),
        "sample": sample,
    }


@dataclass(frozen=True)
class Reading:
    table: Table
    format: str
    """text, arff, xlsx, npz, npy or mat."""
    notes: tuple[str, ...]
    options: ReadOptions = ReadOptions()
    """As they were found. None where one does not apply to the format."""
    sheets: tuple[str, ...] = ()
    name: str = ""

    def describe(self) -> dict[str, Any]:
        return describe_table(self.table) | {
            "name": self.name,
            "format": self.format,
            **vars(self.options),
            "sheets": list(self.sheets),
            "notes": self._all_notes(),
        }

    def _all_notes(self) -> list[str]:
        notes = list(self.notes[:MOST_NOTES])
        if len(self.notes) > MOST_NOTES:
            notes.append(f"There are {counted(len(self.notes) - MOST_NOTES, 'more note')}.")
        if gaps := [f"{quoted(c.name)} ({c.missing:,})" for c in self.table.columns if c.missing]:
            notes.append(
                f"Cells are missing in {listed(gaps)}. An input is filled in with the training "
                "rows' mean or commonest category; a row without a target is left out."
            )
        notes.append(
            "Rows are shuffled into training and test sets, with each class keeping its share. "
            "Numbers are standardised on the training rows, and text is one-hot encoded."
        )
        return notes


@contextmanager
def _damaged_if_failing(kind: str) -> Iterator[None]:
    """The libraries that read binary files raise errors of all sorts at a damaged one."""
    try:
        yield
    except TableError:
        raise
    except Exception as error:
        raise TableError(f"this {kind} is damaged or cut short; save it again") from error


def _from_grid(grid: Grid, kind: str, options: ReadOptions, notes: list[str]) -> Reading:
    layout = lay_out(grid, options.header_row, notes)
    numbers, decimal = read_numbers(
        layout.names, layout.cells, layout.lines, options.decimal, grid.separator, notes
    )
    columns, na = read_words(layout.names, layout.cells, numbers, options.na, notes)
    if len(columns) < 2:
        raise TableError(
            f"line {layout.lines[0]} has only one column, and a table needs an input and a "
            "target; check the separator, and that whole lines are not in quotation marks"
        )
    found = ReadOptions(grid.separator, layout.header_row, None, decimal, na)
    return Reading(Table(columns), kind, tuple(notes), found)


def _from_arrays(found: dict[str, Array], kind: str, max_rows: int, notes: list[str]) -> Reading:
    return _from_columns(arrays.array_columns(found, max_rows, notes), kind, notes)


def _from_columns(columns: tuple[Column, ...], kind: str, notes: list[str]) -> Reading:
    if len(columns) < 2:
        cause = "it has only one column, and a table needs an input and a target"
        raise TableError(". ".join([cause, *notes[:3]]))
    return Reading(Table(columns), kind, tuple(notes))


def _from_zip(data: bytes, options: ReadOptions, max_rows: int, max_bytes: int) -> Reading:
    with _damaged_if_failing("workbook or archive"), ZipFile(io.BytesIO(data)) as archive:
        if any(each.compress_type not in arrays.BOUNDED_METHODS for each in archive.infolist()):
            raise TableError("this archive is packed in an unusual way; save it again")
        # zipfile never gives more than these declared sizes.
        unpacked, names = sum(each.file_size for each in archive.infolist()), archive.namelist()
        if any(name.endswith(".npy") for name in names):
            require(unpacked, max_bytes, "bytes, once unpacked")
            return _from_arrays(arrays.load_npz(archive), "npz", max_rows, [])
        if not any(re.fullmatch(r"xl/workbook\w*\.xml", name) for name in names):
            raise TableError("this archive is neither .xlsx nor .npz; unpack it, or save it as CSV")
        require(unpacked, WORKBOOK_MULTIPLE * max_bytes, "bytes in a workbook, once unpacked")
        grid, sheet, sheets = read_workbook(archive, options.sheet, options.decimal, max_rows)
    notes = [f"Read the sheet {quoted(sheet)}, of {len(sheets)}."] if len(sheets) > 1 else []
    reading = _from_grid(grid, "xlsx", options, notes)
    return replace(reading, options=replace(reading.options, sheet=sheet), sheets=tuple(sheets))


def _read(data: bytes, options: ReadOptions, max_rows: int, max_bytes: int) -> Reading:
    notes: list[str] = []
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _from_zip(data, options, max_rows, max_bytes)
    if data.startswith(b"\x93NUMPY"):
        with _damaged_if_failing("NumPy file"):
            return _from_arrays({"x": arrays.load_npy(data, "the array")}, "npy", max_rows, notes)
    if re.match(rb"MATLAB \d\.\d MAT-file", data):
        with _damaged_if_failing("MATLAB file"):
            return _from_arrays(arrays.load_mat(data, max_bytes, notes), "mat", max_rows, notes)
    for start, what in NOT_READ.items():
        if data.startswith(start):
            raise TableError(f"this file is {what}")
    if is_arff(text := decode(data, notes)):
        return _from_columns(read_arff(text, max_rows, notes), "arff", notes)
    return _from_grid(split_text(text, options.separator, max_rows), "text", options, notes)


def read_table(
    data: bytes, filename: str, options: ReadOptions, max_rows: int, max_bytes: int
) -> Reading:
    """The kind of file is told from its content; `filename` only names the table."""
    options.check()
    require(len(data), max_bytes, "bytes")
    name = tidy(re.split(r"[/\\]", filename)[-1])[:LONGEST_NAME] or "table"
    return replace(_read(data, options, max_rows, max_bytes), name=name)
