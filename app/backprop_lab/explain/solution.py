"""A whole step as a worked solution."""

from typing import Any

import numpy as np

from backprop_lab.base.errors import RefusedError
from backprop_lab.explain.subject import ShownStep, Subject
from backprop_lab.explain.working import working
from backprop_lab.runs.edits import Index
from backprop_lab.runs.example import Follower
from backprop_lab.runs.phases import phases
from backprop_lab.runs.reports import StepRequest
from backprop_lab.runs.run import Run

MOST_SOLVED = 300


class SolutionRequest(StepRequest):
    example: Index | None = None
    """The row to follow; by default, the batch's first."""


def solution_report(run: Run, request: SolutionRequest) -> dict[str, Any]:
    """The working of every neuron and weight in one step."""
    sizes, parameters = run.problem.architecture.sizes, run.problem.architecture.parameters
    if parameters > MOST_SOLVED:
        cause = f"a worked solution has room for {MOST_SOLVED} parameters, not {parameters:,}"
        raise RefusedError("network.hidden", cause)
    if (request.example or 0) >= run.problem.dataset.size:
        raise RefusedError("example", f"there are only {run.problem.dataset.size} examples")
    current = run.look()
    with np.errstate(all="ignore"):
        example = Follower(run).follow(current, request.example)
    step = ShownStep(run, current, example, phases(len(sizes)))
    neurons = [Subject(layer=n, unit=j) for n, units in enumerate(sizes, 1) for j in range(units)]
    weights = [
        neuron.model_copy(update={"kind": "weight", "column": column})
        for neuron in neurons[sizes[0] :]
        for column in range(run.problem.architecture.biases == "none", sizes[neuron.layer - 2] + 1)
    ]
    rows = [row for subject in neurons + weights for row in working(step, subject)]
    rows += working(step, Subject(kind="cost"))[sizes[-1] == 1 :]
    rows = [row for row in rows if row["name"]["q"] != "share"]
    return {"step": run.step, "example": example.row, "rows": rows}
