"""Waiting for a turn: at the event loop, at a thread or at a worker process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Generic, TypeVar

from backprop_lab.server.accounts.account import Account

T = TypeVar("T")

KEYLESS_TURN_EVERY = 8


class Line(Generic[T]):
    """Accounts take turns, however many items each has waiting.

    While teachers or students wait, everyone without a key shares one turn in eight.
    """

    def __init__(self) -> None:
        # A dict keeps its order, so each of these is a queue of accounts with a queue of items.
        self._waiting: dict[bool, dict[Account, dict[T, None]]] = {True: {}, False: {}}
        self._turns = 0
        self.length = 0

    def join(self, account: Account, item: T) -> None:
        """An item that is waiting already keeps its place."""
        items = self._waiting[account.has_key].setdefault(account, {})
        self.length += item not in items
        items[item] = None

    def leave(self, account: Account, item: T) -> None:
        accounts = self._waiting[account.has_key]
        if item in accounts.get(account, {}):
            del accounts[account][item]
            self.length -= 1
            if not accounts[account]:
                del accounts[account]

    def next(self) -> T:
        self._turns += 1
        is_for_keys = bool(self._turns % KEYLESS_TURN_EVERY)
        accounts = self._waiting[is_for_keys] or self._waiting[not is_for_keys]
        account = next(iter(accounts))
        accounts[account] = accounts.pop(account)
        item = next(iter(accounts[account]))
        self.leave(account, item)
        return item


class Places:
    """A semaphore whose waiters stand in a Line."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._line = Line[asyncio.Event]()

    @asynccontextmanager
    async def one_for(self, account: Account) -> AsyncIterator[None]:
        self._line.join(account, granted := asyncio.Event())
        try:
            self._deal()
            await granted.wait()
            yield
        finally:
            self._line.leave(account, granted)
            self._free += granted.is_set()
            self._deal()

    def _deal(self) -> None:
        while self._free and self._line.length:
            self._free -= 1
            self._line.next().set()
