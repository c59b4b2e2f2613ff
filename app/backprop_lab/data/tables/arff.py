"""Reads Weka's ARFF files.

SciPy reads the declarations. The rows are split as any text file's are, because SciPy's own
reading of them refuses accents and mixed quoting, and silently drops a row's extra cells.
"""

import csv
import io
import re
from urllib.parse import quote, unquote

from backprop_lab.data.tables.cells import tidy
from backprop_lab.data.tables.columns import read_numbers, text_column
from backprop_lab.data.tables.errors import MOST_COLUMNS, TableError, require, require_shape
from backprop_lab.data.tables.layout import unique_names
from backprop_lab.data.tables.table import Column
from backprop_lab.data.tables.text import split_rows
from backprop_lab.data.tables.wording import counted

COMMENT_OR_QUOTED = re.compile(r"""%.*|(?<![^\s,{])(['"])((?:\\.|(?!\1)[^\\\n])*+)\1""")
DATA = re.compile(r"^[ \t]*@data[ \t]*$", re.IGNORECASE | re.MULTILINE)
FREE_TEXT = re.compile(r"^(@attribute\s+\S+)\s+(string|date)\b.*", re.IGNORECASE)


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s|%.*)*+@relation\s", text, re.IGNORECASE))


def _without_quotes(text: str) -> str:
    """Drops comments, and escapes quoted text as in a URL, so that it is one plain word."""
    return COMMENT_OR_QUOTED.sub(lambda m: quote(re.sub(r"\\(.)", r"\1", m[2] or "")), text)


def _attributes(header: str) -> dict[str, str]:
    """Each attribute's type, by its name."""
    from scipy.io.arff import loadarff

    require(header.lower().count("@attribute"), MOST_COLUMNS, "columns")
    # SciPy refuses strings and many forms of date, which are text here as categories are.
    lines = (line.replace("{", " {", 1).strip() for line in header.split("\n"))
    declarations = "\n".join(FREE_TEXT.sub(r"\1 {text}", line) for line in lines)
    # It also lifts the limit on a cell's length for the whole process.
    longest = csv.field_size_limit()
    try:
        _, declared = loadarff(io.StringIO(f"{declarations}\n@data\n"))
    except Exception as error:
        cause = unquote(str(error))[:200]
        raise TableError(f"the attributes of this ARFF file cannot be read: {cause}") from error
    finally:
        csv.field_size_limit(longest)
    if "relational" in declared.types():
        raise TableError("ARFF's relational attributes are not read; save it as CSV")
    return dict(zip(declared.names(), declared.types(), strict=True))


def read_arff(text: str, max_rows: int, notes: list[str]) -> tuple[Column, ...]:
    header, *data = DATA.split(_without_quotes(text), maxsplit=1)
    types = _attributes(header)
    # The header's line breaks stay, so that messages give the lines of the file.
    body = "\n" * header.count("\n") + "".join(data)
    grid = split_rows(body, "," if "," in body else "\t", '"', max_rows)
    if not grid.rows:
        raise TableError("this ARFF file has no rows below a line that says @data")
    require(len(grid.rows), max_rows, "rows")
    require_shape(len(grid.rows), len(types))
    for row, line in zip(grid.rows, grid.lines, strict=True):
        if any(cell.startswith("{") for cell in row):
            raise TableError(f"line {line} is a sparse or weighted row of ARFF; save it as CSV")
        if len(row) != len(types):
            declared = counted(len(types), "attribute")
            raise TableError(f"line {line} has {counted(len(row), 'cell')} for {declared}")

    columns = []
    names = unique_names([tidy(unquote(name)) or "unnamed" for name in types], notes)
    for place, (name, kind) in enumerate(zip(names, types.values(), strict=True)):
        cells, column = [unquote(row[place].strip()) for row in grid.rows], None
        if kind == "numeric":
            (column,), _ = read_numbers([name], [cells], grid.lines, ".", ",", notes)
        columns.append(column or text_column(name, cells, {"?", ""}, notes))
    return tuple(columns)
