"""A whole step as a worked solution."""

from typing import Any

import numpy as np

from app.explain.subject import Step, Subject
from app.explain.working import working
from app.runs.edits import Index
from app.runs.errors import RefusedError
from app.runs.example import Follower
from app.runs.phases import phases
from app.runs.reports import StepRequest
from app.runs.run import Run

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
    moment = run.look()
    with np.errstate(all="ignore"):
        example = Follower(run).follow(moment, request.example)
    step = Step(run, moment, example, phases(len(sizes)))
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
