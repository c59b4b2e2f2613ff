"""Random streams that depend only on (seed, purpose, epoch), never on what ran before."""

from enum import IntEnum

from numpy.random import RandomState


class Purpose(IntEnum):
    """The values are part of every saved run and link: add to them, but never renumber."""

    POINTS = 0
    SPLIT = 1
    WEIGHTS = 2
    SHUFFLE = 3
    SAMPLE = 4


def stream(
    seed: int, purpose: Purpose, epoch: int = 0, reuse: RandomState | None = None
) -> RandomState:
    """NumPy promises the same numbers in every version for RandomState, but not for Generator.

    Seeding an existing object again (`reuse`) is many times quicker than making a new one.
    """
    random = reuse or RandomState(0)
    random.seed([seed, purpose, epoch])
    return random
