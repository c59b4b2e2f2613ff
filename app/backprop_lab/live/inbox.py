"""The commands that a client has sent, and that wait to be carried out."""

from collections import deque
from collections.abc import Callable

from backprop_lab.live.messages import Command, Open, Pause, Seek, Unreadable

INTERRUPTIONS = Open, Pause, Seek


class Inbox:
    """A command's weight is the memory that it takes, which goes to `release` as it leaves."""

    def __init__(self, release: Callable[[int], None]) -> None:
        self._release = release
        self._queued: deque[tuple[Command | Unreadable, int]] = deque()
        self.interruptions = 0
        """How many of the commands would end a long move."""

    def __len__(self) -> int:
        return len(self._queued)

    @property
    def first(self) -> Command | Unreadable | None:
        return self._queued[0][0] if self._queued else None

    def add(self, command: Command | Unreadable, weight: int = 0) -> None:
        self._queued.append((command, weight))
        self.interruptions += isinstance(command, INTERRUPTIONS)

    def take(self) -> tuple[Command | Unreadable, int]:
        command, weight = self._queued.popleft()
        self._release(weight)
        self.interruptions -= isinstance(command, INTERRUPTIONS)
        return command, weight
