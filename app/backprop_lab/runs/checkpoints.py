"""Copies of a run's state at evenly spaced steps, bounded in number and in bytes."""

from collections.abc import Callable

import numpy as np

from backprop_lab.base.arrays import Array

FIRST_SPACING = 64
# A small network replays this many steps in about ten milliseconds.
SMALL_PARAMETERS, SMALL_SPACING = 200, 1024
MOST_CHECKPOINTS = 1024
MOST_BYTES = 32 * 2**20


def capacity(bytes_each: int) -> int:
    return max(2, min(MOST_CHECKPOINTS, MOST_BYTES // bytes_each))


class Checkpoints:
    """When they fill their allowance, every other one goes and the spacing doubles."""

    def __init__(self, initial: Array) -> None:
        self._closest = SMALL_SPACING if initial.shape[-1] <= SMALL_PARAMETERS else FIRST_SPACING
        self._spacing = self._closest
        self._capacity = capacity(initial.nbytes)
        # One block, taken up as it is written to: separate copies would fragment a server's heap.
        self._states = np.empty((self._capacity + 1, *initial.shape), initial.dtype)
        self._steps: list[int] = []
        self.offer(0, initial)

    def offer(self, step: int, state: Array) -> None:
        if step % self._spacing or step in self._steps:
            return
        self._states[len(self._steps)] = state
        self._steps.append(step)
        while len(self._steps) > self._capacity:
            self._spacing *= 2
            self._keep(lambda kept: not kept % self._spacing)

    def latest(self, step: int) -> tuple[int, Array]:
        """The last one at or before `step`. It is valid until the checkpoints next change."""
        nearest = max(kept for kept in self._steps if kept <= step)
        return nearest, self._states[self._steps.index(nearest)]

    def forget_after(self, step: int) -> None:
        self._keep(lambda kept: kept <= step)
        while self._spacing > self._closest and 2 * step < self._spacing * (self._capacity - 1) / 2:
            self._spacing //= 2

    def _keep(self, is_wanted: Callable[[int], bool]) -> None:
        places = [place for place, step in enumerate(self._steps) if is_wanted(step)]
        for new, old in enumerate(places):
            self._states[new] = self._states[old]
        self._steps = [self._steps[place] for place in places]
