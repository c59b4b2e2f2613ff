"""A connection's place in a class: a student's, the teacher's, or that of a teacher who watches."""

from dataclasses import dataclass, field
from time import monotonic
from typing import Any

import orjson

from app.classroom.control import Control
from app.classroom.locks import check_change, check_run
from app.classroom.summary import Summariser
from app.live.feed import Feed
from app.live.messages import Command, EditRun, Open, Play, Seek, Step
from app.live.player import Player
from app.live.policy import Policy
from app.runs.errors import RefusedError
from app.runs.snapshot import take_snapshot
from app.runs.spec import Model, Spec
from app.store.screens import Report

# While a run plays unwatched, its page has the fresher copy, so the server's can lag this much.
SAVE_WHILE_PLAYING = 4


class Screen(Model):
    """What a lab is showing, as it is stored."""

    open: Open
    playing: bool
    setup: int
    """The number of the last set-up that its student had taken up."""


@dataclass
class Room:
    """A class as this process last read it."""

    id: str
    version: int = -1
    name: str = ""
    control: Control = field(default_factory=Control)
    roster: dict[str, Any] = field(default_factory=dict)
    seats: set["Seat"] = field(default_factory=set)
    feeds: dict[str, Feed] = field(default_factory=dict)
    sockets: int = 0
    """Those seated, and those still waiting for the class to be read."""


class Seat(Policy):
    """A teacher's own lab, which is reported while the class follows it."""

    role = "teacher"

    def __init__(self, room: Room, screen: str | None) -> None:
        super().__init__()
        self.room, self.screen = room, screen
        self.pending: Report | None = None
        self.watched = False
        self._setup_taken = 0
        self._unsaved, self._next_save = True, 0.0

    @property
    def reports(self) -> bool:
        return self.room.control.following

    def refresh(self) -> None:
        """Tells the client how the class now stands."""
        control = self.room.control.for_students()
        # Only the teacher's is wanted afresh: an idle tab must not save over a student's work.
        self._unsaved |= self.role == "teacher"
        self.messages.clear()
        about = {"role": self.role, "id": self.room.id, "name": self.room.name}
        self.messages.append({"type": "class", "class": about | control | self._own_news()})
        self.wake()

    def end(self) -> None:
        self.messages.clear()
        self.messages.append({"type": "class", "class": None})
        self.is_over = True
        self.wake()

    def look_at(self, screen: str | None) -> None:
        """Shows that screen in place of the client's own run."""
        feed = self.room.feeds.setdefault(screen, Feed()) if screen else None
        if self.feed and self.feed is not feed:
            self.feed.viewers.discard(self._nudge)
        if feed:
            feed.viewers.add(self._nudge)
        self.feed = feed

    def report(self, player: Player, changed: bool) -> None:
        self._unsaved |= changed
        moment = None
        if (
            self._unsaved
            and self._is_worth_saving(player)
            and (self.watched or not player.is_playing or monotonic() > self._next_save)
        ):
            self._unsaved, self._next_save = False, monotonic() + SAVE_WHILE_PLAYING
            snapshot = take_snapshot(player.run, player.phase)
            shown = Open(type="open", snapshot=snapshot, view=player.view)
            screen = Screen(open=shown, playing=player.is_playing, setup=self._setup_taken)
            moment = screen.model_dump_json().encode()
            self._keep(screen)
        summary = self._summarise(player) if changed else None
        if moment or summary:
            old = self.pending or Report(self.room.id)
            self.pending = Report(self.room.id, summary or old.summary, moment or old.moment)

    def _nudge(self) -> None:
        self.wake()

    def _is_worth_saving(self, player: Player) -> bool:
        return not player.goal

    def _keep(self, screen: Screen) -> None:
        pass

    def _own_news(self) -> dict[str, Any]:
        return {}

    def _summarise(self, player: Player) -> str | None:
        return None


class Watcher(Seat):
    role = "watcher"

    def __init__(self, room: Room, student: str) -> None:
        super().__init__(room, None)
        self.student = student

    @property
    def reports(self) -> bool:
        return False

    def refresh(self) -> None:
        student = self.room.roster.get(self.student)
        if not student or student.removed:
            self.end()
            return
        # Not before now: the id is the client's text, and may name anyone or hold a NUL.
        self.look_at(self.student)
        super().refresh()

    def permit(self, command: Command, player: Player | None) -> None:
        raise RefusedError("type", "a student's lab can be watched, but not changed")

    def _own_news(self) -> dict[str, Any]:
        hidden = self.room.control.hide_names
        return {"student": "a student" if hidden else self.room.roster[self.student].name}


class StudentSeat(Seat):
    role = "student"

    def __init__(self, room: Room, student: str, token_hash: str, saved: Screen | None) -> None:
        super().__init__(room, student)
        self._token_hash, self._saved = token_hash, saved
        self._setup_taken = saved.setup if saved else 0
        self._has_asked = False
        self._first_spec: Spec | None = None
        self._summariser: Summariser | None = None
        self._verdict: tuple[object, bool] = None, True

    @property
    def reports(self) -> bool:
        return True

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
        if not player or not isinstance(command, Play | Step | Seek | EditRun):
            return
        # A page that reconnects finds its place with a seek, which waits for the pause to end.
        if (control.paused or control.following) and not isinstance(command, Seek):
            raise RefusedError("", "Your teacher has paused the class.")
        self.permit_run(player)
        if control.setup and isinstance(command, EditRun):
            check_change(control.setup, command.change, player.run.step)

    def permit_run(self, player: Player) -> None:
        if self.room.control.setup:
            check_run(self.room.control.setup, player.run)
        self._first_spec = self._first_spec or player.run.problem.spec

    def own_work(self) -> Any:
        setup, saved, self._has_asked = self.room.control.setup, self._saved, True
        if setup and (setup.number != self._setup_taken or not saved):
            self._setup_taken, self._saved = setup.number, None
            return setup.moment()
        if not saved or not saved.open.snapshot:
            return None
        view = saved.open.view.model_dump(include={"example", "axes", "subject", "drawing"})
        snapshot = saved.open.snapshot.model_dump()
        return {"snapshot": snapshot, "view": view | {"options": saved.open.view.page}}

    def _is_worth_saving(self, player: Player) -> bool:
        # Until the page has asked for its saved work, its first run may be only the default one.
        untouched = (
            player.run.problem.spec is self._first_spec
            and not player.run.furthest
            and player.phase == "input"
            and "lesson" not in player.view.page
        )
        return not player.goal and not (untouched and self._saved and not self._has_asked)

    def _keep(self, screen: Screen) -> None:
        self._saved = screen

    def _own_news(self) -> dict[str, Any]:
        setup = self.room.control.setup
        return {"setup_waiting": bool(setup and setup.number != self._setup_taken)}

    def _summarise(self, player: Player) -> str | None:
        if not self._summariser or self._summariser.player is not player:
            self._summariser = Summariser(player)
        return orjson.dumps(self._summariser.summary()).decode()
