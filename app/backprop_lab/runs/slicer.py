"""Trains for a given time, while reading the clock as seldom as it can."""

from collections.abc import Callable

Clock = Callable[[], float]
"""Gives the time in seconds."""

MOST_STEPS_AT_ONCE = 256


class Slicer:
    """Learns how long a step takes, and so how many fit in the time that is left."""

    def __init__(self) -> None:
        self._seconds_a_step = 1.0

    def work(self, make_steps: Callable[[int], int], seconds: float, clock: Clock) -> None:
        """`make_steps` makes up to that many and returns how many it made, or 0 at the end."""
        now = clock()
        deadline = now + max(0, seconds)
        while made := make_steps(
            1 + int(min((deadline - now) / self._seconds_a_step, MOST_STEPS_AT_ONCE))
        ):
            began, now = now, clock()
            # A coarse clock may say that the steps took no time, so the estimate falls gradually.
            self._seconds_a_step = max((now - began) / made, self._seconds_a_step / 8, 1e-6)
            if now >= deadline:
                return
