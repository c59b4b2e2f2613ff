"""Examines a run for the textbook ailments. A healthy run shows none.

A network that has learned has confident units and uneven deltas too, so those count against it
only while its loss is still high.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import isfinite, sqrt

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.backprop import Backprop, Layer
from backprop_lab.engine.losses import SQUARED_LOSSES
from backprop_lab.explain import statistics
from backprop_lab.explain.sample import sample_rows, scale_to_batch
from backprop_lab.runs.history import TEST, TRAIN
from backprop_lab.runs.problem import Problem
from backprop_lab.runs.run import Run

MOST_NEURONS = 64

LEARNED = 0.25
"""The loss of a network that has learned, as a share of the loss of guessing."""
SAME = 1e-6
"""The relative difference within which weights are equal."""
DEAD_SHARE = 0.25
FLAT = 0.1
"""The slope of a saturated unit, as a share of its steepest."""
SATURATED_SHARE = 0.6
VANISHING_GAIN, EXPLODING_GAIN = 0.003, 20
"""The length of a hidden layer's delta over that of the output's."""
EXPLODING_LOSS = 10
OVERFITTING_RISE = 0.15
"""How far the test loss is above its lowest, as a share of the loss of guessing."""
RECENT = 5
"""How many records must agree, so that a spike is not taken for overfitting."""

WORDING = {
    "identical": (
        "Identical units",
        "These units have the same weights, so they get the same gradient and never come to "
        "differ. Start from random weights.",
    ),
    "zero": (
        "Weights that start at 0",
        "A delta comes back through the weights, so weights of 0 leave the layers before them "
        "nothing to learn from. Start from random weights.",
    ),
    "dead": (
        "Dead ReLUs",
        "These units give 0 for every example checked, so no gradient passes through them. "
        "Start again with a lower learning rate, or use leaky ReLU.",
    ),
    "saturated": (
        "Saturated units",
        "These units sit on the flat ends of their curve, where the slope is almost 0, so they "
        "learn slowly. Try smaller starting weights, smaller inputs or a lower learning rate.",
    ),
    "vanishing": (
        "Vanishing gradients",
        "The deltas shrink on their way back, so the early layers hardly learn. "
        "Try fewer layers, tanh or ReLU, or larger starting weights.",
    ),
    "exploding": (
        "Exploding gradients",
        "The gradients are so large that a step can overshoot and make the next ones larger "
        "still. Try a lower learning rate or smaller starting weights.",
    ),
    "overfitting": (
        "Overfitting the data",
        "The test loss has risen while the training loss fell: the network is memorising its "
        "examples. Try more data, an L2 penalty, fewer units or stopping earlier.",
    ),
}

Findings = Mapping[int, Array | None]
"""For the index of each layer that is affected, True for each unit that is, where that is known."""


@dataclass(frozen=True)
class Notice:
    kind: str
    title: str
    text: str
    layers: list[int]
    """Counted with the input as 1."""
    neurons: list[tuple[int, int]]
    """(layer, unit), with units counted from 0."""


def _notice(kind: str, findings: Findings) -> Notice:
    neurons = [
        (index + 2, unit)
        for index, units in findings.items()
        if units is not None
        for unit in np.flatnonzero(units)[:MOST_NEURONS].tolist()
    ]
    return Notice(kind, *WORDING[kind], [index + 2 for index in findings], neurons[:MOST_NEURONS])


def _guessing_loss(problem: Problem) -> float:
    """The loss of always answering the mean target, or 1 if there is only one target."""
    y, loss = problem.dataset.y[: problem.dataset.train], problem.objective.loss
    if not np.ptp(y, axis=0).any():
        return 1.0
    if loss in SQUARED_LOSSES:
        return SQUARED_LOSSES[loss][0] * float(y.var(axis=0).sum())
    shares = y.mean(axis=0)
    if problem.architecture.activations[-1] == "sigmoid":
        shares = np.concatenate([shares, 1 - shares])
    return float(-np.nansum(shares * np.log(shares)))


def _twins(layer: Layer, following: Layer) -> Array:
    """True for each unit whose weights, in and out, are another's too."""
    incoming, outgoing = layer.theta, following.theta.T[1:]
    # Twins have the same z, so sorting by it puts them side by side.
    key = layer.z.sum(axis=1)
    order = key.argsort()
    ordered = key[order]
    near = np.flatnonzero(ordered[1:] - ordered[:-1] <= 100 * SAME * np.abs(ordered[1:]))
    twins = np.zeros(len(key), bool)
    if near.size:
        first, second = order[near], order[near + 1]
        same = np.ones(near.size, bool)
        for weights in incoming, outgoing:
            one, other = weights[first], weights[second]
            same &= np.abs(one - other).max(axis=1) <= SAME * np.abs(one).max(axis=1)
        twins[first[same]] = twins[second[same]] = True
    return twins


