"""Random streams that depend only on a seed and a purpose or an epoch, never on what ran before."""

from enum import IntEnum
from zlib import crc32

from numpy.random import RandomState

from backprop_lab.base.arrays import Array


class Purpose(IntEnum):
    """The values are part of every saved run and link: add to them, but never renumber."""

    POINTS = 0
    SPLIT = 1
    WEIGHTS = 2
    SAMPLE = 4


def stream(seed: int, purpose: Purpose, reuse: RandomState | None = None) -> RandomState:
    """NumPy promises the same numbers in every version for RandomState, but not for Generator.

    Seeding an existing object again (`reuse`) is many times quicker than making a new one.
    """
    random = reuse or RandomState(0)
    random.seed([seed, purpose, 0])
    return random


def shuffle(order: Array, seed: int, epoch: int, reuse: RandomState) -> None:
    """Puts 0, 1, 2 … into that epoch's order."""
    # Seeding from a list would take longer than shuffling a small set.
    reuse.seed(crc32(f"{seed} {epoch}".encode()))
    reuse.shuffle(order)
