"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import re
from collections.abc import Iterable
from io import StringIO

# Where decimals have commas, a spreadsheet splits at semicolons and overlooks our quotes, so a
# cell may also start in the middle of a text. Some trim spaces before they look for a formula.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ \n"]*[=+\-@\t\r])""")


def _cell(value: object) -> object:
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value


def to_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Numbers keep every digit, and None is an empty cell."""
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()
