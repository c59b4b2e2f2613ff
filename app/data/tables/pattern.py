"""Tells headings and remarks from rows of data, by comparing a line with the table's columns."""

import re
from collections import Counter
from itertools import pairwise
from math import isclose
from statistics import median_high

from app.data.tables.cells import OTHER_MARK, category_key, is_number, is_word, parse_number
from app.data.tables.grid import SPARE_ROWS, Row, extent

SAMPLE_CELLS = 20_000
TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
MEAN = re.compile(r"(mean|average):?", re.IGNORECASE)
UNIT = re.compile(r"[(\[].*[)\]]|[cmk]?[mg]|%|°[CF]?|-*")
PROSE = re.compile(r"^[#*©]\s|:(\s|$)|\S(\s+\S+){3}")


def filled(row: Row) -> int:
    """The first cell always counts, since R and pandas leave it out of a header."""
    return 1 + sum(1 for cell in row[1:] if cell.strip())


def _is_numbering(row: Row) -> bool:
    """Whether the row's numbers may be names: years in order, or 0, 1, 2, or 1, 2, 3."""
    cells = [cell.strip() for cell in row if is_number(cell)]
    if not cells or not all(re.fullmatch(r"[0-9]{1,4}", cell) for cell in cells):
        return False
    numbers, has_word = [*map(int, cells)], any(map(is_word, row))
    if all(1800 <= number <= 2100 for number in numbers):
        steps = {(after > before) - (after < before) for before, after in pairwise(numbers)}
        return steps in ({1}, {-1}) and (has_word or len(numbers) > 2)
    fewest = 2 if has_word else 3 if numbers[0] == 0 else 6
    return len(numbers) >= fewest and numbers in ([*range(n, n + len(numbers))] for n in (0, 1))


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
        votes: Counter[int] = Counter()
        for row in self.sample:
            votes.update({i: is_number(cell) - is_word(cell) for i, cell in enumerate(row)})
        self.numeric = {place for place, vote in votes.items() if vote > 0}
        # Copies of a row count once, so that a repeated header does not vouch for itself.
        others = {*map(tuple, self.head)} if self.numeric else self.head
        self.seen = Counter((i, category_key(c)) for row in others for i, c in enumerate(row))

    def numbers(self, row: Row) -> int:
        """How many of the row's cells are numbers, or marks such as NA that stand for one."""
        return sum(1 for cell in row if cell.strip() and not is_word(cell))

    def strays(self, row: Row) -> int:
        """How many words the row has where numbers belong."""
        return sum(is_word(cell) for place, cell in enumerate(row) if place in self.numeric)

    def known(self, row: Row) -> int:
        """How many of the row's words are also in another row of the same column."""
        itself = row in self.head
        return sum(is_word(c) and self.seen[i, category_key(c)] > itself for i, c in enumerate(row))

    def is_heading(self, row: Row) -> bool:
        """Whether the row is more unlike its columns than like them."""
        if filled(row) * 2 <= self.filled or extent(row) < min(2, self.length):
            return False
        strays, known = self.strays(row), self.known(row)
        if _is_numbering(row):
            return not known and sum(map(_is_numbering, self.head[:SPARE_ROWS])) == 1
        if strays:
            return strays > self.numbers(row) and strays >= known
        return not (known or self.numbers(row)) and filled(row) >= self.filled

    def is_units(self, row: Row) -> bool:
        looks_so = all(UNIT.fullmatch(cell.strip()) and not is_number(cell) for cell in row)
        return looks_so and bool(self.numeric) and not self.known(row)

    def is_sentence(self, row: Row) -> bool:
        """Between blanks a sentence falls into cells, which are the wrong number or all words."""
        strays = {cell for i, cell in enumerate(row) if i in self.numeric and is_word(cell)}
        is_misfit = extent(row) != median_high(map(extent, self.sample)) or len(strays) > 1
        is_wordy = sum(map(is_word, row)) > self.numbers(row) and not self.known(row)
        return self.blanks and is_misfit and is_wordy

    def is_comment(self, row: Row) -> bool:
        marked = row[0][:1] == "#" and (row[0][:2] in ("#", "# ") or len(row) == 1)
        return marked and (
            len(row) != self.length or row[0].count(" ") > 1 or self.strays(row) > self.known(row)
        )

    def is_remark(self, row: Row) -> bool:
        """Whether a line at the table's edge is a title, a total or a footnote, and so not data."""
        place, label = next((i, cell.strip()) for i, cell in enumerate(row) if cell.strip())
        if not is_word(label):
            return False
        column = [other[place] for other in self.rows if other is not row and len(other) > place]
        if row[place] in column:
            return False
        if TOTAL.fullmatch(label) or self.is_comment(row) or self.is_sentence(row):
            return True
        if MEAN.fullmatch(label):
            return place in self.numeric or any(self._holds_means(row, m) for m in OTHER_MARK)
        is_prose = bool(PROSE.search(label))
        if place in self.numeric:
            is_misfit = is_prose or len(row) != self.length or extent(row[place:]) == 1
            return is_misfit and self.strays(row) >= self.numbers(row) and not self.known(row)
        some = column[:SPARE_ROWS]
        prose_is_usual = sum(bool(PROSE.search(cell)) for cell in some) * 2 > len(some)
        is_sparse = filled(row) < self.filled or self.strays(row) > self.numbers(row)
        return len(row) == 1 < self.length or (is_prose and is_sparse and not prose_is_usual)

    def _holds_means(self, row: Row, decimal: str) -> bool:
        """Average may be a category, so the row's numbers decide."""
        rows = [other for other in self.rows if len(other) == len(row) and other is not row]
        for place in self.numeric & {i for i, cell in enumerate(row) if is_number(cell)}:
            *column, given = (parse_number(each[place], decimal) for each in [*rows, row])
            values = [value for value in column if value is not None]
            mean = sum(value / len(values) for value in values)
            if given is None or not isclose(mean, given, rel_tol=0.02):
                return False
        return True
