"""Finds the table in a grid: its header, its width, and the lines that are not data.

The header is the fullest line at the top that is unlike the columns under it. Every later line is
data unless it cannot be, so a row is never dropped for having words or gaps in it.
"""

from dataclasses import dataclass
from statistics import median_high

from backprop_lab.data.tables.cells import is_number, tidy
from backprop_lab.data.tables.errors import TableError, require, require_shape
from backprop_lab.data.tables.grid import SPARE_ROWS, Grid, Row, extent
from backprop_lab.data.tables.pattern import Pattern, filled
from backprop_lab.data.tables.table import LONGEST_NAME
from backprop_lab.data.tables.text import BLANKS
from backprop_lab.data.tables.wording import counted, listed, on_lines, quoted


@dataclass(frozen=True)
class Layout:
    names: list[str]
    cells: list[list[str]]
    """A list for each column."""
    lines: list[int]
    header_row: int


def _find_header(grid: Grid, pattern: Pattern) -> int | None:
    """Looks down as far as the first full row that has no words where numbers belong."""
    merits = {}
    for index, row in enumerate(grid.rows[:SPARE_ROWS]):
        commented = pattern.is_comment(row)
        if pattern.is_heading(row):
            fits = extent(row) - (row[0] == "#") <= max(map(len, pattern.sample))
            adjoins = grid.lines[index] + 1 in grid.lines[index : index + 2]
            # Of equals the first wins, unless it may be a title that blanks have split.
            order = index if pattern.is_sentence(row) else 0
            if fits or not commented:
                is_unique = len({*row}) == len(row)
                merits[index] = fits, not commented, filled(row), is_unique, adjoins, order
        if filled(row) >= pattern.filled and not (pattern.strays(row) or commented):
            break
    return max(merits, key=merits.__getitem__, default=None)


def _may_be_data(header: Row, pattern: Pattern) -> bool:
    return any(map(is_number, header)) or pattern.known(header) > 0


def _given_header(grid: Grid, line: int) -> int | None:
    if line and line not in grid.lines:
        raise TableError(f"line {line} cannot be the header, since there is nothing on it")
    return grid.lines.index(line) if line else None


def _data_rows(grid: Grid, header: int | None, pattern: Pattern, notes: list[str]) -> list[int]:
    """The indices of the rows of data. The notes say what became of the others."""
    rows, start, end = grid.rows, 0 if header is None else header + 1, len(grid.rows)
    if header is None:
        while start < min(end - 1, SPARE_ROWS) and pattern.is_remark(rows[start]):
            start += 1
    else:
        while start < min(end, SPARE_ROWS) and pattern.is_subheading(rows[start], rows[header]):
            start += 1
    while end > max(start + 1, len(rows) - SPARE_ROWS) and pattern.is_remark(rows[end - 1]):
        end -= 1
    heading = rows[header] if header is not None and pattern.strays(rows[header]) else None
    skipped = {
        "above the data": [i for i in range(start) if i != header],
        "repeating the header": [i for i in range(start, end) if rows[i] == heading],
        "with comments": [
            i for i in range(start, end) if rows[i] != heading and pattern.is_comment(rows[i])
        ],
        "below the data": list(range(end, len(rows))),
    }
    for where, indices in skipped.items():
        if indices:
            first = quoted(tidy(" ".join(rows[indices[0]])))
            notes.append(f"Skipped {on_lines([grid.lines[i] for i in indices])}, {where}: {first}.")
    if grid.blank_lines:
        notes.append(f"Skipped {counted(grid.blank_lines, 'blank line')}.")
    dropped = set[int]().union(*skipped.values())
    if not (kept := [i for i in range(start, end) if i not in dropped]):
        line = grid.lines[start - 1]
        raise TableError(f"there are no rows of data below the header on line {line}")
    return kept


