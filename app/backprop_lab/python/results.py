"""The REST API's replies as objects. Each field's annotation says how it is converted."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cache
from typing import Any, ClassVar, get_args, get_origin, get_type_hints

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.python.report import as_html, as_text

_annotations: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _converted(value: Any, kind: Any) -> Any:
    """Always a copy, so that the caller may change it."""
    if kind == Array:
        return np.array(value)
    if get_origin(kind) is list and get_args(kind) != (Any,):
        return [_converted(each, *get_args(kind)) for each in value]
    if isinstance(kind, type) and issubclass(kind, Result):
        return kind(value)
    return deepcopy(value) if isinstance(value, dict | list) else value


class Result:
    """It has each field of the reply as an attribute; `vars` lists them."""

    _headline: ClassVar[tuple[str, ...]] = ()

    def __init__(self, reply: Mapping[str, Any]) -> None:
        kinds = _annotations(type(self))
        vars(self).update({name: _converted(v, kinds.get(name)) for name, v in reply.items()})

    def __repr__(self) -> str:
        shown = ((name, getattr(self, name)) for name in self._headline or vars(self))
        parts = (
            f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in shown
            if value is not None
        )
        return f"{type(self).__name__}({', '.join(parts)})"


class Trace(Result):
    """One step. Each list has a matrix for each layer after the input."""

    _headline = "step", "cost"
    spec: dict[str, Any]
    step: int
    cost: float
    rows: Array
    x: Array
    y: Array
    z: list[Array]
    a: list[Array]
    delta: list[Array]
    theta: list[Array]
    accumulated: list[Array]
    gradient: list[Array]
    next_theta: list[Array]


class LayerCheck(Result):
    verdict: str
    relative_difference: float
    checked: int
    kinks: int


class GradientCheck(Result):
    _headline = "outcome", "relative_difference"
    spec: dict[str, Any]
    step: int
    passed: bool
    outcome: str
    relative_difference: float
    epsilon: float
    sampled: bool
    layers: list[LayerCheck]
    kinks: list[Any]
    gradient: list[Array]
    numerical: list[Array]
    """NaN where a parameter was not checked."""


class Mistake(Result):
    _headline = "ids", "pieces"
    ids: list[str]
    parts: list[Result]
    pieces: list[str]
    layers: list[int]
    conventions: list[Result]
    entries: list[Any]
    phase: str
    layout: str


class Diagnosis(Result):
    """It is true only if the gradient is correct. `print` it to read it in words."""

    _headline = "verdict", "mistakes"
    spec: dict[str, Any]
    verdict: str
    mistakes: list[Mistake]
    hidden: list[str]
    hidden_reasons: list[Result]
    layout: str
    notation: str
    notes: list[str]
    unknown: dict[str, Any] | None
    expected: list[Array]
    given: list[Array]
    transposed: list[int]
    pasted: list[dict[str, Any]] | None

    def __bool__(self) -> bool:
        return self.verdict == "correct"

    __str__, _repr_html_ = as_text, as_html


class Check(Diagnosis):
    fault: str | None
    """Why there was no gradient to judge, if the verdict is "error". `mistakes` is then empty."""

    __repr__ = as_text


class LayerStatistics(Result):
    z_std: float
    a_std: float
    delta_std: float
    gradient_rms: float
    dead_share: float | None


class Figures(Result):
    """Where training has got to."""

    status: str
    epoch: int
    step: int
    cost: float
    train_loss: float
    test_loss: float | None
    train_accuracy: float | None
    test_accuracy: float | None
    theta: list[Array]
    layers: list[LayerStatistics]


class SweepRow(Figures):
    _headline = "params", "status", "train_loss", "test_accuracy"
    params: dict[str, Any]


class Sweep(Result):
    spec: dict[str, Any]
    status: str
    epochs: int
    results: list[SweepRow]

    def __repr__(self) -> str:
        return f"Sweep({len(self.results):,} results, epochs={self.epochs})"


class Predictions(Result):
    predictions: Array
    """A class's name, or a value in the target's units, for each row."""
    outputs: Array
    classes: list[str] | None
    notes: list[Any]

    @property
    def labels(self) -> Array:
        """Each row's class as its place in `classes`, to compare with a vector `y`."""
        if not self.classes:
            raise AttributeError("a regression has no labels; use `predictions`")
        return np.array([self.classes.index(name) for name in self.predictions])

    def __repr__(self) -> str:
        return f"Predictions({np.array2string(self.predictions, threshold=6, precision=4)})"
