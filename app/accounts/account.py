"""An account of what is held, and a charge against it."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from math import inf
from threading import Lock
from time import perf_counter
from typing import Literal

from app.runs.errors import OverLimitError

Resource = Literal["bytes", "labs", "calls", "guesses"]

RETRY_SECONDS = 5
# Work may go ahead of the queue for this long before it has to keep to its share of the time.
BURST_SECONDS = 0.05
# What a refusal calls each resource, and what it advises when the client itself holds too much.
SHORTAGES: dict[Resource, tuple[str, str]] = {
    "bytes": ("of memory in use, which leaves no room for this", "close another lab"),
    "labs": ("labs open already", "close one"),
    "calls": ("requests under way", "wait"),
    "guesses": ("codes being tried", "wait"),
}

# Live runs are opened in threads, and are charged from there.
_books = Lock()


class NoRoomError(Exception):
    """The work would fit, but not beside what is held now."""

    def __init__(self, text: str, is_own: bool) -> None:
        super().__init__(f"{text} and try again in {RETRY_SECONDS} seconds")
        self.is_own = is_own
        """Whether it is the client's own account that is full."""


@dataclass(eq=False)
class Account:
    """Whatever is charged to an account is also charged to its parent."""

    holder: str
    """How a refusal begins, such as "You have"."""
    most: Mapping[Resource, int]
    parent: "Account | None" = None
    has_key: bool = False
    """True of a teacher or a student, who is served first."""
    time_share: float = 0.1
    """How much of the event loop's time it may take ahead of the queue."""
    held: Counter[Resource] = field(default_factory=Counter)
    in_order: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held by those of its requests that must take effect in the order in which they came."""
    _paid_until: float = 0.0

    def charge(self, resource: Resource, amount: int = 1) -> "Charge":
        """Raises NoRoomError, or OverLimitError if that much could never fit."""
        charge = Charge(self, resource)
        charge.resize(amount)
        return charge

    def spend(self, seconds: float) -> None:
        self._paid_until = max(self._paid_until, perf_counter()) + seconds / self.time_share

    @property
    def debt(self) -> float:
        """The seconds until the time that it has spent is within its share again."""
        return max(0, self._paid_until - perf_counter() - BURST_SECONDS / self.time_share)

    def with_parents(self) -> Iterator["Account"]:
        yield self
        if self.parent:
            yield from self.parent.with_parents()


class Charge(AbstractContextManager["Charge"]):
    """An amount that is held until the charge is closed."""

    def __init__(self, account: Account, resource: Resource) -> None:
        self._accounts, self._resource = list(account.with_parents()), resource
        self.amount = 0

    def resize(self, amount: int, overdraw: bool = False) -> None:
        """A refusal changes nothing. `overdraw` is for what is in memory already."""
        with _books:
            if amount > self.amount and not overdraw:
                self._require_room(amount)
            for account in self._accounts:
                account.held[self._resource] += amount - self.amount
            self.amount = amount

    def close(self) -> None:
        # A thread that is still at work may yet resize it, which must then hold nothing.
        with _books:
            for account in self._accounts:
                account.held[self._resource] -= self.amount
            self._accounts = []

    def __exit__(self, *error: object) -> None:
        self.close()

    def _require_room(self, amount: int) -> None:
        resource = self._resource
        bounds = {account: account.most.get(resource, inf) for account in self._accounts}
        if amount > (least := min(bounds.values(), default=inf)):
            raise OverLimitError(
                "",
                f"That needs about {amount / 1e6:,.0f} MB of memory, which is past this server's "
                f"limit of {least / 1e6:,.0f} MB for you. Use a smaller network, batch or data set",
            )
        for account, most in bounds.items():
            if account.held[resource] + amount - self.amount > most:
                is_own = account is self._accounts[0]
                raise NoRoomError(self._shortage(account, is_own), is_own)

    def _shortage(self, account: Account, is_own: bool) -> str:
        resource = self._resource
        held, (what, advice) = account.held[resource], SHORTAGES[resource]
        amount = f"{held / 1e6:,.0f} MB" if resource == "bytes" else f"{held:,}"
        return f"{account.holder} {amount} {what}; {advice if is_own else 'wait'}"
