"""What is said about a run or a sweep. The models describe the reports, which are plain dicts."""

import sys
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, JsonValue

from backprop_lab.base.arrays import Array
from backprop_lab.explain.statistics import LayerStatistics
from backprop_lab.runs.figures import Figures
from backprop_lab.runs.history import Record
from backprop_lab.runs.problem import Problem
from backprop_lab.runs.spec import Spec

Status = Literal["running", "done", "diverged"]


class Report(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Results(Report):
    epoch: int
    """Epochs completed."""
    step: int
    """Updates made."""
    cost: float
    """J over the training set, taken as one batch."""
    train_loss: float
    """The mean loss, without the penalty."""
    test_loss: float | None
    train_accuracy: float | None
    test_accuracy: float | None
    theta: list[list[list[float]]]
    """A matrix for each layer after the input, with the bias in column 0."""
    layers: list[LayerStatistics]


class RunReport(Results):
    spec: Spec
    """With every default filled in."""


class SweepRow(Results):
    params: dict[str, JsonValue]
    status: Status


class SweepReport(Report):
    spec: Spec
    """That of the first combination, with every default filled in."""
    results: list[SweepRow]


def results(
    problem: Problem,
    step: int,
    epoch: int,
    figures: Figures,
    theta: Array,
    layers: list[LayerStatistics],
) -> dict[str, Any]:
    cost = (figures.train_loss + figures.penalty) * problem.objective.scale(problem.dataset.train)
    return {
        "epoch": epoch,
        "step": step,
        "cost": min(cost, sys.float_info.max),
        "train_loss": figures.train_loss,
        "test_loss": figures.test_loss,
        "train_accuracy": figures.train_accuracy,
        "test_accuracy": figures.test_accuracy,
        "theta": problem.architecture.matrices(theta.astype(float)),
        "layers": [vars(layer) for layer in layers],
    }


def history_rows(problem: Problem, records: list[Record]) -> list[dict[str, Any]]:
    missing = {} if problem.dataset.size > problem.dataset.train else {"test_loss": None}
    return [record._asdict() | missing for record in records]
