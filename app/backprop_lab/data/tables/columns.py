"""Turns a column's cells into numbers or categories."""

import re
from collections import Counter
from collections.abc import Sequence
from math import nan
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.data.tables.cells import (
    MISSING_NUMBER,
    MISSING_TEXT,
    OTHER_MARK,
    category_key,
    is_gap,
    is_number,
    parse_number,
    tidy,
)
from backprop_lab.data.tables.table import Column
from backprop_lab.data.tables.wording import counted, listed, number_text, on_lines, quoted

# Each finds a cell whose mark can only be a decimal one, since it groups no thousands.
SURE = {
    mark: re.compile(
        rf"\{mark}(?:(?:\d{{1,2}}|\d{{4,}}|\d+[eE][-+]?\d+)|(?:(?<=\d{{4}}.)|(?<=\D0.)|"
        rf"(?<=\{OTHER_MARK[mark]}\d{{3}}.))\d{{3}})[ %€)]*$",
        re.MULTILINE,
    )
    for mark in OTHER_MARK
}
EITHER = re.compile(r"^[-+ ]*[1-9]\d{0,2}[.,]\d{3} *$", re.MULTILINE)
GAPS = {form(gap): "nan" for gap in MISSING_NUMBER for form in (str.lower, str.upper, str.title)}
SPOILT = re.compile(r"[-+]?(inf|infinity|∞)|#(div/0!|value!|ref!|name\?|num!|null!)")
SAMPLE_CELLS = 200
# Beside such codes NA is one of them: North America, or Namibia. NO and OK are answers.
CODE = re.compile(r"(?!NA|NO|OK)[A-Z]{2}|EMEA|APAC|LATAM")

MeaningOfNA = Literal["missing", "category"]


def decimal_marks(cells: Sequence[str]) -> set[str]:
    """The decimal marks that the column shows beyond doubt."""
    joined = "\n" + "\n".join(cells)
    marks = set()
    for mark, sure in SURE.items():
        if mark in joined and (match := sure.search(joined)):
            cell = joined[joined.rfind("\n", 0, match.start()) + 1 : match.end()]
            if parse_number(cell, mark) is not None:
                marks.add(mark)
    return marks


def _plain_numbers(cells: Sequence[str], decimal: str) -> Array | None:
    """The quick way, for a column that holds only bare numbers and gaps."""
    joined = "\t".join(cells)
    if "_" in joined or OTHER_MARK[decimal] in joined:
        return None
    bare = joined.replace(",", ".").split("\t") if decimal == "," else cells
    if len(bare) != len(cells):
        return None
    for attempt in bare, map(GAPS.get, bare, bare):
        try:
            values = np.fromiter(map(float, attempt), float, len(cells))
        except ValueError:
            continue
        return None if np.isinf(values).any() else values
    return None


def gaps_among_words(cells: Sequence[str], na: MeaningOfNA | None) -> set[str]:
    """The cells of a text column that stand for a missing one."""
    words = {cell: tidy(cell) for cell in set(cells)}
    marks = MISSING_TEXT if "+" in words.values() else MISSING_TEXT | {"-"}
    keeps_na = na == "category" if na else any(map(CODE.fullmatch, words.values()))
    # Na is sodium.
    kept = {"Na", "NA"} if keeps_na else {"Na"}
    return {c for c, word in words.items() if category_key(word) in marks and word not in kept}


def text_column(name: str, cells: Sequence[str], gaps: set[str], notes: list[str]) -> Column:
    spellings: dict[str, Counter[str]] = {}
    keys = {}
    for cell, count in Counter(cells).items():
        if cell not in gaps:
            keys[cell] = key = category_key(cell)
            spellings.setdefault(key, Counter())[tidy(cell)] += count
    order = sorted(spellings)
    categories = tuple(max(spellings[key], key=spellings[key].__getitem__) for key in order)
    merged = [
        f"{quoted(spelling)} as {quoted(category)}"
        for key, category in zip(order, categories, strict=True)
        for spelling in spellings[key]
        if spelling != category
    ]
    if merged:
        notes.append(f"In {quoted(name)}, read {listed(merged)}, as spellings of one.")
    codes = {key: code for code, key in enumerate(order)}
    coded = dict.fromkeys(gaps, nan) | {cell: codes[key] for cell, key in keys.items()}
    values = np.fromiter(map(coded.__getitem__, cells), float, len(cells))
    return Column(name, values, categories or None)


