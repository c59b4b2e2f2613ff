"""The REST call that names the mistake in a learner's gradient."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from backprop_lab.runs.spec import Spec
from backprop_lab.server.web.bodies import Working, answer
from backprop_lab.server.web.openapi import ERRORS, json_body
from backprop_lab.server.web.steps import Matrices
from backprop_lab.teaching.diagnosis.diagnose import DiagnoseRequest, diagnose_body

router = APIRouter(prefix="/api", tags=["Your own gradient"], responses=ERRORS)

EXAMPLE = {
    "spec": {
        "data": {"x": [[0.5, -0.8]], "y": [[1]]},
        "network": {"theta": [[[0.3, -0.6, 0.9]]]},
    },
    "gradient": "dW1 = [[0.3363 -0.5381]]\ndb1 = [0.6726]",
}


class MistakePart(BaseModel):
    id: str
    label: str
    does: str
    should: str


class Explanation(BaseModel):
    ids: list[str]
    parts: list[MistakePart]
    entries: list[tuple[int, int, int]]
    phase: str
    layout: str


class HiddenMistake(BaseModel):
    id: str
    label: str
    reason: Literal["case", "digits"]


class UnknownMistake(BaseModel):
    last_right_layer: int | None
    first_wrong_layer: int | None
    factor: float | None
    only_bias: bool
    entries: list[tuple[int, int, int]]


class PastedArray(BaseModel):
    name: str | None
    matrix: int | None
    rows: list[list[float]]


class Diagnosis(BaseModel):
    verdict: Literal["correct", "mistake", "unknown", "ambiguous"]
    mistakes: list[Explanation]
    hidden: list[str]
    hidden_reasons: list[HiddenMistake]
    layout: str
    unknown: UnknownMistake | None
    expected: Matrices
    given: Matrices
    transposed: list[int]
    pasted: list[PastedArray] | None
    spec: Spec


@router.post(
    "/diagnose", response_model=Diagnosis, openapi_extra=json_body(DiagnoseRequest, EXAMPLE)
)
async def diagnose_gradient(request: Request, workers: Working) -> Response:
    """Whether a gradient is right, and if not, every known mistake or pair of them that gives it.

    Each of `entries` is a matrix, a row and a column, from 0; column 0 is the bias. `hidden`
    lists the mistakes that this case, or so few digits, cannot reveal.

    `given` is in the shape of Θ. Where that took transposing, `transposed` lists the matrices and
    `pasted` has the arrays untouched. The verdict is `ambiguous` if a square matrix leaves it open
    whether that is a convention or a bug.
    """
    return await answer(request, workers, diagnose_body)
