"""The settings that a teacher has locked, held against a run or a change to it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from backprop_lab.base.errors import RefusedError
from backprop_lab.runs.edits import Change
from backprop_lab.runs.run import Run
from backprop_lab.runs.snapshot import Snapshot
from backprop_lab.runs.spec import Spec
from backprop_lab.server.classroom.control import Setup

LOCKED = "your teacher has locked this"


def _value(spec: Spec, path: str) -> Any:
    value: Any = spec
    for name in ("network.theta" if path == "weights" else path).split("."):
        value = getattr(value, name, None)
    return value


def _is_locked(setup: Setup, name: str) -> bool:
    """For a field of a Change."""
    paths = {name} if name == "weights" else {"training", f"training.{name}"}
    return not paths.isdisjoint(setup.locked)


def _locked_part(setup: Setup, change: Change) -> dict[str, Any]:
    fields = change.model_dump(exclude_defaults=True, exclude={"step"})
    return {name: value for name, value in fields.items() if _is_locked(setup, name)}


def _refuse(fields: Iterable[str]) -> None:
    for name in fields:
        raise RefusedError(name if name == "weights" else f"training.{name}", LOCKED)


def check_change(setup: Setup, change: Change, step: int) -> None:
    """A change also drops every later edit, which may be the teacher's."""
    later = [edit for edit in setup.snapshot.edits if edit.step > step]
    for each in (change, *later):
        _refuse(_locked_part(setup, each))


def _starts_as_typed(given: Snapshot, run: Run) -> bool:
    """Whether the run starts from the weights that the teacher typed in at step 0."""
    ours = run.problem
    if (
        not given.edits
        or given.edits[0].step
        or given.spec.network.hidden != ours.spec.network.hidden
    ):
        return False
    theta = replace(ours, spec=given.spec).initial_state()[0]
    if theta.shape != run.theta.shape:
        return False
    given.edits[0].set_weights(ours, theta)
    return np.array_equal(theta, ours.initial_state()[0])


def check_run(setup: Setup, run: Run) -> None:
    """The teacher's own edits are part of the set-up, and so are the settings that they led to."""
    given, spec = setup.snapshot, run.problem.spec
    theirs = {edit.step: _locked_part(setup, edit) for edit in given.edits}
    for path in setup.locked:
        name, value = path.removeprefix("training."), _value(spec, path)
        allowed = [
            _value(given.spec, path),
            *(part[name] for part in theirs.values() if name in part),
        ]
        if value not in allowed and not (path == "weights" and _starts_as_typed(given, run)):
            raise RefusedError(path, LOCKED)
    for step, edit in run.timeline.edits.items():
        _refuse(k for k, v in _locked_part(setup, edit).items() if theirs.get(step, {}).get(k) != v)
