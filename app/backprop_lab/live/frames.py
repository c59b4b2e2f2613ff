"""Builds one client's frames, leaving out whatever that client already has."""

from typing import Any

import numpy as np

from backprop_lab.base.errors import RefusedError
from backprop_lab.explain.subject import ShownStep, Subject
from backprop_lab.live.gallery import add_gallery
from backprop_lab.live.messages import View
from backprop_lab.live.panels import Panels
from backprop_lab.live.pictures import Painter
from backprop_lab.live.plane import Plane, default_axes
from backprop_lab.live.sent import SentParts
from backprop_lab.live.values import RESULTS, TILES, add_example, add_matrices, add_matrix_pictures
from backprop_lab.live.wire import Frame
from backprop_lab.runs.example import Example, Follower
from backprop_lab.runs.phases import phases, revealed
from backprop_lab.runs.problem import Problem
from backprop_lab.runs.run import CurrentStep, Run, quietly
from backprop_lab.runs.slicer import Clock

THUMBNAIL_INTERVAL, WIDE_INTERVAL = 0.12, 0.4
COARSE, FINE = (36, "u1"), (96, "u2")
FINE_UP_TO_PARAMETERS = 20_000
# With more inputs than this, two of them say too little to be worth drawing.
PLANE_UP_TO_INPUTS = 200


def check_view(view: View, problem: Problem) -> None:
    dataset = problem.dataset
    if view.example is not None and view.example >= dataset.size:
        raise RefusedError("view.example", f"there are only {dataset.size} examples")
    if view.axes and (max(view.axes) >= len(dataset.axes) or len({*view.axes}) < len(view.axes)):
        raise RefusedError(
            "view.axes", f"choose different axes, of this data's {len(dataset.axes)}"
        )
    if view.focus:
        Subject(layer=view.focus.layer, unit=view.focus.unit).check(problem, "view.focus")
    if view.subject:
        view.subject.check(problem, "view.subject")
    if view.drawing and not (
        dataset.image_side and (view.drawing.label or 0) < len(dataset.outputs)
    ):
        raise RefusedError("view.drawing", "it needs the digits, and a label from 0 to 9")


def describe(problem: Problem) -> dict[str, Any]:
    """What stays the same for a whole run."""
    dataset, architecture = problem.dataset, problem.architecture
    return {
        "spec": problem.spec.model_dump(),
        "unusual": problem.unusual(),
        "sizes": architecture.sizes,
        "activations": architecture.activations,
        "parameters": int(architecture.is_trainable.sum()),
        "phases": phases(len(architecture.sizes)),
        "task": dataset.task,
        "inputs": dataset.inputs if len(dataset.inputs) <= PLANE_UP_TO_INPUTS else [],
        "outputs": dataset.outputs,
        "axes": dataset.axes if len(dataset.inputs) <= PLANE_UP_TO_INPUTS else [],
        "notes": dataset.notes,
        "image_side": dataset.image_side,
        "examples": dataset.size,
        "train": dataset.train,
        "standardised": dataset.standardised,
    }


