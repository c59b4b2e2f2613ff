"""What every lab in a class has in common, and the policies of a teacher's two kinds of lab."""

from dataclasses import dataclass, field
from typing import Any

from backprop_lab.base.errors import RefusedError
from backprop_lab.calls.files import Moment
from backprop_lab.live.feed import Feed
from backprop_lab.live.messages import Command
from backprop_lab.live.player import Player
from backprop_lab.live.policy import Policy
from backprop_lab.live.still import moment_of
from backprop_lab.server.classroom.control import Control
from backprop_lab.server.store.screens import Report


class Screen(Moment):
    """What a lab is showing, as it is stored for those who are looking at it."""

    playing: bool = False


@dataclass
class Room:
    """A class as this process last read it."""

    id: str
    version: int = -1
    name: str = ""
    control: Control = field(default_factory=Control)
    roster: dict[str, Any] = field(default_factory=dict)
    policies: set["ClassPolicy"] = field(default_factory=set)
    feeds: dict[str, Feed] = field(default_factory=dict)
    sockets: int = 0
    """Counts those that are still waiting for the class to be read, and so have no policy here."""


class ClassPolicy(Policy):
    """Tells a client about its class, and reports its lab to the hub as the screen of that id."""

    role: str
    is_reporting = True

    def __init__(self, room: Room, screen: str | None) -> None:
        super().__init__()
        self.room, self.screen = room, screen
        self.pending: Report | None = None
        """What the hub has yet to write."""
        self.watched = False
        self.changed_at = 0.0
        self._unshown = True

    def refresh(self) -> None:
        """Tells the client how the class now stands."""
        control = self.room.control.for_students()
        about = {"role": self.role, "id": self.room.id, "name": self.room.name}
        self.message = {"type": "class", "class": about | control | self._own_news()}
        self.wake()

    def end(self) -> None:
        self.message = {"type": "class", "class": None}
        self.is_over = True
        self.wake()

    def look_at(self, screen: str | None) -> None:
        """Shows that screen in place of the client's own run."""
        self.feed = self.room.feeds.setdefault(screen, Feed()) if screen else None

    def watch(self, is_watched: bool) -> None:
        """Of a student's tabs, the one that was used last is the one that is shown."""
        if is_watched and not self.watched:
            tabs = [tab for tab in self.room.policies if tab.screen == self.screen]
            self._unshown = self.changed_at == max(tab.changed_at for tab in tabs)
        self.watched = is_watched

    def report(self, player: Player, changed: bool) -> None:
        if changed:
            self._unshown, self.changed_at = True, player.clock()
        if self._unshown and self.watched and not player.goal:
            self._unshown = False
            screen = Screen.model_construct(**dict(moment_of(player)), playing=player.is_playing)
            self._add(moment=screen.model_dump_json().encode())

    def _add(self, **parts: Any) -> None:
        report = Report(self.room.id, **parts)
        self.pending = self.pending.then(report) if self.pending else report

    def _own_news(self) -> dict[str, Any]:
        return {}


class TeacherPolicy(ClassPolicy):
    """A teacher's own lab, which is shown while the class follows it or it is projected."""

    role = "teacher"

    @property
    def _is_projected(self) -> bool:
        return self.room.control.projected == self.room.id

    def refresh(self) -> None:
        self.is_reporting = self.room.control.following or self._is_projected
        # The class may have just begun to follow the teacher.
        self._unshown = True
        super().refresh()

    def report(self, player: Player, changed: bool) -> None:
        """The class follows only the teacher's tab that asked it to."""
        if self.room.control.leader in (None, player.view.page.get("leader")):
            super().report(player, changed)
        else:
            self._unshown |= changed

    def _own_news(self) -> dict[str, Any]:
        return {"projected": self._is_projected}


class WatcherPolicy(ClassPolicy):
    """A teacher's view of one student's lab or of their own, in which nothing may be changed."""

    role, is_reporting = "watcher", False

    def __init__(self, room: Room, student: str) -> None:
        super().__init__(room, None)
        self.student = student

    def refresh(self) -> None:
        student = self.room.roster.get(self.student)
        if self.student != self.room.id and (not student or student.removed):
            self.end()
            return
        # The id is the client's own text, so it is used only once the roster has vouched for it.
        self.look_at(self.student)
        super().refresh()

    def permit(self, command: Command, player: Player | None) -> None:
        raise RefusedError("type", "a student's lab can be watched, but not changed")

    def _own_news(self) -> dict[str, Any]:
        if self.student == self.room.id:
            return {"student": "your own lab"}
        hidden = self.room.control.hide_names
        return {"student": "a student" if hidden else self.room.roster[self.student].name}
