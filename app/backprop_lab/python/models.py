"""A run made from someone's own model, which answers as that model does."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.data.dataset import encode_classes
from backprop_lab.data.tables.table import no_tables
from backprop_lab.data.tables.wording import counted, listed
from backprop_lab.experiments.requests import RunRequest
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.python.arguments import LIMITS, Fields, like_the_server, request_of
from backprop_lab.python.model_layers import Layers, as_array, layers_of
from backprop_lab.python.results import Predictions
from backprop_lab.python.run import Run

# For examples that are too many to be one batch. It is scikit-learn's default.
BATCH_SIZE = 200


@dataclass(frozen=True)
class Manner:
    """How the model takes its rows and words its answers, neither of which a spec says."""

    columns: list[str] | None
    flattens: bool
    classes: list[Any] | None
    is_multilabel: bool


def _rows(given: Any, columns: list[str] | None, flattens: bool) -> Array:
    if columns and set(columns) <= set(getattr(given, "columns", ())):
        given = given[columns]
    rows = as_array(given, "x")
    return rows.reshape(len(rows), -1) if flattens and rows.ndim > 2 and rows.size else rows


class ModelRun(Run):
    def __init__(self, single: SingleRun, manner: Manner) -> None:
        super().__init__(single, no_tables, epochs=0)
        self._manner = manner

    @like_the_server()
    def predict(self, rows: Any) -> Predictions:
        """Takes the rows as the model does, and names the classes as `y` did."""
        manner = self._manner
        result = super().predict(_rows(rows, manner.columns, manner.flattens))
        outputs = result.outputs
        if manner.classes:
            result.predictions = np.array(manner.classes)[result.labels]
        elif manner.is_multilabel:
            result.predictions = (outputs > 0.5).astype(int)
        else:
            result.predictions = outputs[:, 0].copy() if outputs.shape[1] == 1 else outputs.copy()
        result.classes = manner.classes and list(manner.classes)
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._single.save(), self._manner)


@like_the_server()
def _restored(saved: bytes, manner: Manner) -> ModelRun:
    return ModelRun(SingleRun(RunRequest(), LIMITS, no_tables, saved), manner)


def _places(labels: list[Any], classes: list[Any]) -> Array:
    places = {name: place for place, name in enumerate(classes)}
    for label in labels:
        if label not in places:
            known = listed([repr(name) for name in classes])
            raise RefusedError("y", f"it has {label!r}, but the model's classes are {known}")
    return np.array([places[label] for label in labels], int)


def _targets(given: Any, layers: Layers) -> Array:
    """A column for each output. One column of labels is spread over them."""
    y, outputs = as_array(given, "y"), layers.sizes[-1]
    y = y[:, None] if y.ndim == 1 else y
    if y.ndim != 2:
        raise RefusedError("y", f"its shape is {y.shape}; give one row for each example")
    if y.shape[1] == 1 and layers.classes:
        return encode_classes(_places(y[:, 0].tolist(), layers.classes), len(layers.classes))
    if y.shape[1] == 1 < outputs and not layers.is_regressor:
        one_hot: Array = np.eye(outputs)[_places(y[:, 0].tolist(), list(range(outputs)))]
        return one_hot
    if y.shape[1] != outputs:
        has = counted(y.shape[1], "column")
        raise RefusedError("y", f"it has {has}, but the model has {counted(outputs, 'output')}")
    try:
        return y.astype(float)
    except (TypeError, ValueError):
        raise RefusedError("y", "give numbers; this model has no names for classes") from None


def _is_one_hot(y: Array) -> bool:
    return y.shape[1] > 1 and bool(np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all())


def _output_for_logits(y: Array) -> str:
    """PyTorch keeps a classifier's last activation in its loss, so only the targets tell of it."""
    if not np.isin(y, (0, 1)).all():
        return "linear"
    return "softmax" if _is_one_hot(y) else "sigmoid"


def _manner(layers: Layers, y: Array, output: str) -> Manner:
    classes, is_multilabel = layers.classes, layers.is_multilabel
    if not (classes or is_multilabel or output == "linear"):
        if _is_one_hot(y):
            classes = list(range(y.shape[1]))
        elif y.shape[1] > 1:
            is_multilabel = bool(np.isin(y, (0, 1)).all())
        else:
            classes = next((pair for pair in ([0, 1], [-1, 1]) if np.isin(y, pair).all()), None)
    return Manner(layers.columns, layers.flattens, classes, is_multilabel)


@like_the_server()
def from_model(
    model: Any, x: Any, y: Any, *, output: str | None = None, training: Fields | None = None
) -> Run:
    """A run at step 0 with the layers and weights of a PyTorch Sequential or a scikit-learn MLP.

    `x` and `y` are as the model takes them, and are not scaled. A PyTorch model that ends in a
    Linear layer gets `output` after it: by default a sigmoid or a softmax if `y` holds classes.
    `training` is that part of a spec.
    """
    layers = layers_of(model)
    if output and layers.output not in (None, output):
        raise RefusedError("output", f"this model's own is {layers.output}; leave this out")
    rows, targets = _rows(x, layers.columns, layers.flattens), _targets(y, layers)
    rows, inputs = rows[:, None] if rows.ndim == 1 else rows, layers.sizes[0]
    if rows.shape[1:] != (inputs,):
        cause = f"its shape is {rows.shape}, but the model takes rows of {inputs:,}"
        raise RefusedError("x", cause)
    output = layers.output or output or _output_for_logits(targets)
    is_one_batch = sum(layers.sizes) * len(rows) <= LIMITS.max_batch_values
    spec = {
        "data": {"x": rows, "y": targets},
        "network": {
            "theta": layers.theta,
            "activation": layers.activation,
            "output": output,
            "biases": "trained" if layers.has_biases else "none",
        },
        "training": {"batch_size": "full" if is_one_batch else BATCH_SIZE, **(training or {})},
    }
    single = SingleRun(request_of(RunRequest, spec), LIMITS, no_tables)
    return ModelRun(single, _manner(layers, targets, output))
