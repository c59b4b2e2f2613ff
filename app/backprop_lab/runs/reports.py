"""What the REST API says about one step. Each report is JSON-ready, with NumPy arrays as lists."""

from dataclasses import asdict
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from backprop_lab.base.arrays import Array
from backprop_lab.base.model import Model
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.engine.gradient_check import EPSILON, Checker, GradientCheck
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.snapshot import Snapshot, restore
from backprop_lab.runs.spec import Spec

# A copy of the number, and its twenty characters in the worker and in the server.
BYTES_A_REPLY_VALUE = 48


class StepRequest(Model):
    spec: Spec | None = None
    """Its first step is used."""
    snapshot: Snapshot | None = None
    """Or the step that this is at."""

    @model_validator(mode="after")
    def _not_both(self) -> Self:
        if self.spec and self.snapshot:
            raise ValueError("give a spec or a snapshot, not both")
        return self

    @property
    def phase(self) -> str:
        return self.snapshot.phase if self.snapshot else "input"

    def open(self, limits: Limits, tables: TableFinder) -> Run:
        if self.snapshot:
            return restore(self.snapshot, limits, tables)
        return Run(resolve(self.spec or Spec(), limits, tables))


class CheckRequest(StepRequest):
    epsilon: Annotated[float, Field(ge=1e-12, le=1)] = EPSILON


def _exact(array: Array) -> Array:
    return np.ascontiguousarray(array, float)


def trace_report(run: Run, request: StepRequest) -> dict[str, Any]:
    problem, current = run.problem, run.look()
    architecture, network = problem.architecture, current.trace.network
    values = 4 * architecture.parameters + 3 * network.width * sum(architecture.sizes)
    problem.limits.require("max_reply_values", values, "training.batch_size")
    problem.reserve(network.width, BYTES_A_REPLY_VALUE * values)
    flat = {
        "theta": network.theta,
        "accumulated": network.accumulated,
        "gradient": network.gradient,
        "next_theta": current.trace.next_state[0],
    }
    return {
        "spec": problem.spec.model_dump(),
        "step": run.step,
        "cost": float(current.trace.cost),
        "rows": current.rows,
        "x": _exact(network.layers[0].source[1:].T),
        "y": _exact(network.y.T),
        **{n: [_exact(getattr(x, n).T) for x in network.layers] for n in ("z", "a", "delta")},
        **{name: architecture.matrices(_exact(vector)) for name, vector in flat.items()},
    }


def checker_for(run: Run) -> Checker:
    trace, trainer = run.look().trace, run.trainer
    x = trace.network.layers[0].source
    return Checker(
        trainer.architecture, trainer.objective, run.theta, x, trace.network.y, trainer.backprop
    )


def verdicts(run: Run, check: GradientCheck, request: CheckRequest) -> dict[str, Any]:
    return {
        "step": run.step,
        "passed": check.passed,
        "outcome": check.outcome,
        "relative_difference": check.relative_difference,
        "epsilon": request.epsilon,
        "sampled": check.sampled,
        "layers": [asdict(layer) for layer in check.layers],
    }


def check_report(run: Run, request: CheckRequest) -> dict[str, Any]:
    with np.errstate(all="ignore"):
        check = checker_for(run).check(request.epsilon)
    matrices = run.problem.architecture.matrices
    return {
        "spec": run.problem.spec.model_dump(),
        **verdicts(run, check, request),
        "kinks": [np.argwhere(matrix).tolist() for matrix in matrices(check.at_kink)],
        "gradient": matrices(check.gradient),
        # The NaN of an unchecked parameter is written as null.
        "numerical": matrices(check.numerical),
    }
