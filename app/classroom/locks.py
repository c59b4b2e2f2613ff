"""The settings that a teacher has locked, held against a run or a change to it."""

from typing import Any

from app.classroom.control import Setup
from app.runs.edits import Change
from app.runs.errors import RefusedError
from app.runs.run import Run
from app.runs.spec import Spec

LOCKED = "your teacher has locked this"


def _value(spec: Spec, path: str) -> Any:
    value: Any = spec
    for name in ("network.theta" if path == "weights" else path).split("."):
        value = getattr(value, name, None)
    return value


def check_change(setup: Setup, change: Change) -> None:
    for name in change.model_dump(exclude_defaults=True, exclude={"step"}):
        path = name if name == "weights" else f"training.{name}"
        if path in setup.locked or (name != "weights" and "training" in setup.locked):
            raise RefusedError(path, LOCKED)


def check_run(setup: Setup, run: Run) -> None:
    """The teacher's own edits are part of the set-up, and so are the settings that they led to."""
    given, spec = setup.snapshot, run.problem.spec
    edited: dict[str, Any] = {}
    for edit in given.edits:
        edited |= edit.model_dump(exclude_defaults=True, exclude={"step", "weights"})
    for path in setup.locked:
        allowed = [_value(given.spec, path)]
        if (name := path.removeprefix("training.")) in edited:
            allowed.append(edited[name])
        if _value(spec, path) not in allowed:
            raise RefusedError(path, LOCKED)
    for edit in run.timeline.edits.values():
        if edit not in given.edits:
            check_change(setup, edit)