def _even(rows: list[Row], lines: list[int], width: int, blanks: bool, notes: list[str]) -> None:
    """Makes every row as wide as the table."""
    require_shape(len(rows), width)
    short = []
    for row, line in zip(rows, lines, strict=True):
        if len(row) == width and (row[-1] or not blanks):
            continue
        if extent(row) > width or (blanks and extent(row) < width):
            cause = (
                "mark a missing cell with NA, and put text with spaces in quotation marks"
                if blanks
                else "a cell that holds the separator needs quotation marks"
            )
            has = counted(extent(row), "cell")
            raise TableError(f"line {line} has {has}, but the table has {width} columns; {cause}")
        if len(row) < width:
            short.append(line)
        row[:] = row[:width] + [""] * (width - len(row))
    if short:
        notes.append(f"Cells are absent from the end of {on_lines(short)}, and count as missing.")


def unique_names(given: list[str], notes: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for name in given:
        name = unique = name[: LONGEST_NAME - 10]
        copy = 1
        while unique in names:
            copy += 1
            unique = f"{name} ({copy})"
        names[unique] = None
    if renamed := [quoted(new) for old, new in zip(given, names, strict=True) if old != new]:
        notes.append(f"Renamed columns whose names were repeated or very long: {listed(renamed)}.")
    return list(names)


def _names(header: Row, width: int, body: list[Row], blanks: bool) -> Row:
    names = [tidy(cell) for cell in header]
    if blanks and names[0] == "#" and extent(names) > width:
        del names[0]
    # R's write.table gives the column of row names no place in the header.
    one_short = extent(names) == width - 1 and (blanks or len(names) < width)
    if one_short and len({row[0] for row in body if "." not in row[0]}) == len(body):
        names.insert(0, "")
    return names[: extent(names)]


def lay_out(grid: Grid, header_row: int | None, notes: list[str]) -> Layout:
    rows, lines, blanks = grid.rows, grid.lines, grid.separator == BLANKS
    if not rows:
        raise TableError("there are no cells in it")
    require_shape(1, max(map(extent, rows[:SPARE_ROWS])))
    pattern = Pattern(rows, blanks)
    header = _find_header(grid, pattern) if header_row is None else _given_header(grid, header_row)
    kept = _data_rows(grid, header, pattern, notes)
    require(len(kept), grid.max_rows, "rows")
    body, body_lines = [rows[i] for i in kept], [lines[i] for i in kept]
    usual = median_high(map(extent, body[:SPARE_ROWS]))
    names = [] if header is None else _names(rows[header], usual, body, blanks)
    if blanks and names and len(names) != usual:
        raise TableError(
            f"line {lines[header or 0]} has {counted(len(names), 'name')}, but the rows have "
            f"{counted(usual, 'cell')}; put names with spaces in quotation marks"
        )
    length = usual if blanks else median_high(map(len, body[:SPARE_ROWS]))
    width = max(len(names), length)
    _even(body, body_lines, width, blanks, notes)
    names += [""] * (width - len(names))
    if header_row is None and header is None:
        notes.append(
            f"Found no header: line {body_lines[0]} looks like data. "
            f"If it names the columns, set Header line to {body_lines[0]}."
        )
    elif header_row is None and header is not None and _may_be_data(rows[header], pattern):
        notes.append(
            f"Took line {lines[header]} as the header. If it is data, set Header line to 0."
        )

    flat = [cell for row in body for cell in row]
    cells = [flat[place::width] for place in range(width)]
    used = [place for place in range(width) if names[place] or any(map(str.strip, cells[place]))]
    if len(used) < width:
        notes.append(f"Skipped {counted(width - len(used), 'empty column')} with no name.")
    blank = "column {}" if header is None else "unnamed {}"
    names = [names[place] or blank.format(number) for number, place in enumerate(used, 1)]
    return Layout(
        unique_names(names, notes),
        [cells[place] for place in used],
        body_lines,
        0 if header is None else lines[header],
    )
