"""Copies of a run's state at evenly spaced steps, bounded in number and in bytes."""

from app.engine.layer import Array

FIRST_SPACING = 64
# A small network replays this many steps in about ten milliseconds.
SMALL_PARAMETERS, SMALL_SPACING = 200, 1024
MOST_CHECKPOINTS = 1024
MOST_BYTES = 32 * 2**20


class Checkpoints:
    """When they fill their allowance, every other one goes and the spacing doubles."""

    def __init__(self, initial: Array) -> None:
        self._states = {0: initial.copy()}
        self._closest = SMALL_SPACING if initial.shape[-1] <= SMALL_PARAMETERS else FIRST_SPACING
        self._spacing = self._closest
        self._capacity = max(2, min(MOST_CHECKPOINTS, MOST_BYTES // initial.nbytes))

    def offer(self, step: int, state: Array) -> None:
        if step % self._spacing or step in self._states:
            return
        self._states[step] = state.copy()
        while len(self._states) > self._capacity:
            self._spacing *= 2
            self._states = {s: kept for s, kept in self._states.items() if not s % self._spacing}

    def latest(self, step: int) -> tuple[int, Array]:
        """The last one at or before `step`."""
        nearest = max(s for s in self._states if s <= step)
        return nearest, self._states[nearest]

    def forget_after(self, step: int) -> None:
        self._states = {s: kept for s, kept in self._states.items() if s <= step}
        while self._spacing > self._closest and 2 * step < self._spacing * (self._capacity - 1) / 2:
            self._spacing //= 2
