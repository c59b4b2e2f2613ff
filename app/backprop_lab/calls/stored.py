"""Any step of a stored run, and its predictions."""

from time import process_time
from typing import Annotated, Any

from pydantic import Field, JsonValue

from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.base.json_text import parse
from backprop_lab.base.model import Model
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.runs.predictions import predict
from backprop_lab.runs.reports import StepRequest, trace_report
from backprop_lab.runs.run import Run

MOST_REPLAY_SECONDS = 10
ENOUGH_TO_ESTIMATE = 0.25


class PredictRequest(Model):
    rows: Annotated[
        list[dict[str, JsonValue] | list[JsonValue]], Field(min_length=1, fail_fast=True)
    ]
    """Each has numbers, text or null, by column name or in the order of the inputs."""


def _replay(run: Run, step: int) -> None:
    """Only the last step is stored, so an earlier one is trained again from the start."""
    last = run.step
    if step > last:
        raise RefusedError("step", f"this run has steps 0 to {last}")
    run.jump_towards(step)
    start = process_time()
    while run.step < step and not run.diverged:
        run.train_for(ENOUGH_TO_ESTIMATE, step, process_time)
        spent = process_time() - start
        reach = int(run.step * MOST_REPLAY_SECONDS / max(spent, ENOUGH_TO_ESTIMATE))
        if spent > ENOUGH_TO_ESTIMATE and step > reach:
            cause = (
                f"replaying to it would take over {MOST_REPLAY_SECONDS} seconds; ask for a step up "
                f"to about {reach} or for step {last}, or open the run in the lab"
            )
            raise OverLimitError("step", cause)
    run.settle()


def trace(single: SingleRun, step: int | None) -> dict[str, Any]:
    if step is not None:
        _replay(single.run, step)
    return trace_report(single.run, StepRequest())


def predictions(single: SingleRun, body: bytes) -> dict[str, Any]:
    return predict(single.run, parse(PredictRequest, body).rows)
