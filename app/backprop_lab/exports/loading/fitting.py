"""Rewrites a model's weights for the lab's scaling of the data, so that it predicts as before.

Each scaling is a shift and a stretch, so the first and the last layer can take up the difference.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Discriminator, Field, Tag

from backprop_lab.base.arrays import Array, all_finite
from backprop_lab.base.errors import RefusedError
from backprop_lab.base.model import Model
from backprop_lab.data.dataset import UNSCALED, Scale
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.data.tables.wording import counted
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.sources import source_of
from backprop_lab.runs.spec import Row, Spec


class GivenScale(Model):
    """(value − mean) / spread, in the data's own units: one number, or one for each column."""

    mean: Row
    spread: Annotated[list[Annotated[float, Field(gt=0)]], Field(min_length=1, fail_fast=True)]


Scaling = Annotated[
    Annotated[Literal["lab", "none", "standard", "range"], Tag("<word>")]
    | Annotated[GivenScale, Tag("<numbers>")],
    Discriminator(lambda value: "<word>" if isinstance(value, str) else "<numbers>"),
]


class FitRequest(Model):
    spec: Spec
    """The data, and the model's own `theta` and `output`."""
    inputs: Scaling = "lab"
    """How the model's inputs were scaled: as the lab does, not at all, to a mean of 0 and a spread
    of 1 over all the rows, from 0 to 1 over all the rows, or by given numbers."""
    targets: Scaling = "lab"
    """The same for a regression's targets."""


@dataclass(frozen=True)
class Fitted:
    """With these in the spec, the lab gives the model's own predictions."""

    theta: list[list[list[float]]]
    output: str


def _models_scale(scaling: Scaling, labs: Scale, values: Array, field: str) -> Scale:
    if isinstance(scaling, GivenScale):
        for name, numbers in scaling:
            if len(numbers) not in (1, columns := values.shape[1]):
                cause = f"give one number, or one for each of {counted(columns, 'column')}"
                raise RefusedError(f"{field}.{name}", f"{cause}, not {len(numbers):,}")
        return Scale(np.array(scaling.mean), np.array(scaling.spread))
    if scaling == "standard":
        return Scale.fit(values)
    if scaling == "range":
        width = np.ptp(values, axis=0)
        return Scale(values.min(axis=0).astype(float), np.where(width > 0, width, 1.0))
    return labs if scaling == "lab" else UNSCALED


def _between(start: Scale, end: Scale, columns: int) -> tuple[Array, Array]:
    """The stretch and the shift that turn values scaled by `start` into those scaled by `end`."""
    ones = np.ones(columns)
    return ones * start.spread / end.spread, (ones * start.mean - end.mean) / end.spread


def _with_the_datas_outputs(spec: Spec, limits: Limits, tables: TableFinder) -> Spec:
    """Two classes have one output here. A softmax over two z is the sigmoid of their difference."""
    network, source = spec.network, source_of(spec.data, limits, tables)
    if not network.theta:
        raise RefusedError("spec.network.theta", "give the model's weights")
    *hidden, last = network.theta
    if (len(last), source.outputs) != (2, 1):
        return spec
    if network.output != "softmax":
        cause = "this data has one output, and only a softmax's two can be made into one"
        raise RefusedError("network.output", cause)
    changes = {"theta": [*hidden, np.diff(last, axis=0).tolist()], "output": "sigmoid"}
    return spec.model_copy(update={"network": network.model_copy(update=changes)})


@np.errstate(all="ignore")
def fit_weights(request: FitRequest, limits: Limits, tables: TableFinder) -> Fitted:
    problem = resolve(_with_the_datas_outputs(request.spec, limits, tables), limits, tables)
    dataset, output = problem.dataset, problem.architecture.activations[-1]
    theta = problem.architecture.matrices(problem.initial_theta())

    if isinstance(dataset.encode, Scale):
        labs, values = dataset.encode, dataset.coordinates
    else:
        labs, values = UNSCALED, dataset.encode(dataset.coordinates)
    models = _models_scale(request.inputs, labs, values, "inputs")
    stretch, shift = _between(labs, models, values.shape[1])
    theta[0][:, 0] += theta[0][:, 1:] @ shift
    theta[0][:, 1:] *= stretch

    labs, values = dataset.target_scale, dataset.target_scale.undo(dataset.y)
    models = _models_scale(request.targets, labs, values, "targets")
    stretch, shift = _between(models, labs, values.shape[1])
    if output != "linear" and (shift.any() or (stretch != 1).any()):
        cause = f"the lab scales them in another way, which a {output} output cannot make up for"
        raise RefusedError("targets", cause)
    theta[-1] *= stretch[:, None]
    theta[-1][:, 0] += shift
    if not all_finite(theta):
        raise RefusedError("", "with this scaling the weights overflow")
    return Fitted([matrix.tolist() for matrix in theta], output)