def _is_mostly_words(cells: Sequence[str]) -> bool:
    sample = [cell for cell in cells[:: 1 + len(cells) // SAMPLE_CELLS] if not is_gap(cell)]
    return sum(map(is_number, sample)) * 2 < len(sample)


def _number_column(
    name: str, cells: Sequence[str], lines: list[int], marks: list[str], notes: list[str]
) -> Column | None:
    """None if too many of its cells are not numbers."""
    parsed: dict[str, float] = {}
    strays, spoilt, others = set[str](), set[str](), set[str]()
    for cell in dict.fromkeys(cells):
        value = parse_number(cell, marks[0])
        if value is None and marks[1:] and (value := parse_number(cell, marks[1])) is not None:
            others.add(cell)
        parsed[cell] = nan if value is None else value
        if value is None and not is_gap(cell):
            (spoilt if SPOILT.fullmatch(category_key(cell)) else strays).add(cell)
    column = Column(name, np.fromiter(map(parsed.__getitem__, cells), float, len(cells)))

    def find(wanted: set[str]) -> tuple[int, str]:
        places = [place for place, cell in enumerate(cells) if cell in wanted]
        where = on_lines([lines[place] for place in places])
        return len(places), f"{quoted(tidy(cells[places[0]]))} first, on {where}"

    if strays:
        count, where = find(strays)
        numbers = len(cells) - column.missing
        # A word that recurs among a few codes, as "5+" does, is a category like them.
        are_slips = count * 10 <= numbers and len(column.distinct) > 10
        if not (are_slips or (count == 1 and numbers > 2)):
            notes.append(f"Read {quoted(name)} as text, since not all of it is numbers ({where}).")
            return None
    if strays or spoilt:
        count, where = find(strays | spoilt)
        cells_text = counted(count, "cell")
        notes.append(f"In {quoted(name)}, took {cells_text} with no number as missing ({where}).")
    if others:
        notes.append(f"{quoted(name)} mixes decimal points and commas ({find(others)[1]}).")
    if any("%" in cell for cell in parsed):
        notes.append(f"In {quoted(name)}, dropped the per cent sign: 5% is 5.")
    return column


def _note_doubt(column: Column, cells: Sequence[str], lines: list[int], notes: list[str]) -> None:
    joined = "\n".join(cells)
    if match := EITHER.search(joined):
        place = cells.index(match[0]) if match[0] in cells else 0
        notes.append(
            f"In {quoted(column.name)}, read {quoted(match[0].strip())} on line {lines[place]} as "
            f"{number_text(column.values[place])}; if that is wrong, set the decimal mark."
        )


def read_numbers(
    names: list[str],
    cells: list[list[str]],
    lines: list[int],
    decimal: str | None,
    separator: str | None,
    notes: list[str],
) -> tuple[list[Column | None], str]:
    """The columns of numbers, with None for each of text, and their decimal mark. Unless that is
    given, a column may show its own."""
    shown = [set() if decimal else decimal_marks(column) for column in cells]
    votes = Counter(mark for marks in shown for mark in sorted(marks))
    usual = decimal or max(votes, key=votes.__getitem__, default=".")
    if not (decimal or votes) and separator == ";" and any("," in "".join(c) for c in cells):
        usual = ","
    columns = []
    for name, column_cells, own in zip(names, cells, shown, strict=True):
        mark = min(own) if len(own) == 1 else usual
        column = None
        if (values := _plain_numbers(column_cells, mark)) is not None:
            column = Column(name, values)
        elif not _is_mostly_words(column_cells):
            marks = [mark] if decimal else [mark, OTHER_MARK[mark]]
            column = _number_column(name, column_cells, lines, marks, notes)
        in_doubt = separator == ";" or (values is None and not votes) or mark == ","
        if column and not (decimal or own) and in_doubt:
            _note_doubt(column, column_cells, lines, notes)
        columns.append(column)
    return columns, usual


def read_words(
    names: list[str],
    cells: list[list[str]],
    numbers: list[Column | None],
    na: MeaningOfNA | None,
    notes: list[str],
) -> tuple[tuple[Column, ...], MeaningOfNA | None]:
    """All the columns, and what NA was taken for if any column of text has it."""
    given = list(zip(names, cells, numbers, strict=True))
    # A file that writes NA for a missing number writes it for a missing word too.
    if na is None and any(column and column.missing and "NA" in own for _, own, column in given):
        na = "missing"
    columns = []
    found: MeaningOfNA | None = None
    for name, own, column in given:
        if column is None:
            column = text_column(name, own, gaps_among_words(own, na), notes)
            if "NA" in (column.categories or ()):
                found = "category"
                notes.append(f"In {quoted(name)}, read “NA” as a category, not as missing.")
            elif "NA" in map(tidy, set(own)):
                found = found or "missing"
        columns.append(column)
    return tuple(columns), found
