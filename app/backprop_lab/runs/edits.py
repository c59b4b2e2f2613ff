"""Changes made in the middle of a run."""

from dataclasses import fields, replace
from itertools import pairwise
from typing import Annotated

from pydantic import Field

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.base.model import Model
from backprop_lab.runs.problem import Problem, Tuning
from backprop_lab.runs.spec import BatchSize, Strength

MOST_EDITS = 1000
Index = Annotated[int, Field(ge=0, le=2**53)]


class Place(Model):
    """An entry of `theta`, counted from 0. Column 0 is the bias."""

    matrix: Index
    row: Index
    column: Index

    def index(self, problem: Problem, field: str) -> int:
        """Where the entry is in the flat parameter vector."""
        shapes = problem.architecture.shapes
        rows, columns = shapes[self.matrix] if self.matrix < len(shapes) else (0, 0)
        if self.row >= rows or self.column >= columns:
            raise RefusedError(field, "this network has no such weight")
        return sum(r * c for r, c in shapes[: self.matrix]) + self.row * columns + self.column


class Weight(Place):
    value: float


class Change(Model):
    learning_rate: Strength | None = None
    batch_size: BatchSize | None = None
    l2: Strength | None = None
    l1: Strength | None = None
    weights: Annotated[list[Weight], Field(max_length=MOST_EDITS, fail_fast=True)] = []

    def retune(self, tuning: Tuning) -> Tuning:
        values = {field.name: getattr(self, field.name) for field in fields(Tuning)}
        return replace(tuning, **{name: v for name, v in values.items() if v is not None})

    def check(self, problem: Problem) -> None:
        width = self.retune(problem.tuning).batch_width(problem.dataset.train)
        problem.limits.check_batch(problem.architecture, width)
        problem.reserve(width)
        for weight in self.weights:
            weight.index(problem, "weights")
            if problem.architecture.biases == "none" and weight.column == 0:
                raise RefusedError("weights", "this network has no biases")

    def set_weights(self, problem: Problem, theta: Array) -> None:
        for weight in self.weights:
            theta[weight.index(problem, "weights")] = weight.value


class Edit(Change):
    step: Index
    """The change is in force from this step's forward pass on."""

    def then(self, change: Change) -> "Edit":
        """This edit and a later change at the same step, as one."""
        weights = {(w.matrix, w.row, w.column): w for w in self.weights + change.weights}
        if len(weights) > MOST_EDITS:
            raise RefusedError("weights", f"at most {MOST_EDITS} can be typed in at one step")
        settings = change.model_dump(exclude_none=True)
        return self.model_copy(update=settings | {"weights": list(weights.values())})


Edits = Annotated[list[Edit], Field(max_length=MOST_EDITS, fail_fast=True)]


def check_edits(edits: list[Edit], problem: Problem, field: str) -> list[Edit]:
    if any(first.step >= second.step for first, second in pairwise(edits)):
        raise RefusedError(field, "they must be in order, with one for each step")
    for edit in edits:
        edit.check(problem)
    return edits
