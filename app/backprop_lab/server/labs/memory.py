"""The memory that one lab holds, as charges to its client's account."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from backprop_lab.server.accounts.account import Account, Charge


@dataclass
class _RunSize:
    commands: int = 0
    """A run keeps what was sent to open and to edit it."""
    arrays: int = 0

    @property
    def total(self) -> int:
        return self.commands + self.arrays


class LabMemory:
    """A command's `weight` is the memory that it takes once it has been read."""

    def __init__(self, account: Account) -> None:
        self._queued, self._run = Charge(account, "bytes"), Charge(account, "bytes")
        self._size = _RunSize()

    def queue(self, weight: int, overdraw: bool) -> None:
        self._queued.resize(self._queued.amount + weight, overdraw)

    def unqueue(self, weight: int) -> None:
        self._queued.resize(self._queued.amount - weight)

    @contextmanager
    def editing(self, weight: int) -> Iterator[None]:
        self._run.resize(self._size.total + weight)
        try:
            yield
            self._size.commands += weight
        finally:
            self._run.resize(self._size.total, overdraw=True)

    @contextmanager
    def opening(self, weight: int) -> Iterator[Callable[[int], None]]:
        """Gives the meter for a new run, which takes the old one's place unless it is refused.

        Only the larger of the two is charged, or a large run could never be started over.
        """
        new = _RunSize(commands=weight)

        def meter(arrays: int) -> None:
            self._run.resize(max(self._run.amount, new.commands + arrays))
            new.arrays = max(new.arrays, arrays)

        try:
            meter(0)
            yield meter
            self._size = new
        finally:
            self._run.resize(self._size.total)

    def close(self) -> None:
        self._queued.close()
        self._run.close()
