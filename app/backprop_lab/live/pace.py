"""Spreads work over time at a chosen rate."""

from math import inf

TICK = 1 / 25
MOST_OWED_SECONDS = 0.25


class Pace:
    """`rate` is in units a second; None means no limit. Time lost under load is not made up."""

    def __init__(self, rate: float | None, now: float) -> None:
        self.rate, self.next_tick = rate, now
        self._paid_until = now - (1 / rate if rate else 0)

    def owed(self, now: float) -> float:
        """How many whole units are due by now."""
        if self.rate is None:
            return inf
        self._paid_until = max(self._paid_until, now - MOST_OWED_SECONDS - 1 / self.rate)
        return int((now - self._paid_until) * self.rate + 1e-6)

    def pay(self, done: int, owed: float, now: float) -> None:
        if self.rate is None:
            return
        self._paid_until += done / self.rate
        if done >= owed:
            self.next_tick = max(now + TICK, self._paid_until + 1 / self.rate)
