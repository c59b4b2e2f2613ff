"""A class's control row: what its teacher has decided for every screen."""

from typing import Any

from pydantic import BaseModel

from backprop_lab.explain.code.variables import Notation
from backprop_lab.runs.snapshot import Snapshot


class Setup(BaseModel):
    number: int
    """Goes up each time that one is sent."""
    snapshot: Snapshot
    view: dict[str, Any] = {}
    hide: list[str] = []
    """Names of controls."""
    locked: list[str] = []
    """Paths in the spec, such as `network.hidden`, or `weights`."""

    def moment(self) -> dict[str, Any]:
        return {"snapshot": self.snapshot.model_dump(), "view": self.view}


class RoomQuestion(BaseModel):
    id: str
    prompt: str
    answer: float
    revealed: bool = False


class Control(BaseModel):
    paused: bool = False
    following: bool = False
    leader: str | None = None
    """Marks the teacher's tab that is followed or projected. With None, any is."""
    hide_names: bool = False
    projected: str | None = None
    """The student whose lab is on the projector, or the class's own id for the teacher's."""
    notation: Notation | None = None
    """With None, each person chooses."""
    setup: Setup | None = None
    question: RoomQuestion | None = None

    def for_students(self) -> dict[str, Any]:
        shown = self.model_dump(
            exclude={"hide_names": True, "projected": True, "setup": {"snapshot"}}
        )
        if self.question and not self.question.revealed:
            shown["question"]["answer"] = None
        return shown
