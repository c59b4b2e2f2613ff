"""One client's lab: commands in order, training in turns, and the latest frame.

It never waits, and has no socket or thread. Whatever drives it adds commands to `inbox`, asks for
the `next_action`, does it and sends the client what it returns. Commands and acknowledgements may
be added while an action is being done.
"""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any, NamedTuple

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import to_json
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.live.feed import Feed
from backprop_lab.live.inbox import Inbox
from backprop_lab.live.messages import Ask, Command, EditRun, Look, Move, Open, Seek, Unreadable
from backprop_lab.live.player import Player
from backprop_lab.live.policy import Policy
from backprop_lab.live.summary import Summariser
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.slicer import Clock

MOST_UNACKNOWLEDGED = 2
FRAME_INTERVAL = 1 / 40
# A move that takes longer than this shows its progress.
PATIENCE = 0.1
HEAVY_SLICE = 0.008


class Action(NamedTuple):
    do: Callable[[], str | bytes | None]
    """Returns the reply or the frame to send, if there is one."""
    is_heavy: bool = False
    """Whether it may take so long that a server should do it in a thread."""
    is_out_of_turn: bool = False
    command_id: int | None = None


class Wait(NamedTuple):
    """There is nothing to do until that time, a turn, a message or a change in the policy."""

    until: float = inf
    for_turn: bool = False


def _reply(**message: Any) -> str:
    return to_json(message).decode()


def refusal(command_id: int | None, error: Exception) -> str:
    return _reply(type="error", id=command_id, detail=str(error))


