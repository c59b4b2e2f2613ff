"""How far a pasted number may be from the value that the learner's code computed."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.teaching.diagnosis.reading import Block

# Nobody prints a gradient as whole numbers, so a 0 among no decimals is taken to have four.
USUAL_RESOLUTION = 5e-5
# What arithmetic in float32 loses: a share of the largest entry, and the last bits of a − y.
SHARE_LOST, FLOAT32_FLOOR, FLOAT64_FLOOR = 2e-6, 3e-7, 1e-12
# Right code often adds up to this much to a, so as never to divide by 0. It is Keras's epsilon.
GUARD, MOST_LOST_TO_GUARD = 1e-7, 1e-3


def _of_one_printer(values: Array, resolution: Array) -> Array:
    """Gives back the trailing zeros that a printer dropped.

    It kept a number of decimals or of significant digits. The longest numbers show how many,
    and each number gets the coarser of the two readings.
    """
    shown = np.abs(values) >= np.finfo(float).smallest_normal
    if not shown.any():
        return resolution
    leading = np.where(shown, 10 ** np.floor(np.log10(np.abs(values))), 0)
    by_digits = leading * (resolution[shown] / leading[shown]).min()
    restored: Array = np.minimum(resolution, np.maximum(resolution.min(), by_digits))
    return restored


def from_numbers(arrays: list[Array]) -> list[Block]:
    """Blocks for JSON numbers, whose digits are those of their shortest decimal form."""
    values = np.concatenate([array.ravel() for array in arrays])
    places = [Decimal(repr(value)).normalize().as_tuple().exponent for value in values.tolist()]
    resolution = _of_one_printer(values, 0.5 * 10 ** np.minimum(np.array(places, float), 0))
    parts = np.split(resolution, np.cumsum([array.size for array in arrays])[:-1])
    return [Block(None, a, part.reshape(a.shape)) for a, part in zip(arrays, parts, strict=True)]


def with_zeros_restored(blocks: list[Block]) -> list[Block]:
    """Each block alone, since printers choose a format for each. Whole numbers follow the rest."""
    blocks = [replace(b, resolution=_of_one_printer(b.values, b.resolution)) for b in blocks]
    finest = [float(block.resolution.min()) for block in blocks]
    usual = max((least for least in finest if least < 0.5), default=USUAL_RESOLUTION)
    return [
        replace(block, resolution=np.full_like(block.values, usual)) if least == 0.5 else block
        for block, least in zip(blocks, finest, strict=True)
    ]


def tolerance(values: Array, resolution: Array) -> Array:
    """The printer's rounding, and what the arithmetic before it may have lost."""
    single = (np.abs(values.astype(np.float32) - values) <= resolution + FLOAT64_FLOOR).all()
    lost = SHARE_LOST * np.abs(values).max() + (FLOAT32_FLOOR if single else FLOAT64_FLOOR)
    allowed: Array = resolution + lost
    return allowed


def least_chance(outputs: Array, targets: Array) -> Array:
    """The lowest probability that any target is given, for each problem of a stack."""
    least: Array = 1 - np.abs(outputs - targets).max(axis=(-2, -1))
    return least


def share_lost_to_guard(outputs: Array, targets: Array) -> float:
    """How far y / (a + ε) in place of y / a may move the log loss's gradient, as a share of it."""
    chance = max(float(least_chance(outputs, targets)), GUARD)
    # Twice that, since the examples' gradients partly cancel, and their errors need not.
    return min(2 * GUARD / chance, MOST_LOST_TO_GUARD)
