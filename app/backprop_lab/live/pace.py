"""Spreads work over time at a chosen rate."""

from math import inf
from time import perf_counter

TICK = 1 / 25
MOST_OWED_SECONDS = 0.25


class Pace:
    """`rate` is in units a second; None means no limit. Time lost under load is not made up."""

    def __init__(self, rate: float | None) -> None:
        self.rate = rate
        self.next_tick = perf_counter()
        self._paid_until = self.next_tick - (1 / rate if rate else 0)

    def owed(self) -> float:
        if self.rate is None:
            return inf
        now = perf_counter()
        self._paid_until = max(self._paid_until, now - MOST_OWED_SECONDS - 1 / self.rate)
        return int((now - self._paid_until) * self.rate + 1e-6)

    def pay(self, done: int, owed: float) -> None:
        if self.rate is None:
            return
        self._paid_until += done / self.rate
        if done >= owed:
            self.next_tick = max(perf_counter() + TICK, self._paid_until + 1 / self.rate)
