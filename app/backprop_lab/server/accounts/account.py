"""An account of what is held, and a charge against it."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import AbstractAsyncContextManager, AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from math import inf
from threading import Lock
from time import perf_counter
from typing import Literal

from backprop_lab.base.errors import OverLimitError

Resource = Literal["bytes", "labs", "calls", "guesses"]
Amounts = Mapping[Resource, int]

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
# These are kept from being forgotten between one request and the next.
_debtors: set["Account"] = set()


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
    most: Amounts
    parent: "Account | None" = None
    has_key: bool = False
    """True of a teacher or a student, who is served first."""
    time_share: float = 0.1
    """How much of the event loop's time it may take ahead of the queue."""
    held: Counter[Resource] = field(default_factory=Counter)
    in_order: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held by those of its requests that must take effect in the order in which they came."""
    long_work: AbstractAsyncContextManager[None] = field(default_factory=nullcontext)
    """Entered for each long request. A lock here gives the client one worker at a time."""
    _paid_until: float = 0.0

    def charge(self, resource: Resource, amount: int = 1) -> "Charge":
        """Raises NoRoomError, or OverLimitError if that much could never fit."""
        charge = Charge(self, resource)
        charge.resize(amount)
        return charge

    def require_room(self, resource: Resource, amount: int, held: int = 0) -> None:
        """Refuses as `charge` would, but holds nothing. `held` of the amount is charged already."""
        bounds = {account: account.most.get(resource, inf) for account in self.with_parents()}
        if amount > (least := min(bounds.values())):
            raise OverLimitError(
                "",
                f"That needs about {amount / 1e6:,.0f} MB of memory, which is past this server's "
                f"limit of {least / 1e6:,.0f} MB for you. Send less at a time, or use a smaller "
                "network, batch or data set",
            )
        for account, most in bounds.items():
            if (taken := account.held[resource]) + amount - held > most:
                what, advice = SHORTAGES[resource]
                count = f"{taken / 1e6:,.0f} MB" if resource == "bytes" else f"{taken:,}"
                is_own = account is self
                advice = advice if is_own else "wait"
                raise NoRoomError(f"{account.holder} {count} {what}; {advice}", is_own)

    def spend(self, seconds: float) -> None:
        self._paid_until = max(self._paid_until, perf_counter()) + seconds / self.time_share
        if self.debt and self not in _debtors:
            _debtors.difference_update([each for each in _debtors if not each.debt])
            _debtors.add(self)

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
        self.account, self.amount = account, 0

    def resize(self, amount: int, overdraw: bool = False) -> None:
        """A refusal changes nothing. `overdraw` is for what is in memory already."""
        with _books:
            if self._accounts and amount > self.amount and not overdraw:
                self.account.require_room(self._resource, amount, self.amount)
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
