"""Finds the table in a grid: its header, its width, and the rows that are not data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from app.data.tables.cells import category_key, is_number, is_word, tidy
from app.data.tables.errors import TableError, require, require_shape
from app.data.tables.grid import SPARE_ROWS, Grid, Row
from app.data.tables.table import LONGEST_NAME
from app.data.tables.text import BLANKS
from app.data.tables.wording import counted, listed, on_lines, quoted

SAMPLE_ROWS = 40
SUMMARY = re.compile(r"(grand |sub)?totals?:?|(sum|mean|average):?", re.IGNORECASE)
UNIT = re.compile(r"[(\[].*[)\]]|[cmk]?[mg]|%|°[CF]?|-*")


@dataclass(frozen=True)
class Layout:
    names: list[str]
    cells: list[list[str]]
    """A list for each column."""
    lines: list[int]
    header_row: int


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _extent(row: Row) -> int:
    """How far the filled cells reach."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def _counts_up(row: Row, is_likely: bool = False) -> bool:
    """As a header of years does, or pandas' 0, 1, 2."""
    numbers = [int(cell) for cell in map(str.strip, row) if re.fullmatch(r"[0-9]{1,4}", cell)]
    steps = {after - before for before, after in pairwise(numbers)}
    if len(numbers) < max(2 if is_likely else 3, _filled(row) - 1) or steps != {1}:
        return False
    return is_likely or numbers[0] == 0 or numbers[0] > 1000 or len(numbers) > 5


def _is_units(row: Row) -> bool:
    return all(UNIT.fullmatch(cell.strip()) for cell in row)


