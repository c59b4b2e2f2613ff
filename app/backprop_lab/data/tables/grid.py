"""Rows of cells as a file has them, before it is known which row is the header."""

from dataclasses import dataclass, field

from backprop_lab.data.tables.errors import MOST_COLUMNS, require, require_cells

# Room for titles and footers, so that reading can stop before they are told from the data.
SPARE_ROWS = 100

Row = list[str]


def extent(row: Row) -> int:
    """How far the filled cells reach."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def require_room(cells: int) -> None:
    """For a count that takes in the header, titles and footers."""
    require_cells(cells - SPARE_ROWS * MOST_COLUMNS)


@dataclass
class Grid:
    """Blank rows are left out."""

    max_rows: int
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """Where each row starts in the file, from 1."""
    blank_lines: int = 0
    """Between one row and another."""
    separator: str | None = None
    _next_line: int = 0

    def add(self, row: Row, line: int, height: int = 1) -> None:
        if self.rows:
            self.blank_lines += line - self._next_line
        self._next_line = line + height
        self.rows.append(row)
        self.lines.append(line)
        require(len(self.rows) - SPARE_ROWS, self.max_rows, "rows")
