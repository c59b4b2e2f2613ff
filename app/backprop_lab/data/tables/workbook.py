"""Reads the cells of an Excel workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from itertools import islice
from typing import Any
from zipfile import ZipFile

from backprop_lab.data.tables.errors import TableError
from backprop_lab.data.tables.grid import SPARE_ROWS, Grid, Row, require_room
from backprop_lab.data.tables.wording import listed, number_text, quoted

MOST_SHEETS_COMPARED = 20
LAST_EXCEL_ROW = 2**20
STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def _transitional(archive: ZipFile) -> io.BytesIO:
    """Strict Open XML holds the same cells under other namespaces, which openpyxl does not know."""
    with ZipFile(file := io.BytesIO(), "w") as copy:
        for entry in {entry.filename: entry for entry in archive.infolist()}.values():
            with archive.open(entry) as part:
                # Without a size, zipfile unpacks all that there is before it cuts it short.
                xml = part.read(entry.file_size)
            usual = STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml)
            copy.writestr(entry.filename, usual)
    return file


def _text(value: Any, decimal: str) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps 1.234 from being taken for thousands.
        text = re.sub(r"\.\d{3}$", r"\g<0>0", number_text(value))
        return text.replace(".", decimal)
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _rows(sheet: Any, decimal: str) -> Iterator[tuple[Row, int]]:
    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    cells = 0
    for line, values in enumerate(islice(sheet.iter_rows(values_only=True), LAST_EXCEL_ROW), 1):
        cells += len(values)
        require_room(cells)
        row = [_text(value, decimal) for value in values]
        if any(map(str.strip, row)):
            yield row, line


def _first_table(sheets: dict[str, Any]) -> str:
    """The first visible sheet that has more in it than a cover or notes do."""
    visible = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
    sizes = {
        name: sum(
            sum(map(bool, row)) - 1 for row, _ in islice(_rows(sheets[name], "."), SPARE_ROWS)
        )
        for name in (visible or list(sheets))[:MOST_SHEETS_COMPARED]
    }
    return next(name for name, size in sizes.items() if size * 4 >= max(sizes.values()))


def read_workbook(
    archive: ZipFile, sheet: str | None, decimal: str | None, max_rows: int
) -> tuple[Grid, str, list[str]]:
    """The cells of one sheet, its name, and the names of all."""
    from openpyxl import load_workbook

    # openpyxl warns of every feature that it does not keep.
    with (
        warnings.catch_warnings(action="ignore"),
        closing(load_workbook(_transitional(archive), read_only=True, data_only=True)) as book,
    ):
        sheets = {each.title: each for each in book.worksheets}
        if sheet is None:
            sheet = _first_table(sheets)
        elif sheet not in sheets:
            choices = listed([quoted(name) for name in sheets])
            raise TableError(f"there is no sheet {quoted(sheet)}; the workbook has {choices}")
        grid = Grid(max_rows)
        for row, line in _rows(sheets[sheet], decimal or "."):
            grid.add(row, line)
    # A sheet leaves out the empty cells at the end of a row.
    width = max(map(len, grid.rows), default=0)
    require_room(width * len(grid.rows))
    for row in grid.rows:
        row += [""] * (width - len(row))
    return grid, sheet, list(sheets)
