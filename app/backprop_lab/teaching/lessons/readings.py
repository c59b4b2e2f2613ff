"""The engine's numbers for one run at one epoch, indexed as they are written: units from 1."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.backprop import Layer
from backprop_lab.explain.health import WORDING, Examiner
from backprop_lab.explain.statistics import rms
from backprop_lab.runs.example import Follower
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.reports import checker_for
from backprop_lab.runs.run import Run, quietly
from backprop_lab.runs.spec import Spec

F = TypeVar("F", bound=Callable[..., Any])

READINGS: dict[str, tuple[int, ...]] = {}
"""The functions that an expression may call, and the decimals to which the page shows each."""


def reading(*decimals: int) -> Callable[[F], F]:
    def register(method: F) -> F:
        READINGS[method.__name__] = decimals
        return method

    return register


def _counted(things: Any, number: int, first: int, what: str) -> Any:
    if not first <= number < first + len(things):
        raise ValueError(f"there is no {what} {number}; use {first} to {first + len(things) - 1}")
    return things[number - first]


@lru_cache(maxsize=16)
def trained(spec: str, limits: str, epoch: int) -> Run:
    """Takes JSON, which can be a key. The run is shared, so it must not be moved."""
    run = Run(resolve(Spec.model_validate_json(spec), Limits.model_validate_json(limits)))
    run.advance(run.timeline.first_step(epoch))
    return run


class Readings:
    @quietly
    def __init__(self, run: Run, row: int | None) -> None:
        if row is not None:
            _counted(range(run.problem.dataset.size), row, 0, "example")
        self._run, self._current = run, run.look()
        self._architecture = run.problem.architecture
        self._example = Follower(run).follow(self._current, row)

    def _layer(self, layer: int) -> Layer:
        found: Layer = _counted(self._example.network.layers, layer, 2, "computed layer")
        return found

    def _unit(self, values: Array, unit: int) -> float:
        return float(_counted(values, unit, 1, "unit")[self._example.column])

    def _entry(self, flat: Array, matrix: int, row: int, column: int) -> float:
        rows = _counted(self._architecture.matrices(flat), matrix, 1, "matrix")
        return float(_counted(_counted(rows, row, 1, "row"), column, 0, "column"))

    @cached_property
    def _health(self) -> Examiner:
        return Examiner(self._run)

    @reading(2, 4)
    def a(self, layer: int, unit: int) -> float:
        values = self._layer(2).source[1:] if layer == 1 else self._layer(layer).a
        return self._unit(values, unit)

    @reading(4)
    def z(self, layer: int, unit: int) -> float:
        return self._unit(self._layer(layer).z, unit)

    @reading(2, 4)
    def y(self, unit: int) -> float:
        return float(_counted(self._example.y, unit, 1, "output"))

    @reading(3, 4)
    def delta(self, layer: int, unit: int) -> float:
        return self._unit(self._layer(layer).delta, unit)

    @reading(2, 4)
    def theta(self, matrix: int, row: int, column: int) -> float:
        return self._entry(self._run.theta, matrix, row, column)

    @reading(3, 4)
    def accumulated(self, matrix: int, row: int, column: int) -> float:
        return self._entry(self._current.trace.network.accumulated, matrix, row, column)

    @reading(3, 4)
    def gradient(self, matrix: int, row: int, column: int) -> float:
        return self._entry(self._current.trace.network.gradient, matrix, row, column)

    @reading(2, 4)
    def next_theta(self, matrix: int, row: int, column: int) -> float:
        return self._entry(self._current.trace.next_state[0], matrix, row, column)

    @reading(4)
    def example_loss(self) -> float:
        return float(self._example.loss_terms.sum())

    @reading()
    def label(self) -> int:
        """The output unit whose target is largest."""
        return int(self._example.y.argmax()) + 1

    @reading(4)
    def output_sum(self) -> float:
        return float(self._example.network.output.a[:, self._example.column].sum())

    @reading(4)
    def loss(self) -> float:
        return self._current.figures.train_loss

    @reading(4)
    def test_loss(self) -> float | None:
        return self._current.figures.test_loss

    @reading()
    def accuracy(self) -> float | None:
        return self._current.figures.train_accuracy

    @reading()
    def test_accuracy(self) -> float | None:
        return self._current.figures.test_accuracy

    @reading()
    def examples(self) -> int:
        return self._run.problem.dataset.train

    @reading()
    def weight_rms(self) -> float:
        return float(rms(self._run.theta[self._architecture.is_weight]))

    @reading()
    def gradient_rms(self, matrix: int) -> float:
        layer = _counted(self._current.trace.network.layers, matrix, 1, "matrix")
        return float(rms(layer.gradient))

    @reading()
    def z_std(self, layer: int) -> float:
        return float(_counted(self._health.layers(), layer, 2, "computed layer").z_std)

    @reading()
    def notice(self, kind: str) -> bool:
        if kind not in WORDING:
            raise ValueError(f"there is no notice “{kind}”; use {', '.join(WORDING)}")
        return any(notice.kind == kind for notice in self._health.notices())

    @reading(6)
    def nudged_cost(self, matrix: int, row: int, column: int, nudge: float) -> float:
        index = int(self._entry(np.arange(self._run.theta.size), matrix, row, column))
        costs, _ = checker_for(self._run).nudged_costs(np.array([index]), np.array([nudge]))
        return float(costs[0])

    @reading()
    def check_error(self, epsilon: float) -> float:
        return checker_for(self._run).check(epsilon).relative_difference

    @reading()
    def check_passes(self, matrix: int) -> bool:
        layers = checker_for(self._run).check().layers
        return bool(_counted(layers, matrix, 1, "matrix").verdict == "passed")
