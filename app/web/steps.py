"""The REST calls about a single step."""

from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from app.data.tables.table import TableFinder
from app.engine.gradient_check import LayerCheck
from app.explain.check_study import StudyRequest, study_report
from app.jobs.answers import Question, compute
from app.runs.limits import Limits
from app.runs.reports import CheckRequest, StepRequest, check_report, trace_report
from app.runs.spec import Spec
from app.web.openapi import ERRORS, json_body
from app.web.replies import StepTrace
from app.web.services import Services, Shared

T = TypeVar("T")
Matrices = list[list[list[float]]]

router = APIRouter(prefix="/api", tags=["One step"], responses=ERRORS)

XOR = {"spec": {"data": {"builtin": "xor"}, "network": {"hidden": [2], "activation": "sigmoid"}}}


class GradientCheck(BaseModel):
    spec: Spec
    step: int
    passed: bool
    relative_difference: float
    epsilon: float
    sampled: bool
    layers: list[LayerCheck]
    kinks: list[list[list[int]]]
    gradient: Matrices
    numerical: list[list[list[float | None]]]


async def work_on(
    request: Request, shared: Services, work: Callable[[bytes, Limits, TableFinder], T]
) -> T:
    return await compute(work, await request.body(), shared.limits, shared.tables, shared.pool)


async def answer(
    request: Request, shared: Services, work: Callable[[bytes, Limits, TableFinder], bytes]
) -> Response:
    return Response(await work_on(request, shared, work), media_type="application/json")


@router.post("/trace", response_model=StepTrace, openapi_extra=json_body(StepRequest, XOR))
async def trace(request: Request, shared: Shared) -> Response:
    """Every number of one step of training. In z, a and delta, a row is an example."""
    return await answer(request, shared, Question(StepRequest, trace_report))


@router.post(
    "/gradient-check", response_model=GradientCheck, openapi_extra=json_body(CheckRequest, XOR)
)
async def gradient_check(request: Request, shared: Shared) -> Response:
    """That step's gradient beside central differences, with a verdict for each layer."""
    return await answer(request, shared, Question(CheckRequest, check_report))


@router.post(
    "/gradient-check/study",
    response_model=dict[str, Any],
    openapi_extra=json_body(StudyRequest, XOR),
)
async def gradient_check_study(request: Request, shared: Shared) -> Response:
    """The check for the page: its error against ε, one weight's cost curve, and what it costs."""
    return await answer(request, shared, Question(StudyRequest, study_report))
