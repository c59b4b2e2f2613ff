"""The "Check my gradient" page, and the problems that it hands out."""

from functools import partial

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from backprop_lab.runs.spec import Spec
from backprop_lab.server.web import catalogue, pages
from backprop_lab.server.web.bodies import Working
from backprop_lab.server.web.openapi import ERRORS
from backprop_lab.server.web.shelf import Person
from backprop_lab.teaching.diagnosis.handout import HandoutRequest, handout
from backprop_lab.teaching.diagnosis.snippets import Notation, snippets

router = APIRouter()

CHOICES = catalogue.CHOICES | {"rules": catalogue.Rules().model_dump()}


class CodeRequest(HandoutRequest):
    notation: Notation = "theta"
    """Θ with the bias in column 0, or W and b."""


class Handout(BaseModel):
    spec: Spec
    code: dict[str, str]


@router.get("/check", include_in_schema=False)
async def check_page(student: Person) -> HTMLResponse:
    return pages.render("check", student, choices=CHOICES)


@router.post("/api/handout", tags=["Your own gradient"], responses=ERRORS)
async def hand_out_problem(request: CodeRequest, workers: Working) -> Handout:
    """A small problem that exposes every mistake that can apply, as a spec and as code."""
    problem = HandoutRequest(**request.model_dump(exclude={"notation"}))
    spec = await workers.short(partial(handout, problem))
    return Handout(spec=spec, code=snippets(spec, request.notation))
