"""Tells headings and remarks from rows of data, by comparing a line with the table's columns.

A cell that is odd in its column speaks against data, and a word that recurs in it speaks for data.
"""

import re
from collections import Counter
from itertools import pairwise, zip_longest
from math import isclose
from statistics import median_high

from backprop_lab.data.tables import cells
from backprop_lab.data.tables.grid import SPARE_ROWS, Row, extent

SAMPLE_CELLS = 20_000
TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
MEAN = re.compile(r"(mean|average):?", re.IGNORECASE)
UNIT = re.compile(r"[(\[].*[)\]]|[^\W\d]{1,2}|[^\W\d]+/\S+|sec|min|years|%|°[CF]?|-*")
PROSE = re.compile(r"^[#*©]\s|:(\s|$)|\S(\s+\S+){3}|\d[-/]\d+[-/]\d|\d\.\d+\.\d{4}")


def filled(row: Row) -> int:
    """The first cell always counts, since R and pandas leave it out of a header."""
    return 1 + sum(1 for cell in row[1:] if cell.strip())


def _form(cell: str) -> str:
    """A year, so many digits, another number, prose, or so many words."""
    if re.fullmatch(r"(18|19|20)\d\d", cell := cell.strip()):
        return "year"
    if cells.is_number(cell):
        return f"{len(cell)} digits" if cell.isdigit() else "number"
    return "prose" if PROSE.search(cell) else f"{len(cell.split())} words"


