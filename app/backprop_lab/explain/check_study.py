"""The gradient check as a lesson: how its error depends on ε, what it measures, what it costs."""

from timeit import repeat
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.backprop import Backprop, forward
from backprop_lab.engine.gradient_check import Checker, GradientCheck, relative_difference
from backprop_lab.runs.edits import Place
from backprop_lab.runs.reports import CheckRequest, checker_for, verdicts
from backprop_lab.runs.run import Run

MOST_LISTED = 240
EPSILONS = 10.0 ** np.arange(-12, 0.5, 0.5)
CURVE_POINTS = 61
# The page waits for this, so it checks less than the REST call does.
BUDGET = 1.5e9


class StudyRequest(CheckRequest):
    weight: Place | None = None
    """The weight whose cost curve is drawn; by default, the one with the largest gradient."""


def multiplications(architecture: Architecture) -> list[dict[str, int]]:
    """For one example, by layer. A bias is added, not multiplied, and g and g′ are not counted."""
    last = len(architecture.shapes) - 1
    return [
        {
            "forward": units * (columns - 1),
            # Θᵀδ from the layer ahead, then the slope.
            "backward": 0 if index == last else units * (architecture.shapes[index + 1][0] + 1),
            "accumulate": units * (columns - 1),
        }
        for index, (units, columns) in enumerate(architecture.shapes)
    ]


def _costs(checker: Checker) -> dict[str, Any]:
    network, architecture, objective = checker.network, checker.architecture, checker.objective
    theta, x, y = checker.theta, checker.x, checker.y

    def one_cost() -> None:
        output = forward(architecture, theta, x)[-1]
        objective.cost(architecture, theta, network.loss.terms(output.z, output.a, y))

    def one_gradient() -> None:
        Backprop(architecture, objective, theta, x, y)

    return {
        "multiplications": multiplications(architecture),
        "parameters": int(architecture.is_trainable.sum()),
        "batch_size": checker.width,
        "cost_seconds": min(repeat(one_cost, number=1, repeat=5)),
        "backprop_seconds": min(repeat(one_gradient, number=1, repeat=5)),
    }


def _place(architecture: Architecture, index: int) -> dict[str, int]:
    for matrix, (rows, columns) in enumerate(architecture.shapes):
        if index < rows * columns:
            return {"matrix": matrix, "row": index // columns, "column": index % columns}
        index -= rows * columns
    raise IndexError(index)


def _spread(indices: Array, count: int) -> Array:
    return indices[:: max(1, -(-len(indices) // count))]


def _errors(checker: Checker, check: GradientCheck) -> list[list[float]]:
    """The relative difference for each ε, over a few of the parameters."""
    checked = np.flatnonzero(np.isfinite(check.numerical))
    if not len(checked):
        return []
    indices = _spread(checked, min(40, max(1, len(checked) // 12)) if check.sampled else 40)
    errors = [
        [
            epsilon,
            relative_difference(
                checker.central_differences(indices, epsilon)[0], check.gradient[indices]
            ),
        ]
        for epsilon in EPSILONS.tolist()
    ]
    return [pair for pair in errors if np.isfinite(pair[1])]


def _curve(checker: Checker, index: int, epsilon: float) -> dict[str, Any]:
    reach = max(1.0, 1.5 * epsilon)
    nudges = np.append(np.linspace(-reach, reach, CURVE_POINTS), [-epsilon, epsilon])
    costs, _ = checker.nudged_costs(np.full(len(nudges), index), nudges)
    points = np.column_stack([checker.theta[index] + nudges, costs])
    return {
        "weight": _place(checker.architecture, index),
        "points": points[:-2][np.isfinite(costs[:-2])],
        "here": points[CURVE_POINTS // 2],
        "secant": points[-2:],
        "numerical": (costs[-1] - costs[-2]) / (2 * epsilon),
        "gradient": checker.network.gradient[index],
    }


@np.errstate(all="ignore")
def study_report(run: Run, request: StudyRequest) -> dict[str, Any]:
    checker = checker_for(run)
    check = checker.check(request.epsilon, BUDGET)
    chosen = int(np.abs(check.gradient).argmax())
    if request.weight:
        chosen = request.weight.index(run.problem, "weight")
    tried = np.flatnonzero(np.isfinite(check.numerical) | check.at_kink)
    return {
        **verdicts(run, check, request),
        "entries": [
            _place(checker.architecture, i)
            | {"gradient": check.gradient[i], "numerical": check.numerical[i]}
            for i in _spread(tried, MOST_LISTED).tolist()
        ],
        "errors": _errors(checker, check),
        "curve": _curve(checker, chosen, request.epsilon),
        "costs": _costs(checker),
    }
