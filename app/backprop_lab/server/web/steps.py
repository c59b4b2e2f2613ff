"""The REST calls about a single step."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from backprop_lab.calls.steps import StepCall
from backprop_lab.engine.gradient_check import LayerCheck, Outcome
from backprop_lab.explain.check_study import StudyRequest, study_report
from backprop_lab.runs.reports import CheckRequest, StepRequest, check_report, trace_report
from backprop_lab.runs.spec import Spec
from backprop_lab.server.web.bodies import Working, answer
from backprop_lab.server.web.openapi import ERRORS, XOR, json_body
from backprop_lab.server.web.replies import StepTrace

Matrices = list[list[list[float]]]

router = APIRouter(prefix="/api", tags=["One step"], responses=ERRORS)


class GradientCheck(BaseModel):
    spec: Spec
    step: int
    passed: bool
    outcome: Outcome
    relative_difference: float
    epsilon: float
    sampled: bool
    layers: list[LayerCheck]
    kinks: list[list[list[int]]]
    gradient: Matrices
    numerical: list[list[list[float | None]]]


@router.post("/trace", response_model=StepTrace, openapi_extra=json_body(StepRequest, XOR))
async def trace_step(request: Request, workers: Working) -> Response:
    """Every number of one step of training. In z, a and delta, a row is an example."""
    return await answer(request, workers, StepCall(StepRequest, trace_report))


@router.post(
    "/gradient-check", response_model=GradientCheck, openapi_extra=json_body(CheckRequest, XOR)
)
async def check_gradient(request: Request, workers: Working) -> Response:
    """That step's gradient beside central differences, with a verdict for each layer."""
    return await answer(request, workers, StepCall(CheckRequest, check_report))


@router.post(
    "/gradient-check/study",
    response_model=dict[str, Any],
    openapi_extra=json_body(StudyRequest, XOR),
)
async def study_gradient_check(request: Request, workers: Working) -> Response:
    """The check for the page: its error against ε, one weight's cost curve, and what it costs."""
    return await answer(request, workers, StepCall(StudyRequest, study_report))
