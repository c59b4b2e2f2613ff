"""Splits a text file into cells."""

import csv
import io
import re
from itertools import islice

from app.data.tables.cells import is_number
from app.data.tables.errors import TableError
from app.data.tables.grid import Grid, Row, require_room

BLANKS = "blanks"
SEPARATORS = [",", ";", "\t", "|", " "]
# Other code pages are left out, since with them short files of numbers are often garbled.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
HEAD_LINES, SAMPLE_LINES, SAMPLE_CHARACTERS = 60, 20, 10_000


def decode(data: bytes) -> str:
    """The text, with every line ending as a line feed."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    advice = "not text, a workbook, or NumPy or MATLAB arrays; save it as CSV in UTF-8"
    if match is None:
        raise TableError(f"this is {advice}")
    if "\0" in (text := str(match)):
        line = 1 + text.count("\n", 0, text.index("\0"))
        raise TableError(f"line {line} holds a NUL character, so this is {advice}")
    # Ctrl-Z ends files from DOS, and Python on Windows often writes two carriage returns.
    return re.sub(r"\r\r\n|\r\n?", "\n", text.removeprefix("\ufeff").removesuffix("\x1a"))


def _head(text: str) -> list[tuple[int, str]]:
    lines = enumerate(io.StringIO(text[: 100 * SAMPLE_CHARACTERS]), 1)
    return list(islice(((n, line.rstrip("\n")) for n, line in lines if line.strip()), HEAD_LINES))


def _has_decimal_commas(line: str) -> bool:
    """As 1,5 2,5 has, where the commas are as regular as the blanks."""
    parts = line.split()
    bare = all(re.fullmatch(r"[-+]?\d+(,\d+)?|[^,]+", part) for part in parts)
    return bare and len(parts) > 1


def _dialect(lines: list[str], separator: str | None) -> tuple[str, str]:
    """The separator and the quote, judged from lines that are past any titles."""
    from clevercsv import Detector

    lines = [line for line in lines if not line.startswith("#")] or lines
    sample = "\n".join(line.strip(" ") for line in lines[-SAMPLE_LINES:])[:SAMPLE_CHARACTERS]
    allowed = [separator.replace(BLANKS, " ")] if separator else SEPARATORS
    # Padding would otherwise outnumber the separators.
    dialect = Detector().detect(re.sub(r" *([,;|\t]) +| +(?=[,;|\t])", r"\1", sample), allowed)
    found = dialect.delimiter if dialect else None
    if found == "," and all(map(_has_decimal_commas, lines[len(lines) // 2 :])):
        found = " "
    quote = "'" if dialect and dialect.quotechar == "'" else '"'
    return separator or (found or " ").replace(" ", BLANKS), quote


def _refuse_resaved(head: list[tuple[int, str]]) -> None:
    """A spreadsheet that expects commas pads a file of semicolons with them."""
    counts = {(line.count(";") > 1, line.count(";"), line.count(",")) for _, line in head}
    if len(head) > 2 and len(counts) == 1 and counts.pop()[0] and head[0][1].endswith(","):
        raise TableError(
            f"line {head[0][0]} is separated by semicolons but padded with commas, as if a "
            "spreadsheet had split it in the wrong places; use the original file, or remove the "
            "commas at the ends of the lines"
        )


def _height(row: Row, line: int, separator: str) -> int:
    """How many lines the row takes. A cell may hold line breaks, but not whole rows."""
    later = [part for cell in row for part in cell.split("\n")[1:] if part]
    if any(part.count(separator) >= max(1, len(row) - 1) for part in later) and separator != " ":
        raise TableError(f"line {line} opens a quotation mark that is not closed on it")
    return 1 + sum(cell.count("\n") for cell in row)


def _split(text: str, separator: str, quote: str, max_rows: int) -> Grid:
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
                height = _height(row, end - sum(cell.count("\n") for cell in row), separator)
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
    found, quote = _dialect([line for _, line in head], separator)
    grid = _split(text, found, quote, max_rows)
    if separator is None and found == "\t" and grid.rows and _may_be_aligned(grid):
        aligned = _split(text, BLANKS, quote, max_rows)
        return aligned if _is_aligned(grid, aligned) else grid
    return grid