class FrameBuilder:
    @quietly
    def __init__(self, run: Run, clock: Clock) -> None:
        self._run, self._follower, self.panels = run, Follower(run), Panels(run, clock)
        self._is_due = SentParts(clock)
        dataset = run.problem.dataset
        self._axes = default_axes(dataset) if len(dataset.inputs) <= PLANE_UP_TO_INPUTS else None
        self._plane: Plane | None = None
        self._painter: Painter | None = None
        self._last_example: int | None = None
        self._drawn = np.empty(0)
        self._curve_sent = 0

    @quietly
    def build(
        self, current: CurrentStep, phase: str, view: View, fast: bool, **status: Any
    ) -> Frame:
        """`fast` means that the next frame is moments away, so this one can be coarse."""
        run = self._run
        frame = Frame(step=run.step, epoch=run.epoch, phase=phase, **status)
        if self._is_due("setup", None):
            frame.header["setup"] = describe(run.problem)
        shown = revealed(len(run.problem.architecture.sizes), phase)
        step = ShownStep(run, current, self._follow(current, view, fast), shown, view.unfold)
        self._add_progress(frame, current)
        self._add_curve(frame)
        self._add_wide_matrices(frame, step, view, fast)
        if self._axes:
            self._add_plane(frame, step, view, view.axes or self._axes, fast)
        elif self._is_due("gallery", current.figures.train_loss, WIDE_INTERVAL * fast):
            add_gallery(frame, run)
        add_example(frame, step)
        add_matrices(frame, current, shown, every=not fast)
        self.panels.add(frame, step, view, fast)
        return frame

    def _follow(self, current: CurrentStep, view: View, fast: bool) -> Example:
        side = self._run.problem.dataset.image_side
        if view.drawing and side:
            if self._is_due("drawing", view.drawing.strokes):
                self._drawn = view.drawing.pixels(side)
            return self._follower.follow_new(current, self._drawn, view.drawing.label)
        # At speed, a new example in every frame would be a blur.
        row = self._last_example if fast and view.example is None else view.example
        example = self._follower.follow(current, row)
        self._last_example = example.row
        return example

    def _add_progress(self, frame: Frame, current: CurrentStep) -> None:
        run, timeline = self._run, self._run.timeline
        frame.header |= vars(current.figures) | {
            "progress": timeline.progress(run.step),
            "furthest": timeline.progress(run.furthest),
            "furthest_step": run.furthest,
            "batch_size": len(current.rows),
            "diverged": run.diverged,
        }
        if self._is_due("tuning", run.stretch.tuning):
            frame.header["tuning"] = vars(run.stretch.tuning)
        if self._is_due("edits", timeline):
            frame.header["edits"] = [
                edit.model_dump(exclude_defaults=True) | {"progress": timeline.progress(step)}
                for step, edit in timeline.edits.items()
            ]
            if (first := timeline.edits.get(0)) and first.weights:
                frame.add("start", start := run.problem.initial_theta())
                first.set_weights(run.problem, start)

    def _add_curve(self, frame: Frame) -> None:
        """The records from `curve_from` on replace those that the client has."""
        history = self._run.history
        rows = history.rows()
        if self._is_due("curve", history.version):
            self._curve_sent = 0
        if self._is_due("curve's end", (history.version, len(rows), rows[-3:].tobytes())):
            frame.header["curve_from"] = self._curve_sent
            frame.add("curve", rows[self._curve_sent :, 1:])
            self._curve_sent = history.settled

    def _add_wide_matrices(self, frame: Frame, step: ShownStep, view: View, fast: bool) -> None:
        run, subject = self._run, view.subject
        chosen = view.edges if "gradient" in step.shown else "theta"
        name = RESULTS.get(frame.header["phase"], chosen)
        first = subject.unit // TILES * TILES if subject and subject.layer == 2 else 0
        if self._is_due("matrices", (run.step, run.timeline, name, first), WIDE_INTERVAL * fast):
            side = run.problem.dataset.image_side
            add_matrix_pictures(frame, step.current, name, side, first)

    def _add_plane(
        self, frame: Frame, step: ShownStep, view: View, axes: list[int], fast: bool
    ) -> None:
        run = self._run
        if self._is_due("plane", axes) or not self._plane:
            self._plane, self._painter = Plane(run.problem.dataset, axes), None
            frame.header["plane"], arrays = self._plane.describe()
            for item in arrays.items():
                frame.add(*item)
        if step.example.row is not None:
            frame.add("place", self._plane.place(step.example.row))
        grid = COARSE if fast or run.theta.size > FINE_UP_TO_PARAMETERS else FINE
        identity = run.step, run.timeline, axes, grid
        thumbnails = self._is_due("thumbnails", identity, THUMBNAIL_INTERVAL * fast)
        if self._is_due("field", (identity, view.focus)) or thumbnails:
            painter = (fast and self._painter) or Painter(run.problem, self._plane, *grid)
            # A paused client may sit for an hour, so its painter's buffers are not kept.
            self._painter = painter if fast else None
            painter.paint(frame, run.theta, view.focus, thumbnails)
