"""What the learner's code gave for each quantity, and how much that can show."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.teaching.diagnosis.search.formulas import Key

# An entry says something once it is this many times its tolerance.
LEGIBLE = 10
# No two programs can be expected to agree more closely than this.
LAST_BITS = 1e-13


@dataclass(frozen=True)
class Seen:
    """Each array is 2-D, with a row for each unit."""

    values: Array
    resolution: Array
    """How far printing may have moved each value."""
    tolerance: Array
    """That, and what arithmetic in float32 may have lost."""

    def aligned(self, stack: Array) -> Array | None:
        """Matrices in the shape of these values, if they have it. A row will do for a column."""
        shape, own = stack.shape[-2:], self.values.shape
        if shape == own:
            return stack
        return stack.mT if 1 in own and shape == own[::-1] else None

    def matches(self, stack: Array) -> Array:
        """True or false for each matrix of the stack."""
        if (aligned := self.aligned(stack)) is None:
            return np.zeros(stack.shape[:-2], bool)
        return np.asarray((np.abs(aligned - self.values) <= self.tolerance).all((-2, -1)))

    @property
    def is_legible(self) -> bool:
        return bool((np.abs(self.values) > LEGIBLE * self.tolerance).any())


Evidence = Mapping[Key, Seen]


def wrong_in(evidence: Evidence, values: Mapping[Key, Array]) -> list[Key]:
    """The quantities that those values do not account for, in the order of the evidence."""
    return [key for key, seen in evidence.items() if not seen.matches(values[key])]


def surprise(evidence: Evidence, values: Mapping[Key, Array], right: Mapping[Key, Array]) -> float:
    """The logarithm of the odds against `values` fitting by chance, where `right` does not.

    A stray number that is d from the right one, or from 0, lands within r of a guess about once in
    d/r times. Numbers that repeat count once.
    """
    wrong, total = wrong_in(evidence, right), 0.0
    # Printers drop trailing zeros, so a short number that is hit exactly was as fine as any.
    finest = min(filter(None, (seen.resolution.max() for seen in evidence.values())), default=0)
    has_right_part = any(seen.is_legible for key, seen in evidence.items() if key not in wrong)
    for key in wrong:
        seen = evidence[key]
        if (found := seen.aligned(values[key])) is None or not seen.matches(found):
            continue
        distance = np.abs(seen.values)
        if (expected := seen.aligned(right[key])) is not None:
            off = np.abs(seen.values - expected)
            # Zeros that were not rounded, or are among right numbers, are not merely small noise.
            is_exact = not distance.any() and (has_right_part or not finest)
            distance = off if is_exact else np.minimum(off, distance)
        missed = np.maximum(np.abs(found - seen.values), finest + LAST_BITS)
        _, distinct = np.unique(distance, return_index=True)
        total += np.log(np.maximum(distance / missed, 1)).ravel()[distinct].sum()
    return float(total)
