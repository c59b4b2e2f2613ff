"""CSV in which text stays text when a spreadsheet opens it."""

import csv
from collections.abc import Iterable
from io import StringIO

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _cell(value: object) -> object:
    # Some spreadsheets trim spaces before they look for a formula.
    risky = isinstance(value, str) and value.lstrip(" \n").startswith(FORMULA_STARTS)
    return f"'{value}" if risky else value


def to_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Numbers keep every digit, and None is an empty cell."""
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()