class Lab:
    def __init__(
        self,
        limits: Limits,
        tables: TableFinder,
        clock: Clock,
        policy: Policy,
        hold: Callable[[int], None] = lambda size: None,
        release: Callable[[int], None] = lambda weight: None,
    ) -> None:
        """`hold` is told how many bytes the run is about to need, and may refuse by raising."""
        self._limits, self._tables, self._clock = limits, tables, clock
        self._policy, self._hold, self.inbox = policy, hold, Inbox(release)
        self.player: Player | None = None
        self.has_turn = self.is_over = False
        self._run_bytes = 0
        self._borrowed: tuple[Feed | None, int] = None, 0
        """The feed that the client is being shown, and the version of it that was last sent."""
        self._undrawn = self._unreported = False
        # An action's thread writes one count and the socket's the other, so neither needs a lock.
        self._frames_sent = self._frames_acknowledged = 0
        self._done: int | None = None
        self._under_way: int | None = None
        self._next_frame = 0.0

    def acknowledge(self) -> None:
        self._frames_acknowledged = min(self._frames_acknowledged + 1, self._frames_sent)

    def next_action(self, seconds: float, may_go_first: bool = True) -> Action | Wait:
        """Training needs a turn of about `seconds`. So does a command, unless `may_go_first`."""
        player, now = self.player, self._clock()
        is_heavy = bool(player and player.heavy)
        if action := self._action_for_policy(is_heavy):
            return action
        has_turn, self.has_turn = self.has_turn, False
        has_command, has_work = self._can_take_command(), self._next_work <= now
        if has_command and (has_turn or may_go_first):
            command, weight = self.inbox.take()
            obey = partial(self._obey, command, weight, seconds)
            return Action(obey, is_heavy or isinstance(command, Open), not has_turn, command.id)
        if player and has_work and has_turn:
            return Action(partial(self._take_turn, player, seconds), is_heavy)
        if has_command or has_work:
            return Wait(for_turn=True)
        if player and self._frame_time(player) <= now:
            return Action(partial(self._draw, player), is_heavy)
        return Wait(min(self._next_work, self._frame_time(player) if player else inf))

    def _action_for_policy(self, is_heavy: bool) -> Action | None:
        policy, player = self._policy, self.player
        if message := policy.message:
            policy.message = None
            return Action(partial(_reply, **message))
        if policy.is_over:
            self.is_over = True
            finish = partial(policy.finish, player) if player else lambda: None
            return Action(finish, is_heavy)
        if policy.wants_report and player:
            changed, policy.wants_report, self._unreported = self._unreported, False, False
            return Action(partial(policy.report, player, changed), is_heavy)
        if feed := policy.feed:
            seen = self._borrowed[1] if self._borrowed[0] is feed else 0
            if seen != feed.version and self._client_is_ready:
                self._borrowed, self._undrawn, self._next_frame = (feed, feed.version), True, 0
                self._frames_sent += 1
                return Action(partial(feed.frame_after, seen))
        return None

    @property
    def _client_is_ready(self) -> bool:
        is_visible = not self.player or self.player.view.visible
        return is_visible and self._frames_sent - self._frames_acknowledged < MOST_UNACKNOWLEDGED

    @property
    def _next_work(self) -> float:
        player = self.player
        return player.next_work if player and self._policy.allows_training(player) else inf

    def _frame_time(self, player: Player) -> float:
        """When the client's own run may next be drawn."""
        if self._policy.feed or not (self._undrawn and self._client_is_ready):
            return inf
        return self._next_frame if player.is_fast and self._next_work < inf else 0

    def _can_take_command(self) -> bool:
        """Commands wait for a move under way, but some of them end a long one."""
        player, inbox = self.player, self.inbox
        if player and player.can_give_up and inbox.interruptions:
            player.give_up()
            # The command that ends the move may be refused, and then it brings no frame of its own.
            self._note_change(player)
            # These were meant to follow the move that was given up, and might each be as long.
            while isinstance(inbox.first, Move):
                inbox.take()
        if not (inbox and player and player.goal):
            return bool(inbox)
        looks_meanwhile = player.can_give_up and isinstance(inbox.first, Look)
        return looks_meanwhile or not self._policy.allows_training(player)

    def _obey(
        self, command: Command | Unreadable, weight: int, seconds: float
    ) -> str | bytes | None:
        player = self.player
        try:
            if isinstance(command, Unreadable):
                raise command.error
            self._policy.permit(command, player)
            if isinstance(command, Open):
                player = self.player = self._open(command, weight)
            elif command.type == "own":
                return _reply(type="own", id=command.id, moment=self._policy.own_work())
            elif player is None:
                raise RefusedError("type", "open a run first")
            elif isinstance(command, Ask):
                self._note_progress(player, command.id)
                return _snapshot_reply(command, player)
            else:
                # A run keeps its edits, so it grows by the weight of each.
                size = self._run_bytes + (weight if isinstance(command, EditRun) else 0)
                self._hold(size)
                player.carry_out(command)
                self._run_bytes = size
        except RefusedError as error:
            return refusal(command.id, error)
        finally:
            self._hold(self._run_bytes)
        self._next_frame = self._clock() + PATIENCE if player.goal else 0
        self._note_change(player, command.id)
        if player.goal and self._policy.allows_training(player):
            self._train(player, seconds)
        # A page that resumes sends a seek behind its snapshot, and should not see the jump.
        return None if isinstance(self.inbox.first, Seek) else self._draw(player)

    def _open(self, command: Open, weight: int) -> Player:
        """Charges for the larger of the old and new runs, since a large one may not fit twice."""
        size = weight

        def meter(arrays: int) -> None:
            nonlocal size
            size = max(size, weight + arrays)
            self._hold(max(self._run_bytes, size))

        meter(0)
        player = Player(command, self._limits.metered(meter), self._tables, self._clock)
        self._policy.permit_run(player)
        self._run_bytes = size
        return player

    def _note_progress(self, player: Player, command_id: int | None = None) -> None:
        """A command counts as done once the move that is under way has ended."""
        if command_id is not None:
            self._under_way = command_id
        if not player.goal:
            self._done = self._under_way

    def _note_change(self, player: Player, command_id: int | None = None) -> None:
        self._undrawn = self._unreported = True
        self._note_progress(player, command_id)

    def _train(self, player: Player, seconds: float) -> None:
        player.work(HEAVY_SLICE if player.heavy else seconds)
        self._note_change(player)

    def _take_turn(self, player: Player, seconds: float) -> bytes | None:
        self._train(player, seconds)
        return self._draw(player)

    def _draw(self, player: Player) -> bytes | None:
        began = self._clock()
        if began < self._frame_time(player):
            return None
        if self._borrowed[0]:
            self._borrowed = None, 0
            player.forget_what_was_sent()
        frame = player.frame(self._done)
        # However costly a frame is, two thirds of the time is left for training.
        self._next_frame = began + max(FRAME_INTERVAL, 3 * (self._clock() - began))
        self._undrawn = False
        self._frames_sent += 1
        return frame


def _snapshot_reply(ask: Ask, player: Player) -> str:
    fields = player.snapshot().model_dump(exclude=None if ask.spec else {"spec"})
    summary = {"summary": Summariser(player).summary()} if ask.summary else {}
    return _reply(type="snapshot", id=ask.id, snapshot=fields, **summary)
