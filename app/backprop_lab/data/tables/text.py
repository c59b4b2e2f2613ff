"""Splits a text file into cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from backprop_lab.data.tables.cells import is_number
from backprop_lab.data.tables.errors import TableError
from backprop_lab.data.tables.grid import Grid, Row, require_room

BLANKS = "blanks"
# Of two that divide a file equally well, the one that is rarer inside a cell comes first.
SEPARATORS = "\t;|,"
START, END = r"(?<![^\s,;|])", r"(?![^\s,;|])"
# Only double quotes may span lines, since single ones that seem to are apostrophes.
QUOTED = {'"': re.compile(f'{START}"[^"]*"{END}'), "'": re.compile(rf"{START}'[^'\n]*'{END}")}
HEAD_LINES, HEAD_CHARACTERS, SAMPLE_CHARACTERS = 60, 1_000_000, 2_000


def decode(data: bytes, notes: list[str]) -> str:
    """The text, with every line ending as a line feed."""
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise TableError(
            "this is not text in a known encoding, a workbook, or NumPy or MATLAB arrays; "
            "save it as CSV in UTF-8"
        )
    if not (encoding := decoded.original_encoding or "utf-8").startswith("utf"):
        notes.append(
            f"The file is not in UTF-8, so it was read as {encoding.replace('cp', 'Windows-')}. "
            "If its letters look wrong, save it in UTF-8 and load it again."
        )
    # Ctrl-Z ends files from DOS, and Python on Windows often writes two carriage returns.
    return re.sub(r"\r\r\n|\r\n?", "\n", text.removeprefix("\ufeff").removesuffix("\x1a"))


def _head(text: str) -> list[tuple[int, str]]:
    lines = enumerate(io.StringIO(text[:HEAD_CHARACTERS]), 1)
    return list(islice(((n, line.rstrip("\n")) for n, line in lines if line.strip()), HEAD_LINES))


def _has_decimal_commas(line: str) -> bool:
    """As 1,5 2,5 has, where the commas are as regular as the blanks."""
    parts = line.split()
    bare = all(re.fullmatch(r"[-+]?\d+(,\d+)?|[^,]+", part) for part in parts)
    return bare and len(parts) > 1


def _masked(head: str, quote: str) -> list[str]:
    """The lines, with a plain word in place of each quoted cell."""
    return QUOTED[quote].sub("text", head.replace(quote * 2, "x")).split("\n")


def _agreement(lines: list[str], separator: str | None) -> int:
    """How many of the lines the separator divides into one number of cells. None is blanks."""
    widths = Counter(len(line.split(separator)) for line in lines)
    return max((count for width, count in widths.items() if width > 1), default=0)


def _quote_in(head: str) -> str:
    """The single mark only if it mostly encloses cells, and leaves the lines no less even."""
    enclosed = {mark: len(QUOTED[mark].findall(head)) for mark in QUOTED}
    lines = {mark: _masked(head, mark) for mark in QUOTED}
    even = {mark: max(_agreement(lines[mark], s) for s in [*SEPARATORS, None]) for mark in QUOTED}
    unclosed = sum(bool(re.search(f"{START}'", line)) for line in lines["'"])
    return "'" if enclosed["'"] - unclosed > enclosed['"'] and even["'"] >= even['"'] else '"'


def _find_separator(head: str, quote: str) -> str:
    """The one that divides the most lines alike, or failing that gives the most numbers."""
    lines = _masked(head, quote)
    lines = [line for line in lines if not line.startswith("#")] or lines

    def merit(separator: str) -> tuple[int, int]:
        cells = (cell for line in lines for cell in line[:SAMPLE_CHARACTERS].split(separator))
        return _agreement(lines, separator), sum(map(is_number, cells))

    best = max(SEPARATORS, key=merit)
    if best == "," and all(map(_has_decimal_commas, lines[len(lines) // 2 :])):
        return BLANKS
    is_usual = sum(best in line for line in lines) * 2 > len(lines)
    return best if is_usual or _agreement(lines, best) > _agreement(lines, None) else BLANKS


def _refuse_resaved(head: list[tuple[int, str]]) -> None:
    """A spreadsheet that expects commas pads a file of semicolons with them."""
    counts = {(line.count(";") > 1, line.count(";"), line.count(",")) for _, line in head}
    if len(head) > 2 and len(counts) == 1 and counts.pop()[0] and head[0][1].endswith(","):
        raise TableError(
            f"line {head[0][0]} is separated by semicolons but padded with commas, as if a "
            "spreadsheet had split it in the wrong places; use the original file, or remove the "
            "commas at the ends of the lines"
        )


def _height(row: Row, line: int, separator: str, quote: str) -> int:
    """How many lines the row takes. Double quotes may hold line breaks, but not whole rows."""
    later = [part for cell in row for part in cell.split("\n")[1:] if part]
    holds_row = any(part.count(separator) >= max(1, len(row) - 1) for part in later)
    if (holds_row and separator != " ") or (later and quote == "'"):
        raise TableError(f"line {line} opens a quotation mark that is not closed on it")
    return 1 + sum(cell.count("\n") for cell in row)


def split_rows(text: str, separator: str, quote: str, max_rows: int) -> Grid:
    grid = Grid(max_rows, separator=separator)
    if separator == BLANKS:
        text, separator = text.replace("\t", " "), " "
    else:
        require_room(text.count(separator))
    # StringIO would take four bytes for each character.
    source = io.TextIOWrapper(io.BytesIO(text.rstrip("\n").encode()), "utf-8", newline="\n")
    reader = csv.reader(source, delimiter=separator, quotechar=quote, skipinitialspace=True)
    last = 0
    try:
        for row in filter(any, reader):
            end, height = reader.line_num, 1
            if end > last + 1:
                height = _height(row, end - sum(cell.count("\n") for cell in row), separator, quote)
            if row[0].strip() or any(map(str.strip, row)):
                grid.add(row, end - height + 1, height)
            last = end
    except csv.Error:
        cause = "has a cell too long to read; a quotation mark may not be closed"
        raise TableError(f"the row after line {last} {cause}") from None
    return grid


def _may_be_aligned(tabbed: Grid) -> bool:
    """Whether its tabs may be there only to line the columns up."""
    several = (sum(map(is_number, cell.split())) > 1 for cell in tabbed.rows[-1])
    return len({*map(len, tabbed.rows)}) > 1 or any(several)


def _is_aligned(tabbed: Grid, aligned: Grid) -> bool:
    """Whether, from the first full row on, blanks give an even table that tabs do not."""
    widths = [len(row) - row.count("") for row in aligned.rows]
    start = widths.index(widths[-1])
    # A title may have as many words as the table has columns, but then the header follows it.
    rest = tabbed.rows[start : start + 2]
    if len(rest) == 2 and len(rest[0]) == 1 and not any(map(is_number, rest[1])):
        start += 1
    if len({*widths[start:]}) > 1 or start > len(widths) / 2 or aligned.lines != tabbed.lines:
        return False
    if len({*map(len, tabbed.rows[start:])}) > 1:
        return True
    has_header = start > 0 and len(tabbed.rows[start - 1]) == len(tabbed.rows[-1])
    return widths[-1] > len(tabbed.rows[-1]) and not has_header


def split_text(text: str, separator: str | None, max_rows: int) -> Grid:
    if not (head := _head(text)):
        raise TableError("the file is empty")
    if re.match(r"\s*(<[?!a-z][^,;\t]*>\s*($|<)|[{\[]\s*([{\[]|\"[^\"]*\":|$))", head[0][1]):
        raise TableError("this is a web page, XML or JSON, not a table; save it as CSV")
    if head[0][1].startswith("# Created by Octave"):
        raise TableError("this is Octave's own text format; save it with save -v7")
    if separator is None:
        _refuse_resaved(head)
    quote = _quote_in(top := "\n".join(line for _, line in head))
    found = separator or _find_separator(top, quote)
    grid = split_rows(text, found, quote, max_rows)
    if separator is None and found == "\t" and grid.rows and _may_be_aligned(grid):
        aligned = split_rows(text, BLANKS, quote, max_rows)
        return aligned if _is_aligned(grid, aligned) else grid
    return grid
