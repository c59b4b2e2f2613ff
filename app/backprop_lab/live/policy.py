"""What a lab asks of whoever supervises it. On its own, a learner may do anything."""

from collections.abc import Callable
from typing import Any

from backprop_lab.live.feed import Feed
from backprop_lab.live.messages import Command
from backprop_lab.live.player import Player


class Policy:
    def __init__(self) -> None:
        self.wake: Callable[[], None] = lambda: None
        """Set by whatever drives the lab. Call it after changing any of the fields below."""
        self.message: dict[str, Any] | None = None
        """Waiting to be sent to the client. A newer one replaces it."""
        self.feed: Feed | None = None
        """Someone else's run, shown in place of the client's own."""
        self.wants_report = False
        self.is_over = False

    def allows_training(self, player: Player) -> bool:
        return True

    def permit(self, command: Command, player: Player | None) -> None:
        """Raises RefusedError if the command may not be carried out."""

    def permit_run(self, player: Player) -> None:
        """Likewise for a run that has just been opened."""

    def own_work(self) -> Any:
        """The moment that the client should open, if there is one."""
        return None

    def report(self, player: Player, changed: bool) -> None:
        """Called between slices when `wants_report` is set, perhaps on another thread."""

    def finish(self, player: Player) -> None:
        """Called likewise, once, when `is_over` ends the lab."""
