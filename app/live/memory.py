"""The memory that one lab holds, as charges to its client's account."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from app.accounts.account import Account, Charge


class LabMemory:
    """A command's `weight` is the memory that it takes once it has been read."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._commands = Charge(account, "bytes")
        self._run = ExitStack()

    def queue(self, weight: int, overdraw: bool) -> None:
        self._commands.resize(self._commands.amount + weight, overdraw)

    def unqueue(self, weight: int) -> None:
        self._commands.resize(self._commands.amount - weight)

    @contextmanager
    def editing(self, weight: int) -> Iterator[None]:
        """A run keeps each edit that it accepts."""
        with ExitStack() as edit:
            edit.enter_context(self._account.charge("bytes", weight))
            yield
            self._run.enter_context(edit.pop_all())

    @contextmanager
    def opening(self, weight: int) -> Iterator[Callable[[int], None]]:
        """Gives the meter for a new run, which takes the old one's place unless it is refused."""
        with ExitStack() as new:
            new.enter_context(self._account.charge("bytes", weight))
            arrays = new.enter_context(Charge(self._account, "bytes"))
            yield lambda needed: arrays.resize(max(arrays.amount, needed))
            self._run.close()
            self._run = new.pop_all()

    def close(self) -> None:
        self._commands.close()
        self._run.close()
