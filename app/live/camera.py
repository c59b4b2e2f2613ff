"""Builds one client's frames, leaving out whatever that client already has."""

from time import monotonic
from typing import Any

import numpy as np

from app.live.messages import View
from app.live.pictures import Painter
from app.live.plane import Plane, default_axes
from app.live.values import add_example, add_matrices, add_matrix_pictures
from app.live.wire import Frame
from app.runs.errors import RefusedError
from app.runs.example import Follower
from app.runs.phases import phases, revealed
from app.runs.problem import Problem
from app.runs.run import Moment, Run, quietly

THUMBNAIL_INTERVAL = 0.12
COARSE, FINE = (36, "u1"), (96, "u2")
FINE_UP_TO_PARAMETERS = 20_000
# With more inputs than this, two of them say too little to be worth drawing.
PLANE_UP_TO_INPUTS = 200


def check_view(view: View, problem: Problem) -> None:
    dataset, sizes = problem.dataset, problem.architecture.sizes
    if view.example is not None and view.example >= dataset.size:
        raise RefusedError("view.example", f"there are only {dataset.size} examples")
    if view.axes and (max(view.axes) >= len(dataset.axes) or len({*view.axes}) < len(view.axes)):
        raise RefusedError(
            "view.axes", f"choose different axes, of this data's {len(dataset.axes)}"
        )
    focus = view.focus
    if focus and not (1 <= focus.layer <= len(sizes) and focus.unit < sizes[focus.layer - 1]):
        raise RefusedError("view.focus", "this network has no such neuron")


def describe(problem: Problem) -> dict[str, Any]:
    """What stays the same for a whole run."""
    dataset, architecture = problem.dataset, problem.architecture
    return {
        "spec": problem.spec.model_dump(),
        "sizes": architecture.sizes,
        "activations": architecture.activations,
        "parameters": int(architecture.is_trainable.sum()),
        "phases": phases(len(architecture.sizes)),
        "task": dataset.task,
        "inputs": dataset.inputs,
        "outputs": dataset.outputs,
        "axes": dataset.axes,
        "examples": dataset.size,
        "train": dataset.train,
        "standardised": dataset.standardised,
    }


class Camera:
    @quietly
    def __init__(self, run: Run) -> None:
        self._run, self._follower = run, Follower(run)
        self._sent: dict[str, object] = {}
        dataset = run.problem.dataset
        self._axes = default_axes(dataset) if len(dataset.inputs) <= PLANE_UP_TO_INPUTS else None
        self._plane: Plane | None = None
        self._painter: Painter | None = None
        self._last_example: int | None = None
        self._thumbnails_due = 0.0
        self._curve_sent = 0

    def _is_news(self, part: str, identity: object) -> bool:
        """Whether that part has changed since it was last asked about."""
        news = part not in self._sent or self._sent[part] != identity
        self._sent[part] = identity
        return news

    @quietly
    def shoot(self, moment: Moment, phase: str, view: View, fast: bool, **status: Any) -> bytes:
        """`fast` means that the next frame is moments away, so this one can be coarse."""
        run = self._run
        frame = Frame(step=run.step, epoch=run.epoch, phase=phase, **status)
        if self._is_news("setup", None):
            frame.header["setup"] = describe(run.problem)
        shown = revealed(len(run.problem.architecture.sizes), phase)
        self._add_progress(frame, moment)
        self._add_curve(frame)
        self._add_pictures(frame, moment, view, shown, fast)
        self._add_example(frame, moment, view, shown, fast)
        add_matrices(frame, moment, shown, every=not fast)
        return frame.encode()

    def _add_progress(self, frame: Frame, moment: Moment) -> None:
        run, timeline = self._run, self._run.timeline
        frame.header |= vars(moment.figures) | {
            "progress": timeline.progress(run.step),
            "furthest": timeline.progress(run.furthest),
            "batch_size": len(moment.rows),
            "diverged": run.diverged,
        }
        if self._is_news("tuning", run.stretch.tuning):
            frame.header["tuning"] = vars(run.stretch.tuning)
        if self._is_news("edits", timeline):
            frame.header["edits"] = [
                edit.model_dump(exclude_defaults=True) | {"progress": timeline.progress(step)}
                for step, edit in timeline.edits.items()
            ]

    def _add_curve(self, frame: Frame) -> None:
        """The records from `curve_from` on replace those that the client has."""
        history = self._run.history
        records = history.records()
        if self._is_news("curve", history.version):
            self._curve_sent = 0
        if self._is_news("curve's end", (history.version, len(records), *records[-3:])):
            frame.header["curve_from"] = self._curve_sent
            frame.add("curve", np.array(records[self._curve_sent :], float)[:, 1:])
            self._curve_sent = history.settled

    def _add_example(
        self, frame: Frame, moment: Moment, view: View, shown: tuple[str, ...], fast: bool
    ) -> None:
        # At speed, a new example in every frame would be a blur.
        row = self._last_example if fast and view.example is None else view.example
        example = self._follower.follow(moment, row)
        self._last_example = example.row
        frame.header["example"] = about = {"row": example.row, "in_batch": example.in_batch}
        if self._plane:
            frame.add("place", self._plane.place(example.row))
        if "cost" in shown:
            frame.header["cost"] = float(moment.trace.cost)
            about["loss"] = example.loss_terms.sum()
        add_example(frame, example, shown)

    def _add_pictures(
        self, frame: Frame, moment: Moment, view: View, shown: tuple[str, ...], fast: bool
    ) -> None:
        run = self._run
        weights = run.step, run.timeline
        due = not fast or monotonic() >= self._thumbnails_due
        if due:
            self._thumbnails_due = monotonic() + THUMBNAIL_INTERVAL
            name = view.edges if "gradient" in shown else "theta"
            if self._is_news("matrices", (weights, name)):
                add_matrix_pictures(frame, moment.trace.network, name)
        if self._axes is None:
            return
        axes = view.axes or self._axes
        if self._is_news("plane", axes) or not self._plane:
            self._plane, self._painter = Plane(run.problem.dataset, axes), None
            frame.header["plane"], arrays = self._plane.describe()
            for item in arrays.items():
                frame.add(*item)
        grid = COARSE if fast or run.theta.size > FINE_UP_TO_PARAMETERS else FINE
        thumbnails = due and self._is_news("thumbnails", (weights, axes, grid))
        if self._is_news("field", (weights, axes, grid, view.focus)) or thumbnails:
            painter = (fast and self._painter) or Painter(run.problem, self._plane, *grid)
            # A paused client may sit for an hour, so its painter's buffers are not kept.
            self._painter = painter if fast else None
            painter.paint(frame, run.theta, view.focus, thumbnails)