class Pattern:
    """What the table's columns hold, judged from its first rows."""

    def __init__(self, rows: list[Row], blanks: bool) -> None:
        self.rows, self.blanks = rows, blanks
        self.head = rows[: 4 + SAMPLE_CELLS // max(map(len, rows[:SPARE_ROWS]))]
        top = self.head[:SPARE_ROWS]
        # Titles are taken to end by the middle of these, which leaves rows of data.
        self.sample = top[min(len(top) // 2, max(1, len(top) - 40)) :]
        self.length = median_high(map(len, self.sample))
        self.filled = median_high(map(filled, self.sample))
        columns = enumerate(zip_longest(*self.sample, fillvalue=""))
        self.numeric = {
            i for i, c in columns if sum(map(cells.is_number, c)) > sum(map(cells.is_word, c))
        }
        self.body = [row for row in top if filled(row) * 2 > self.filled]
        # Copies of a row count once, so that a repeated header does not vouch for itself.
        others = {*map(tuple, self.head)} if self.numeric else self.head
        self.seen = Counter((i, cells.category_key(c)) for row in others for i, c in enumerate(row))

    def numbers(self, row: Row) -> int:
        """How many of the row's cells are numbers, or marks such as NA that stand for one."""
        return sum(1 for cell in row if cell.strip() and not cells.is_word(cell))

    def strays(self, row: Row) -> list[str]:
        """The words that the row has where numbers belong."""
        return [
            cell for place, cell in enumerate(row) if place in self.numeric and cells.is_word(cell)
        ]

    def known(self, row: Row) -> int:
        """How many of the row's words are also in another row of the same column."""
        itself = row in self.head
        return sum(
            cells.is_word(c) and self.seen[i, cells.category_key(c)] > itself
            for i, c in enumerate(row)
        )

    def recurs(self, row: Row, header: Row | None = None) -> bool:
        """Whether a word is in its column anywhere in the table, which forbids skipping the row."""
        words = [(i, cells.category_key(cell)) for i, cell in enumerate(row) if cells.is_word(cell)]
        others = [other for other in self.rows if other is not row and other is not header]
        return any(
            w in map(cells.category_key, {o[i] for o in others if i < len(o)}) for i, w in words
        )

    def is_odd(self, row: Row, place: int) -> bool:
        """Whether the cell has a form that its column lacks, or is new among words that repeat."""
        column = [c for other in self.body if other != row for c in other[place : place + 1] if c]
        form, counts = _form(cell := row[place]), Counter(map(cells.category_key, column))
        if cells.is_word(cell) and (place in self.numeric or min(counts.values(), default=0) > 1):
            return cells.category_key(cell) not in counts
        # A few numbers look like years by chance, and a few names like prose.
        by_chance = len(column) // 2 if form in ("year", "prose") else 0
        return [*map(_form, column)].count(form) <= by_chance

    def _has_numbers_as_names(self, row: Row) -> bool:
        """It takes two of three signs: an odd word, odd numbers, and a series."""
        places = [i for i, cell in enumerate(row) if cells.is_number(cell)]
        values = [cells.parse_number(row[i].replace(",", "."), ".") or 0 for i in places]
        steps = {round(after - before, 9) for before, after in pairwise(values)} or {0}
        counts_up = steps == {1} and values[0] in (0, 1) and self.head.count(row) == 1
        # A long count needs no other sign, nor does pandas' 0, 1, 2.
        if counts_up and len(values) >= (6 if values[0] else 3 + any(map(cells.is_word, row))):
            return True
        odd_word = any(self.is_odd(row, i) for i, cell in enumerate(row) if cells.is_word(cell))
        odd_numbers = all(self.is_odd(row, i) for i in places)
        years = odd_numbers and len(row) > 2 and all(_form(row[i]) == "year" for i in places)
        is_even = len(steps) == 1 and len(values) > 2
        is_short_count = counts_up and (values[0] == 0 or bool(self.strays(row)))
        is_series = (min(steps) > 0 or max(steps) < 0) and (years or is_even or is_short_count)
        return odd_word + odd_numbers + is_series >= 2

    def is_heading(self, row: Row) -> bool:
        """Whether the row is more unlike its columns than like them."""
        if filled(row) * 2 <= self.filled or extent(row) < min(2, self.length):
            return False
        strays, known = len(self.strays(row)), self.known(row)
        if strays > self.numbers(row):
            return strays >= known
        if any(map(cells.is_number, row)):
            return not known and self._has_numbers_as_names(row)
        return not (known or self.numbers(row)) and filled(row) >= self.filled

    def is_subheading(self, row: Row, header: Row) -> bool:
        """Whether a line under the header has units or more names where numbers belong."""
        if not self.numeric or any(map(cells.is_number, row)):
            return False
        strays = self.strays(row)
        are_units = all(UNIT.fullmatch(cell.strip()) for cell in strays or row)
        return (are_units or len({*strays}) > 1) and not self.recurs(row, header)

    def is_sentence(self, row: Row) -> bool:
        """Between blanks a sentence falls into cells, which are the wrong number or all words."""
        is_uneven = extent(row) != median_high(map(extent, self.sample))
        is_wordy = sum(map(cells.is_word, row)) > self.numbers(row) and not self.known(row)
        return self.blanks and is_wordy and (is_uneven or len({*self.strays(row)}) > 1)

    def is_comment(self, row: Row) -> bool:
        if row[0][:1] != "#" or not (row[0][:2] in ("#", "# ") or len(row) == 1):
            return False
        is_wordy = row[0].count(" ") > 1 or len(self.strays(row)) > self.known(row)
        return is_wordy or len(row) != self.length

    def is_remark(self, row: Row) -> bool:
        """Whether a line at the table's edge is a title, a total or a footnote, and so not data."""
        place, label = next((i, cell.strip()) for i, cell in enumerate(row) if cell.strip())
        strays, numbers = len(self.strays(row)), self.numbers(row)
        if not cells.is_word(label):
            return False
        if TOTAL.fullmatch(label) or self.is_comment(row) or self.is_sentence(row):
            looks_so = True
        elif MEAN.fullmatch(label):
            looks_so = place in self.numeric or any(
                self._holds_means(row, m) for m in cells.OTHER_MARK
            )
        elif extent(row[place:]) == 1:
            looks_so = len(row) < self.length or self.is_odd(row, place)
        elif any(_form(cell) == "prose" and self.is_odd(row, i) for i, cell in enumerate(row)):
            looks_so = strays > numbers or (filled(row) < self.filled and numbers <= 1)
        else:
            looks_so = len(row) != self.length and strays >= max(1, numbers)
        return looks_so and not self.recurs(row)

    def _holds_means(self, row: Row, decimal: str) -> bool:
        """Average may be a category, so the row's numbers decide."""
        rows = [other for other in self.rows if len(other) == len(row) and other is not row]
        for place in self.numeric & {i for i, cell in enumerate(row) if cells.is_number(cell)}:
            *column, given = (cells.parse_number(each[place], decimal) for each in [*rows, row])
            values = [value for value in column if value is not None]
            mean = sum(value / len(values) for value in values)
            if given is None or not isclose(mean, given, rel_tol=0.02):
                return False
        return True