def _identical(network: Backprop) -> Findings:
    twins = [_twins(*pair) for pair in pairwise(network.layers)]
    return {index: units for index, units in enumerate(twins) if units.any()}


def _has_zeros(matrices: list[Array]) -> bool:
    """Whether all the weights out of some hidden layer are 0."""
    return not all(matrix[:, 1:].any() for matrix in matrices[1:])


def _dead(dead: list[Array | None]) -> Findings:
    return {
        index: units
        for index, units in enumerate(dead)
        if units is not None and units.mean() > DEAD_SHARE
    }


def _flat_shares(network: Backprop) -> dict[int, Array]:
    """For each sigmoid or tanh unit, the share of the examples on which it is flat."""
    shares = {}
    # Log loss cancels the output's slope, so saturation does no harm there.
    layers = network.layers[:-1] if network.objective.loss == "log" else network.layers
    for index, layer in enumerate(layers):
        if bounds := layer.g.bounds:
            low, high = bounds
            # For both curves the slope is in proportion to this product.
            slope = (layer.a - low) * (high - layer.a)
            shares[index] = (slope < FLAT * (high - low) ** 2 / 4).mean(axis=1)
    return shares


def _saturated(network: Backprop) -> Findings:
    return {
        index: shares > SATURATED_SHARE
        for index, shares in _flat_shares(network).items()
        if shares.mean() > SATURATED_SHARE
    }


def _gains(network: Backprop) -> list[float]:
    *hidden, output = [float(statistics.rms(x.delta)) * sqrt(len(x.delta)) for x in network.layers]
    return [length / output for length in hidden] if output else []


def _rise(history: Array) -> float:
    """How far the test loss has risen from its lowest, if the training loss has fallen since."""
    best = history[history[:, TEST].argmin()]
    if history[-1, TRAIN] >= best[TRAIN]:
        return 0.0
    return float(history[-RECENT:, TEST].min() - best[TEST])


class Examiner:
    """Examines the run as it stands at each call, on a fixed sample of its training examples."""

    @np.errstate(all="ignore")
    def __init__(self, run: Run) -> None:
        self._run, problem = run, run.problem
        rows = sample_rows(problem)
        self._x, self._y = (np.ascontiguousarray(array[rows].T) for array in problem.arrays)
        self._guessing = _guessing_loss(problem)
        starts = problem.architecture.matrices(problem.initial_theta())
        self._started_at_zero = _has_zeros(starts)

    def _pass(self) -> Backprop:
        network = self._run.trainer.backpropagate(self._x, self._y)
        scale_to_batch(network, self._run.stretch.width)
        return network

    @np.errstate(all="ignore")
    def layers(self) -> list[statistics.LayerStatistics]:
        return statistics.summarise(self._pass())[0]

    @np.errstate(all="ignore")
    def histograms(self) -> list[statistics.LayerHistograms]:
        layers = self._pass().layers
        return [
            statistics.LayerHistograms(
                statistics.histogram(layer.a), statistics.histogram(layer.gradient)
            )
            for layer in layers
        ]

    @np.errstate(all="ignore")
    def notices(self) -> list[Notice]:
        return [_notice(kind, findings) for kind, findings in self._diagnose().items()]

    def _diagnose(self) -> dict[str, Findings]:
        network, history = self._pass(), self._run.history.rows(until_step=self._run.step)
        dead = list(map(statistics.dead_units, network.layers))
        loss = float(network.loss_terms.sum()) / network.width

        found = {"identical": _identical(network), "dead": _dead(dead)}
        if loss > LEARNED * self._guessing:
            found["saturated"] = _saturated(network)
            gains = list(enumerate(_gains(network)))
            starved: Findings = {i: None for i, gain in gains if gain < VANISHING_GAIN}
            # Where another ailment is the cause, that is the better thing to say.
            is_zero = self._started_at_zero or _has_zeros([x.theta for x in network.layers])
            if starved and is_zero and not found["identical"]:
                found = {"zero": starved}
            elif not any(found.values()):
                found["vanishing"] = starved
            if not found.get("saturated"):
                found["exploding"] = {i: None for i, gain in gains if gain > EXPLODING_GAIN}
        ceiling = EXPLODING_LOSS * max(self._guessing, history[0, TRAIN])
        if loss > ceiling or not isfinite(loss):
            found["exploding"] = dict.fromkeys(range(len(network.layers)))
        found = {kind: findings for kind, findings in found.items() if findings}
        if _rise(history) > OVERFITTING_RISE * self._guessing:
            found["overfitting"] = {}
        return found
