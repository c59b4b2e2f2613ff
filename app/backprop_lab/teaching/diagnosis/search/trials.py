"""Tries many edits of one line at once, as far as one quantity that the learner showed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import log

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.teaching.diagnosis.search.edits import UNKNOWN, Edit
from backprop_lab.teaching.diagnosis.search.evidence import Seen
from backprop_lab.teaching.diagnosis.search.formulas import (
    Formula,
    Key,
    Scope,
    parse,
    substituted,
)
from backprop_lab.teaching.diagnosis.search.program import (
    Formulas,
    Program,
    Values,
    consequences,
    sources,
)

VALUES_AT_ONCE = 2**17
# Edits that fit one quantity are mostly one function written in many ways.
MOST_FITS = 6
# The numbers that a stray factor is made of, and what each costs.
FACTORS = {
    "1": 0.0,
    "m": 1,
    "2": 1,
    "outputs": 2,
    "inputs": 2,
    "lam": 2,
    "alpha": 2,
    "m * m": 2,
    "3": 2,
    "4": 2,
}


class Trial:
    """Each edit is made to `changed`, which is one line or the same line in several layers."""

    def __init__(
        self,
        program: Program,
        formulas: Formulas,
        values: Values,
        changed: Sequence[Key],
        target: Key,
    ) -> None:
        self._program, self._formulas, self._values = program, formulas, values
        self._changed, self._target = changed, target
        between = consequences(formulas, changed) & sources(formulas, [target])
        self._lines = [key for key in formulas if key in between]

    def fitting(self, edits: Sequence[Edit], seen: Seen) -> list[Edit]:
        """The cheapest of those that give what was seen."""
        plain = [edit for edit in edits if not edit.has_unknown]
        fits = []
        for members, stack in self._outcomes([edit.formula for edit in plain]):
            fits += [plain[member] for member in members[seen.matches(stack)]]
        fits += self._solved([edit for edit in edits if edit.has_unknown], seen)
        return sorted(fits, key=lambda edit: edit.cost)[:MOST_FITS]

    def _outcomes(self, formulas: list[Formula]) -> Iterator[tuple[Array, Array]]:
        """The target's values, in stacks, each with the places of its formulas in the list."""
        count = max(2, VALUES_AT_ONCE // self._program.most)
        for start in range(0, len(formulas), count):
            members = np.arange(start, min(start + count, len(formulas)))
            yield from self._carry(formulas, members, self._values, self._lines)

    def _carry(
        self, formulas: list[Formula], members: Array, values: Values, lines: list[Key]
    ) -> Iterator[tuple[Array, Array]]:
        """Edits are worked out one by one. The lines after them take a whole stack at a time."""
        values = dict(values)
        for at, key in enumerate(lines):
            if key in self._changed:
                for kept, stack in self._by_shape(formulas, members, values, key[1], not at):
                    theirs = {k: v[kept] if v.ndim > 2 else v for k, v in values.items()}
                    yield from self._carry(
                        formulas, members[kept], theirs | {key: stack}, lines[at + 1 :]
                    )
                return
            try:
                values[key] = Scope(values, key[1], self._program.most)[self._formulas[key]]
            except ValueError:
                return
        yield members, values[self._target]

    def _by_shape(
        self, formulas: list[Formula], members: Array, values: Values, layer: int, is_first: bool
    ) -> Iterator[tuple[list[int], Array]]:
        most = self._program.most
        shared, groups = Scope(values, layer, most), defaultdict[object, dict[int, Array]](dict)
        for place, member in enumerate(members.tolist()):
            # Code whose shapes do not fit, or that reads what a layer lacks, would not have run.
            try:
                value = (shared if is_first else Scope(values, layer, most, place))[
                    formulas[member]
                ]
            except (ValueError, KeyError):
                continue
            groups[value.shape][place] = value
        for group in groups.values():
            yield list(group), np.array(list(group.values()))

    def _solved(self, edits: list[Edit], seen: Seen) -> Iterator[Edit]:
        """The target is a straight line in the unknown, so its values at 0 and 1 settle it."""
        formulas = [substituted(e.formula, UNKNOWN, end) for e in edits for end in (0.0, 1.0)]
        ends = {
            member: seen.aligned(matrix)
            for members, stack in self._outcomes(formulas)
            for member, matrix in zip(members.tolist(), stack, strict=True)
        }
        for number, edit in enumerate(edits):
            start, end = ends.get(2 * number), ends.get(2 * number + 1)
            if start is None or end is None:
                continue
            slope, wanted = (end - start) / seen.tolerance, (seen.values - start) / seen.tolerance
            value = float((slope * wanted).sum() / np.square(slope).sum())
            # The answer carries the rounding too.
            if (np.abs(wanted - value * slope) <= 2).all():
                for constant, cost in self._constants(value, 2 / np.abs(slope).max()):
                    yield edit.with_unknown(constant, cost)

    def _constants(self, value: float, doubt: float) -> Iterator[tuple[Formula, float]]:
        """What that number may have been written as. A bare number costs all of its digits."""
        scope = Scope(self._values, 0, self._program.most)
        size = {text: scope[parse(text)].item() for text in FACTORS}
        for (above, cost), (below, more) in product(FACTORS.items(), repeat=2):
            if size[below] and abs(abs(value) - size[above] / size[below]) <= doubt < abs(value):
                ratio = parse(above if below == "1" else f"{above} / ({below})")
                yield (ratio if value > 0 else ("negative", ratio)), cost + more + (value < 0)
        for digits in range(1, 16):
            if abs((rounded := float(f"{value:.{digits}g}")) - value) <= doubt / 4:
                yield rounded, 3 + digits * log(10)
                return
