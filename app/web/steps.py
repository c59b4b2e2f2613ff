"""The REST calls about a single step."""

from fastapi import APIRouter, Request, Response

from app.explain.check_study import StudyRequest, study_report
from app.jobs.answers import Question
from app.runs.reports import CheckRequest, StepRequest, check_report, trace_report
from app.web.services import Shared

router = APIRouter(prefix="/api")


@router.post("/trace")
async def trace(request: Request, shared: Shared) -> Response:
    """Every number of one step of training."""
    question = Question(StepRequest, trace_report)
    answer = await question.ask(await request.body(), shared.limits, shared.tables, shared.pool)
    return Response(answer, media_type="application/json")


@router.post("/gradient-check")
async def gradient_check(request: Request, shared: Shared) -> Response:
    """That step's gradient beside central differences, with a verdict for each layer."""
    question = Question(CheckRequest, check_report)
    answer = await question.ask(await request.body(), shared.limits, shared.tables, shared.pool)
    return Response(answer, media_type="application/json")


@router.post("/gradient-check/study")
async def gradient_check_study(request: Request, shared: Shared) -> Response:
    """The check for the page: its error against ε, one weight's cost curve, and what it costs."""
    question = Question(StudyRequest, study_report)
    answer = await question.ask(await request.body(), shared.limits, shared.tables, shared.pool)
    return Response(answer, media_type="application/json")
