"""The network's response over the plane: the boundary, and a thumbnail for each neuron."""

from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.data.inline import are_probabilities
from backprop_lab.engine.activations import ACTIVATIONS
from backprop_lab.engine.evaluation import Chunks
from backprop_lab.live.messages import Neuron
from backprop_lab.live.plane import Plane
from backprop_lab.live.wire import Frame
from backprop_lab.runs.problem import Problem

NARROW = 16
"""A layer of up to this many units is drawn neuron by neuron."""
MOST_CLASSES = 12
THUMBNAIL_STRIDE = 3


def signed_bytes(values: Array, scale: Array | float) -> Array:
    """−scale to scale as −127 to 127."""
    scaled = np.rint(values * (127 / scale))
    # fmax and fmin also get rid of NaN.
    quantised: Array = np.fmin(np.fmax(scaled, -127), 127).astype("i1")
    return quantised


def softmax_log_odds(z: Array) -> Array:
    """log(a/(1−a)) of each class, from z, so that it stays smooth where a rounds to 1."""
    shifted = z - z.max(axis=0)
    shares = np.exp(shifted.astype(float))
    rest = np.where(shifted == 0, 0, shares).sum(axis=0) + ((shifted == 0).sum(axis=0) - shares)
    odds: Array = shifted - np.log(np.maximum(rest, 1e-300))
    return odds


class Painter:
    """Draws in float32 unless that overflows, on a grid of `side` cells along each axis."""

    def __init__(self, problem: Problem, plane: Plane, side: int, depth: str) -> None:
        self._problem, self._depth = problem, depth
        dataset, architecture = problem.dataset, problem.architecture
        self._shape = (side, side) if len(plane.axes) == 2 else (1, side * THUMBNAIL_STRIDE)
        self._plane = plane
        self._use_precision("f4")
        output = architecture.activations[-1]
        # For a classifier with sigmoid or softmax outputs, log-odds interpolate far better than a.
        self._odds = output in ("sigmoid", "softmax") and dataset.task != "regression"
        self._target_range = 0.0, 1.0
        if output == "linear" or not (self._odds or are_probabilities(dataset.y)):
            low, high = float(dataset.y[:, 0].min()), float(dataset.y[:, 0].max())
            self._target_range = (low, high) if low < high else (low - 1, high + 1)

    def _use_precision(self, dtype: str) -> None:
        self._x = self._plane.grid(self._shape[1]).astype(dtype)
        self._theta = np.empty(self._problem.architecture.parameters, dtype)
        self._chunks = Chunks(self._problem.architecture, self._theta, self._x)

    def paint(self, frame: Frame, theta: Array, focus: Neuron | None, thumbnails: bool) -> None:
        sizes = self._problem.architecture.sizes
        last = len(sizes)
        wanted = {n for n, units in enumerate(sizes, 1) if thumbnails and units <= NARROW}
        responses, z = self._respond(theta, wanted | {last, focus.layer if focus else last})
        if focus and focus.layer < last:
            a = responses[focus.layer][focus.unit : focus.unit + 1]
            reach = float(self._reach(focus.layer, a).max())
            self._add_field(frame, a / reach, kind="neuron", range=[-reach, reach])
        else:
            self._add_outputs(frame, responses[last], z, focus)
        frame.header["field"]["focus"] = focus and focus.model_dump()
        for layer in wanted:
            a = responses[layer].reshape(-1, *self._shape)
            a = a[:, min(1, self._shape[0] - 1) :: THUMBNAIL_STRIDE, 1::THUMBNAIL_STRIDE]
            scaled = (self._centred(a), 1) if layer == last else (a, self._reach(layer, a))
            frame.add(f"thumbnails.{layer}", signed_bytes(*scaled))

    def _respond(self, theta: Array, layers: set[int]) -> tuple[dict[int, Array], Array]:
        """The activations of those layers at every cell, and the output's z."""
        self._theta[:], dtype = theta, self._theta.dtype
        sizes, cells = self._problem.architecture.sizes, len(self._x)
        a = {layer: np.empty((sizes[layer - 1], cells), dtype) for layer in layers - {1}}
        z = np.empty((sizes[-1], cells), dtype)
        for computed, columns in self._chunks:
            z[:, columns] = computed[-1].z
            for layer, values in a.items():
                values[:, columns] = computed[layer - 2].a
        if dtype == "f4" and not np.isfinite(z).all():
            self._use_precision("f8")
            return self._respond(theta, layers)
        return a | {1: self._x.T[1:]}, z

    def _reach(self, layer: int, a: Array) -> Array:
        """For each unit, the size that gets the strongest colour."""
        if layer > 1 and ACTIVATIONS[self._problem.architecture.activations[layer - 2]].bounds:
            return np.ones(1)
        largest = np.abs(a).max(axis=tuple(range(1, a.ndim)), keepdims=True)
        return np.where((largest > 0) & (largest < np.inf), largest, 1)

    def _centred(self, a: Array) -> Array:
        """Outputs with the range of the targets mapped to ±1."""
        low, high = self._target_range
        return (a - (low / 2 + high / 2)) / (high / 2 - low / 2)

    def _add_outputs(self, frame: Frame, a: Array, z: Array, focus: Neuron | None) -> None:
        dataset = self._problem.dataset
        field = self._centred(a)
        if self._odds:
            field = (
                softmax_log_odds(z) if "softmax" in self._problem.architecture.activations else z
            )
        units = [focus.unit if focus else 0]
        if dataset.task == "classes" and not focus:
            wins = np.bincount(field.argmax(axis=0), minlength=len(field))
            units = sorted(np.argsort(-wins)[:MOST_CLASSES].tolist())
        ends = dataset.target_scale.undo(np.array(self._target_range)[:, None] * np.ones(len(a)))
        kind = "odds" if self._odds else "value"
        self._add_field(
            frame, field[units], kind=kind, range=ends[:, units[0]].tolist(), units=units
        )

    def _add_field(self, frame: Frame, field: Array, **description: Any) -> None:
        """Sends asinh of the field, which keeps detail near the boundary at 0, as integers."""
        squeezed = np.fmin(np.fmax(np.arcsinh(field), -8), 8)
        low, high = float(squeezed.min()), float(squeezed.max())
        unit = (high - low) / np.iinfo(self._depth).max or 1
        levels = np.rint((squeezed - low) / unit).astype(self._depth)
        frame.add("field", levels.reshape(-1, *self._shape))
        frame.header["field"] = {"low": low, "unit": unit, **description}
