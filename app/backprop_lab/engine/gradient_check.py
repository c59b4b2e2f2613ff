"""Checks a gradient against central differences, (J(θ+ε) − J(θ−ε))/2ε, always in float64."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.backprop import Backprop, forward
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.randomness import Purpose, stream

EPSILON = 1e-4
TOLERANCE = 1e-6
# Halving ε removes three quarters of the error of a smooth cost, and half of it at ELU's join.
ERROR_ALLOWANCE = 3
# Past this share of the gradient, rounding leaves too few digits to judge it by.
ROUNDING_LIMIT = 1e-3
WORK_BUDGET = 4e9
VALUES_AT_ONCE = 2**18

Verdict = Literal["passed", "failed", "too small to check", "epsilon too large", "nothing to check"]
Outcome = Literal["passed", "failed", "inconclusive"]


@dataclass(frozen=True)
class LayerCheck:
    verdict: Verdict
    relative_difference: float
    checked: int
    kinks: int
    """How many parameters were left out because ±ε crosses a kink of ReLU or L1."""


@dataclass(frozen=True)
class GradientCheck:
    gradient: Array
    numerical: Array
    """NaN for each parameter that was not checked."""
    at_kink: Array
    layers: list[LayerCheck]
    relative_difference: float
    sampled: bool

    @property
    def outcome(self) -> Outcome:
        verdicts = {layer.verdict for layer in self.layers}
        if "failed" in verdicts:
            return "failed"
        return "passed" if verdicts == {"passed"} else "inconclusive"

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"


def norm(vector: Array) -> float:
    """The Euclidean length, without the overflow of squaring the entries."""
    return float(np.hypot.reduce(vector, initial=0))


def relative_difference(numerical: Array, gradient: Array) -> float:
    size = norm(numerical) + norm(gradient)
    return norm(numerical - gradient) / size if size else 0.0


class Checker:
    """One network and one batch: `x` is (inputs + 1, b) and `y` is (outputs, b)."""

    def __init__(
        self,
        architecture: Architecture,
        objective: Objective,
        theta: Array,
        x: Array,
        y: Array,
        backprop: type[Backprop] = Backprop,
    ) -> None:
        self.architecture, self.objective = architecture, objective
        self.theta, self.x, self.y = (np.asarray(value, np.float64) for value in (theta, x, y))
        self.width = x.shape[-1]
        self.network = backprop(architecture, objective, self.theta, self.x, self.y)

    def nudged_costs(self, indices: Array, nudges: Array) -> tuple[Array, Array]:
        """J with each parameter moved by its nudge, and whether that move crosses a kink."""
        values = self.theta.size + self.width * sum(self.architecture.sizes)
        stack = np.empty((min(len(indices), 1 + VALUES_AT_ONCE // values), self.theta.size))
        costs, crossed = np.empty(len(indices)), np.zeros(len(indices), bool)
        for start in range(0, len(indices), max(1, len(stack))):
            part = slice(start, start + len(stack))
            count = len(indices[part])
            stack[:] = self.theta
            stack[np.arange(count), indices[part]] += nudges[part]
            layers = forward(self.architecture, stack, self.x)
            terms = self.network.loss.terms(layers[-1].z, layers[-1].a, self.y)
            costs[part] = self.objective.cost(self.architecture, stack, terms)[:count]
            for moved, still in zip(layers, self.network.layers, strict=True):
                if still.g.kinked:
                    crossed[part] |= ((moved.z[:count] > 0) != (still.z > 0)).any(axis=(1, 2))
        if self.objective.l1:
            before = self.theta[indices]
            crossed |= self.architecture.is_weight[indices] & (before * (before + nudges) <= 0)
        return costs, crossed

    def central_differences(self, indices: Array, epsilon: float) -> tuple[Array, Array]:
        """The numerical gradient of those parameters, and which of them straddle a kink."""
        nudges = np.repeat([epsilon, -epsilon], len(indices))
        costs, crossed = self.nudged_costs(np.tile(indices, 2), nudges)
        above, below = costs.reshape(2, -1)
        return (above - below) / (2 * epsilon), np.logical_or(*crossed.reshape(2, -1))

    def choose(self, budget: float = WORK_BUDGET) -> list[Array]:
        """Each layer's trainable parameters, or as large a sample as `budget` pays for."""
        architecture = self.architecture
        # In multiplications. An activation costs about as much as 100, and copying a weight 30.
        one_cost = self.width * (self.theta.size + 100 * sum(architecture.sizes[1:]))
        affordable = int(budget / (4 * (one_cost + 30 * self.theta.size)))
        trainable = architecture.is_trainable
        layers = [own[trainable[own]] for own in architecture.matrices(np.arange(trainable.size))]
        if trainable.sum() <= affordable:
            return layers
        share, random = max(2, affordable // len(layers)), stream(0, Purpose.SAMPLE)
        # Half of the sample is where the gradient is largest; a blank pixel's weight tests nothing.
        size = np.abs(self.network.gradient)
        largest = [own[np.argsort(-size[own])[: share // 2]] for own in layers]
        drawn = [random.permutation(own)[: share - share // 2] for own in layers]
        # Biases have code of their own, and are too few for a draw to be sure of meeting one.
        biases = [own[~architecture.is_weight[own]] for own in layers]
        biases = [random.permutation(own)[: 1 + share // 8] for own in biases]
        samples = zip(largest, drawn, biases, strict=True)
        return [np.unique(np.concatenate(parts)) for parts in samples]

    def check(self, epsilon: float = EPSILON, budget: float = WORK_BUDGET) -> GradientCheck:
        """Judges each layer alone: one figure for all would hide a wrong first layer."""
        gradient, chosen = self.network.gradient, self.choose(budget)
        numerical, at_kink = np.full_like(gradient, np.nan), np.zeros(gradient.size, bool)
        layers = []
        for indices in chosen:
            layer, numerical[indices], at_kink[indices] = self._check_layer(indices, epsilon)
            layers.append(layer)
        checked = np.isfinite(numerical)
        overall = relative_difference(numerical[checked], gradient[checked])
        sampled = sum(map(len, chosen)) < self.architecture.is_trainable.sum()
        return GradientCheck(gradient, numerical, at_kink, layers, overall, bool(sampled))

    def _check_layer(self, indices: Array, epsilon: float) -> tuple[LayerCheck, Array, Array]:
        """Its verdict, its numerical gradient, and which of its parameters straddle a kink."""
        coarse, kinked = self.central_differences(indices, epsilon)
        fine, _ = self.central_differences(indices, epsilon / 2)
        smooth = ~kinked & np.isfinite(coarse) & np.isfinite(fine)
        own, checked = self.network.gradient[indices[smooth]], int(smooth.sum())
        verdict = self._judge(own, coarse[smooth], fine[smooth], epsilon)
        if epsilon > EPSILON and (verdict == "failed" or not smooth.all()):
            # A wide nudge may leave out the very parameters that are wrong, or step over a whole
            # hill of the cost, so that halving it changes little and its error looks small.
            usual, _, _ = self._check_layer(indices, EPSILON)
            misled = usual.verdict == "passed" if verdict == "failed" else usual.checked > checked
            if misled:
                verdict = "epsilon too large"
        layer = LayerCheck(
            verdict, relative_difference(coarse[smooth], own), checked, int(kinked.sum())
        )
        return layer, np.where(smooth, coarse, np.nan), kinked

    def _judge(self, gradient: Array, coarse: Array, fine: Array, epsilon: float) -> Verdict:
        """The check's own error can excuse a difference, but only agreement earns a pass."""
        if not gradient.size:
            return "nothing to check"
        # J is rounded in its last bits, however small it is, if the terms behind it are near 1.
        magnitude = max(float(self.network.cost), self.objective.scale(self.width))
        rounding = 2 * np.finfo(float).eps * magnitude / epsilon * np.sqrt(gradient.size)
        bending = ERROR_ALLOWANCE * norm(coarse - fine)
        size, difference = norm(coarse) + norm(gradient), norm(coarse - gradient)
        if difference > TOLERANCE * size + bending + rounding:
            return "failed"
        if rounding > ROUNDING_LIMIT * size:
            return "too small to check"
        # The error goes as ε², or as ε at ELU's join, and each of these mixtures cancels one kind.
        estimates = np.array([coarse, (4 * fine - coarse) / 3, 2 * fine - coarse])
        if norm(np.abs(estimates - gradient).min(axis=0)) <= TOLERANCE * size:
            return "passed"
        return "epsilon too large" if bending > ERROR_ALLOWANCE * rounding else "too small to check"
