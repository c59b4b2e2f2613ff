"""The request for a diagnosis, and the ways in which it is asked for."""

from typing import Annotated, Any

import numpy as np
from pydantic import Discriminator, Field, Tag

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import parse
from backprop_lab.base.model import Model
from backprop_lab.data.tables.table import TableFinder, no_tables
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import Problem, resolve
from backprop_lab.runs.spec import Matrix, Row, Spec
from backprop_lab.teaching.diagnosis.case import Case
from backprop_lab.teaching.diagnosis.conventions import ConventionName
from backprop_lab.teaching.diagnosis.explanation import Diagnosis
from backprop_lab.teaching.diagnosis.notations import LayoutName
from backprop_lab.teaching.diagnosis.reading import Block, read_pasted
from backprop_lab.teaching.diagnosis.rounding import from_numbers
from backprop_lab.teaching.diagnosis.verdict import Judge

# A case is taken backward some hundreds of times. This allows 400-25-10 with 1,000 examples.
CASE = Limits(max_parameters=20_000, max_work=12_000_000, max_batch_values=500_000)
MOST_BLOCKS = 100


def _depth(value: Any) -> str:
    if not isinstance(value, list):
        return "<text>"
    return "<nested>" if value and isinstance(value[0], list) else "<flat>"


Part = Annotated[
    Annotated[Matrix, Tag("<nested>")] | Annotated[Row, Tag("<flat>")],
    Discriminator(lambda value: "<nested>" if _depth(value) == "<nested>" else "<flat>"),
]
Gradient = Annotated[
    Annotated[list[Part], Field(max_length=MOST_BLOCKS, fail_fast=True), Tag("<nested>")]
    | Annotated[Row, Field(max_length=CASE.max_parameters), Tag("<flat>")]
    | Annotated[str, Tag("<text>")],
    Discriminator(_depth),
]


class DiagnoseRequest(Model):
    spec: Spec
    """It must have `network.theta`. The full batch is used."""
    gradient: Gradient
    """Matrices, one flat list, or the text that the learner's code printed."""
    handout: LayoutName | None = None
    """The layout of the hand-out that gave the learner the matrices' shapes, if one did."""
    notation: LayoutName | None = None
    """The layout to write formulas in. By default, the hand-out's or the paste's own."""
    conventions: Annotated[list[ConventionName], Field(max_length=3)] = []
    """Checks against another cost, or against the update, as an earlier reply offered."""


def _problem(spec: Spec, limits: Limits, tables: TableFinder) -> Problem:
    if spec.network.theta is None:
        raise RefusedError("network.theta", "give the weights at which the gradient was computed")
    training = spec.training.model_copy(update={"batch_size": "full", "mistakes": []})
    return resolve(spec.model_copy(update={"training": training}), limits.within(CASE), tables)


def _blocks(gradient: Gradient) -> list[Block]:
    if isinstance(gradient, str):
        return read_pasted(gradient)
    parts: list[Any] = gradient if _depth(gradient) == "<nested>" else [gradient]
    arrays = [np.array(part, float) for part in parts]
    CASE.require("max_parameters", sum(array.size for array in arrays), "gradient")
    return from_numbers(arrays)


@np.errstate(all="ignore")
def examine(request: DiagnoseRequest, limits: Limits, tables: TableFinder = no_tables) -> Diagnosis:
    problem = _problem(request.spec, limits, tables)
    case = Case(problem, _blocks(request.gradient), request.handout, tuple(request.conventions))
    return Judge([case], request.notation).diagnosis()


def diagnose(spec: Spec, answer: str, limits: Limits, layout: LayoutName = "theta") -> Diagnosis:
    """For a lesson or an assignment, which must mark an answer right or wrong."""
    found = examine(DiagnoseRequest(spec=spec, gradient=answer, handout=layout), limits)
    if found.verdict == "ambiguous":
        raise RefusedError(
            "gradient",
            "as one run of numbers, a transposed matrix cannot be told from one that was unrolled "
            "by columns. Print each matrix by itself, with its rows",
        )
    return found


def diagnose_body(body: bytes, limits: Limits, tables: TableFinder) -> bytes:
    """A REST call, as bytes in and bytes out, which a worker process can do."""
    return examine(parse(DiagnoseRequest, body), limits, tables).model_dump_json().encode()
