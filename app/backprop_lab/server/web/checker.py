"""The "Check my gradient" page, and the problems that it hands out."""

from functools import partial
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from backprop_lab.explain.code.variables import Notation
from backprop_lab.runs.spec import Spec
from backprop_lab.server.web import catalogue, pages
from backprop_lab.server.web.bodies import Working
from backprop_lab.server.web.openapi import ERRORS
from backprop_lab.server.web.shelf import Person
from backprop_lab.teaching.diagnosis.handout import HandoutRequest, handout
from backprop_lab.teaching.diagnosis.notations import LayoutName
from backprop_lab.teaching.diagnosis.notebook import notebook
from backprop_lab.teaching.diagnosis.snippets import snippets
from backprop_lab.teaching.lessons.marking import LAYOUTS

router = APIRouter()

CHOICES = catalogue.CHOICES | {"rules": catalogue.Rules().model_dump()}


class CodeRequest(HandoutRequest):
    notation: Notation = "theta"
    """Θ with the bias in column 0, or W and b with an example in each column."""
    layout: LayoutName | None = None
    """Takes the place of `notation`, and has two more ways of laying out W and b."""

    @property
    def chosen_layout(self) -> LayoutName:
        return self.layout or LAYOUTS[self.notation]


class Handout(BaseModel):
    spec: Spec
    code: dict[str, str]


@router.get("/check", include_in_schema=False)
async def check_page(student: Person) -> HTMLResponse:
    return pages.render("check", student, choices=CHOICES)


@router.post("/api/handout", tags=["Your own gradient"], responses=ERRORS)
async def hand_out_problem(request: CodeRequest, workers: Working) -> Handout:
    """A small problem that exposes every mistake that can apply, as a spec and as code."""
    spec = await workers.short(partial(handout, request))
    return Handout(spec=spec, code=snippets(spec, request.chosen_layout))


@router.post("/api/handout/notebook", tags=["Your own gradient"], responses=ERRORS)
async def hand_out_notebook(request: CodeRequest, workers: Working) -> dict[str, Any]:
    """A Jupyter notebook with a function to fill in, and the call to `check` that judges it."""
    return await workers.short(partial(notebook, request, request.chosen_layout))