class _Pattern:
    """What the rows of data are like, judged from some that are past any titles."""

    def __init__(self, rows: list[Row]) -> None:
        head = rows[:SPARE_ROWS]
        self.sample = head[min(len(head) // 2, max(1, len(head) - SAMPLE_ROWS)) :]
        require_shape(1, max(map(_extent, head)))
        self.sample = self.sample[: 1 + 20_000 // max(map(len, head))]
        self.filled = median_high(map(_filled, self.sample))
        votes: Counter[int] = Counter()
        for row in self.sample:
            votes.update(
                {i: 1 if is_number(cell) else -is_word(cell) for i, cell in enumerate(row)}
            )
        self.numeric = {place for place, vote in votes.items() if vote > 0}

    def words(self, row: Row) -> int:
        """How many words the row has where numbers belong."""
        return sum(is_word(cell) for place, cell in enumerate(row) if place in self.numeric)

    def is_wide(self, row: Row) -> bool:
        return _filled(row) * 2 > self.filled or (_filled(row) == 1 and not row[0].strip())

    def is_heading(self, row: Row) -> bool:
        """A few words among numbers are more likely slips in a row of data."""
        words = self.words(row)
        return words > sum(map(is_number, row)) or (words > 0 and _counts_up(row, is_likely=True))

    def recurs(self, row: Row, later: list[Row]) -> bool:
        seen = {(i, category_key(cell)) for other in later for i, cell in enumerate(other)}
        return any(cell and (i, category_key(cell)) in seen for i, cell in enumerate(row))


def _find_header(rows: list[Row], pattern: _Pattern) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row of data."""
    head = rows[:SPARE_ROWS]
    full = (
        index
        for index, row in enumerate(head)
        if _filled(row) >= pattern.filled and not pattern.words(row) and row[0][:1] != "#"
    )
    first = next(full, min(1, len(rows) - 1))
    if not pattern.numeric:
        is_data = pattern.recurs(rows[first], rows[first + 1 : 10 * SPARE_ROWS])
        return (None, first) if is_data else (first, first + 1)

    def merit(index: int) -> tuple[bool, int, bool, int]:
        row = rows[index]
        fits = _extent(row) <= max(map(len, pattern.sample))
        return fits, _filled(row), not _is_units(row) and len({*row}) == len(row), index

    wide = [index for index in range(first) if pattern.is_wide(rows[index])]
    if headings := [index for index in wide if pattern.is_heading(rows[index])]:
        return max(headings, key=merit), max(headings) + 1
    if _counts_up(rows[first]) and not any(map(_counts_up, head[first + 1 :])):
        return first, first + 1
    data = (
        i
        for i in range(first)
        if any(map(is_number, rows[i])) and (i in wide or not pattern.words(rows[i]))
    )
    return None, next(data, first)


def _given_header(grid: Grid, header_row: int, pattern: _Pattern) -> tuple[int | None, int]:
    if header_row == 0:
        return None, next(i for i, row in enumerate(grid.rows) if pattern.is_wide(row))
    if header_row not in grid.lines:
        raise TableError(f"line {header_row} cannot be the header, since there is nothing on it")
    index = grid.lines.index(header_row)
    return index, index + 1


def _footer_start(rows: list[Row], start: int, pattern: _Pattern) -> int:
    firsts = Counter(row[0] for row in rows[start:])
    end = len(rows)
    while end > max(start + 1, len(rows) - SPARE_ROWS):
        row = rows[end - 1]
        label = next(cell for cell in row if cell.strip())
        remark = is_word(label) and (
            pattern.words(row) > sum(map(is_number, row))
            or (_filled(row) == 1 < pattern.filled and (len(row) == 1 or pattern.filled > 2))
        )
        if not (remark or SUMMARY.fullmatch(label.strip())) or firsts[label] > 1:
            break
        end -= 1
    return end


def _even(rows: list[Row], lines: list[int], width: int, blanks: bool, notes: list[str]) -> None:
    """Makes every row as wide as the table."""
    require_shape(len(rows), width)
    short = []
    for row, line in zip(rows, lines, strict=True):
        if len(row) == width and (row[-1] or not blanks):
            continue
        if _extent(row) > width or (blanks and _extent(row) < width):
            cause = (
                "mark a missing cell with NA, and put text with spaces in quotation marks"
                if blanks
                else "a cell that holds the separator needs quotation marks"
            )
            has = counted(_extent(row), "cell")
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
    if blanks and names[0] == "#" and _extent(names) > width:
        del names[0]
    # R's write.table gives the column of row names no place in the header.
    one_short = _extent(names) == width - 1 and (blanks or len(names) < width)
    if one_short and len({row[0] for row in body if "." not in row[0]}) == len(body):
        names.insert(0, "")
    return names[: _extent(names)]


def lay_out(grid: Grid, header_row: int | None, notes: list[str]) -> Layout:
    rows, lines, blanks = grid.rows, grid.lines, grid.separator == BLANKS
    if not rows:
        raise TableError("there are no cells in it")
    pattern = _Pattern(rows)
    if header_row is None:
        header, start = _find_header(rows, pattern)
    else:
        header, start = _given_header(grid, header_row, pattern)
    if header is not None and pattern.numeric and start < len(rows) and _is_units(rows[start]):
        start += 1
    end = _footer_start(rows, start, pattern)
    heading = [] if header is None else rows[header]
    repeats = {i for i in range(start, end) if rows[i] == heading and pattern.words(heading)}
    comments = {
        i
        for i in range(start, end)
        if rows[i][0][:1] == "#" and (rows[i][0][:2] in ("#", "# ") or len(rows[i]) == 1)
        if len(rows[i]) != len(pattern.sample[-1]) or pattern.words(rows[i])
    }
    skipped = {
        "above the data": [i for i in range(start) if i != header],
        "repeating the header": sorted(repeats),
        "with comments": sorted(comments),
        "below the data": list(range(end, len(rows))),
    }
    for where, indices in skipped.items():
        if indices:
            first = quoted(tidy(" ".join(rows[indices[0]])))
            notes.append(f"Skipped {on_lines([lines[i] for i in indices])}, {where}: {first}.")
    if grid.blank_lines:
        notes.append(f"Skipped {counted(grid.blank_lines, 'blank line')}.")

    kept = [i for i in range(start, end) if i not in repeats and i not in comments]
    if not kept:
        raise TableError(f"there are no rows of data below the header on line {lines[start - 1]}")
    require(len(kept), grid.max_rows, "rows")
    body, body_lines = [rows[i] for i in kept], [lines[i] for i in kept]
    usual = median_high(map(_extent, body[:SPARE_ROWS]))
    names = _names(heading, usual, body, blanks) if heading else []
    if blanks and names and len(names) != usual:
        raise TableError(
            f"line {lines[header or 0]} has {counted(len(names), 'name')}, but the rows have "
            f"{counted(usual, 'cell')}; put names with spaces in quotation marks"
        )
    length = usual if blanks else median_high(map(len, body[:SPARE_ROWS]))
    width = max(len(names), length)
    _even(body, body_lines, width, blanks, notes)
    names += [""] * (width - len(names))
    if header is None and header_row is None:
        notes.append(f"Found no header: line {body_lines[0]} looks like data.")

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
