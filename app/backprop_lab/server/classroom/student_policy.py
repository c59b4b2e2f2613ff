"""A student's lab in a class: what they may do, and what the wall and the store hear of it."""

from typing import Any

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import Raw, to_json
from backprop_lab.live.messages import Ask, Command, EditRun, Move, Open, Play, Seek
from backprop_lab.live.player import Player
from backprop_lab.live.still import moment_of
from backprop_lab.live.summary import Summariser
from backprop_lab.runs.spec import Spec
from backprop_lab.server.classroom.keeping import Keeping, kept
from backprop_lab.server.classroom.locks import check_change, check_run
from backprop_lab.server.classroom.policies import ClassPolicy, Room
from backprop_lab.server.store.shelves import Kept

SAVE_WHILE_PLAYING = 4


def _as_kept(player: Player, summary: dict[str, Any]) -> Kept:
    return kept(Keeping.model_construct(moment=moment_of(player), summary=summary))


class StudentPolicy(ClassPolicy):
    role = "student"

    def __init__(
        self, room: Room, student: str, token_hash: str, saved: bytes | None, setup_taken: int
    ) -> None:
        super().__init__(room, student)
        self._token_hash, self._saved, self._setup_taken = token_hash, saved, setup_taken
        self._has_asked = self._unsaved = False
        self._next_save = 0.0
        self._kept_as: str | None = None
        self._first_spec: Spec | None = None
        self._summariser: Summariser | None = None
        self._verdict: tuple[object, bool] = None, True
        """The class and the run that were last held against the locks, and whether it passed."""

    def refresh(self) -> None:
        student = self.room.roster.get(self.screen or "")
        if not student or student.removed or student.token_hash != self._token_hash:
            self.end()
            return
        self.look_at(self.room.id if self.room.control.following else None)
        super().refresh()

    def allows_training(self, player: Player) -> bool:
        control = self.room.control
        case = self.room.version, player.run
        if self._verdict[0] != case:
            try:
                self.permit_run(player)
                self._verdict = case, True
            except RefusedError:
                self._verdict = case, False
        return self._verdict[1] and not control.paused and not control.following

    def permit(self, command: Command, player: Player | None) -> None:
        control = self.room.control
        # After an open or an edit the run may be another, until the page next says which it is.
        if isinstance(command, Open | EditRun):
            self._kept_as = None
        elif isinstance(command, Ask) and command.kept_as:
            self._kept_as = command.kept_as
        if not player or not isinstance(command, Play | Move | Seek | EditRun):
            return
        # A page that reconnects finds its place with a seek, which waits for the pause to end.
        if (control.paused or control.following) and not isinstance(command, Seek):
            raise RefusedError("", "Your teacher has paused the class.")
        self.permit_run(player)
        if control.setup and isinstance(command, EditRun):
            check_change(control.setup, command.change, player.run.step)

    def permit_run(self, player: Player) -> None:
        if setup := self.room.control.setup:
            check_run(setup, player.run)
        self._first_spec = self._first_spec or player.run.problem.spec

    def own_work(self) -> Any:
        setup, self._has_asked = self.room.control.setup, True
        if setup and (setup.number != self._setup_taken or not self._saved):
            self._setup_taken, self._saved = setup.number, None
            self._add(setup=setup.number)
            return setup.moment()
        return self._saved and Raw(self._saved)

    def report(self, player: Player, changed: bool) -> None:
        super().report(player, changed)
        self._unsaved |= changed and "keeps_runs" not in player.view.page
        is_due = not player.is_playing or player.clock() > self._next_save
        saves = self._unsaved and is_due and self._is_worth_saving(player)
        if not (changed or saves):
            return
        if not self._summariser or self._summariser.player is not player:
            self._summariser = Summariser(player)
        summary = self._summariser.summary()
        self._add(summary=to_json(summary).decode())
        if saves:
            run = _as_kept(player, summary)
            self._unsaved, self._next_save = False, player.clock() + SAVE_WHILE_PLAYING
            self._saved = run.moment
            self._add(run=run)

    def finish(self, player: Player) -> None:
        """The page can no longer save, so what it has trained since it last did is saved here."""
        if self._kept_as and player.is_playing:
            run = _as_kept(player, Summariser(player).summary())
            self._add(last_of=(self._kept_as, run))

    def _is_worth_saving(self, player: Player) -> bool:
        """The page keeps its own runs. For any other client, the server keeps the latest."""
        # Until the client has asked for its saved work, its first run may be only the default one.
        untouched = (
            player.run.problem.spec is self._first_spec
            and not player.run.furthest
            and player.phase == "input"
        )
        return not player.goal and not (untouched and self._saved and not self._has_asked)

    def _own_news(self) -> dict[str, Any]:
        setup = self.room.control.setup
        return {"setup_waiting": bool(setup and setup.number != self._setup_taken)}
