"""Turns a spec into something to train: fills in its defaults and refuses what has no meaning."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from backprop_lab.base.arrays import Array, all_finite
from backprop_lab.base.errors import RefusedError
from backprop_lab.base.model import Model
from backprop_lab.data.dataset import Dataset, training_size
from backprop_lab.data.inline import are_probabilities, suit_targets
from backprop_lab.data.tables.table import TableFinder, no_tables
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.initialisers import initial_theta
from backprop_lab.engine.losses import LOG_LOSSES
from backprop_lab.engine.mistakes import MISTAKES, backprop_with
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.engine.randomness import Purpose, stream
from backprop_lab.engine.trainer import Trainer, initial_state
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.memory import run_bytes
from backprop_lab.runs.sources import source_of
from backprop_lab.runs.spec import BatchSize, InlineData, NetworkSpec, Spec

DEFAULTS: dict[str, Any] = {"hidden": [4, 4], "batch_size": 10, "learning_rate": 0.1}
# A linear output's delta has no bound, so it takes smaller steps.
LINEAR_OUTPUT_RATE = 0.03
# Spreads and ranges are worked out from squares, which overflow a little past this.
LARGEST_VALUE = 1e150


@dataclass(frozen=True)
class Tuning:
    """The settings that may change in the middle of a run."""

    learning_rate: float
    batch_size: BatchSize
    l2: float
    l1: float

    def batch_width(self, training_examples: int) -> int:
        if self.batch_size == "full":
            return training_examples
        return min(self.batch_size, training_examples)


def _settings(model: Model, prefix: str) -> Iterator[tuple[str, str, Any, Any]]:
    """The path, name, value and default of each field, at any depth."""
    for name, value in model:
        if isinstance(value, Model):
            yield from _settings(value, f"{prefix}{name}.")
        else:
            yield prefix + name, name, value, type(model).model_fields[name].default


@dataclass(frozen=True)
class Problem:
    spec: Spec
    """With every default filled in."""
    dataset: Dataset
    architecture: Architecture
    objective: Objective
    tuning: Tuning
    shuffle: bool
    limits: Limits
    usual: Mapping[str, Any]
    """The defaults that depend on the data, by their fields' names."""
    data_bytes: int

    def reserve(self, width: int, more_bytes: int = 0) -> None:
        """The memory for batches of that width, and for whatever else is made from the run."""
        own = run_bytes(self.architecture, self.spec.training, self.dataset.size, width)
        self.limits.reserve(self.data_bytes + own + more_bytes)

    def unusual(self) -> list[str]:
        """The paths of the settings that are not what this data gets when they are left out."""
        return [
            path
            for path, name, value, default in _settings(self.spec, "")
            if value != self.usual.get(name, default)
        ]

    @property
    def arrays(self) -> tuple[Array, Array]:
        return self.dataset.arrays(self.spec.training.precision)

    def initial_theta(self, reuse: RandomState | None = None) -> Array:
        network = self.spec.network
        if network.theta:
            return np.concatenate([np.ravel(matrix) for matrix in network.theta])
        random = stream(self.spec.seed, Purpose.WEIGHTS, reuse=reuse)
        return initial_theta(self.architecture, network.init, network.init_scale, random)

    def initial_state(self) -> Array:
        training = self.spec.training
        theta = self.initial_theta().astype(training.precision)
        return initial_state(theta, OPTIMISERS[training.optimizer])

    def trainer(self, state: Array, tuning: Tuning) -> Trainer:
        objective = replace(self.objective, l2=tuning.l2, l1=tuning.l1)
        optimiser = OPTIMISERS[self.spec.training.optimizer]
        backprop = backprop_with(self.spec.training.mistakes, tuning.learning_rate)
        return Trainer(
            self.architecture, objective, optimiser, tuning.learning_rate, state, backprop
        )


def _check_theta(network: NetworkSpec, architecture: Architecture) -> None:
    if network.theta is None:
        return
    name, shapes = "-".join(map(str, architecture.sizes)), architecture.shapes
    if len(network.theta) != len(shapes):
        cause = f"a {name} network needs {len(shapes)} matrices, not {len(network.theta)}"
        raise RefusedError("network.theta", cause)
    for index, (matrix, (rows, columns)) in enumerate(zip(network.theta, shapes, strict=True)):
        if (len(matrix), len(matrix[0])) != (rows, columns):
            raise RefusedError(
                f"network.theta.{index}",
                f"a {name} network needs {rows} × {columns} here, with the bias in column 0, "
                f"not {len(matrix)} × {len(matrix[0])}",
            )
        if network.biases == "none" and any(row[0] for row in matrix):
            cause = "with no biases column 0 must be 0; frozen biases keep their values"
            raise RefusedError(f"network.theta.{index}", cause)


def _hidden_activations(network: NetworkSpec, layers: int) -> list[str]:
    if isinstance(network.activation, str):
        return [network.activation] * layers
    if len(network.activation) != layers:
        cause = f"{len(network.activation)} names were given for {layers} hidden layers"
        raise RefusedError("network.activation", cause)
    return network.activation


def _usual_output(dataset: Dataset, loss: str | None) -> str:
    if dataset.task == "classes":
        return "softmax"
    if loss == "log" or np.isin(dataset.y, (0, 1)).all():
        return "sigmoid"
    return "tanh" if dataset.task == "binary" else "linear"


def _usual_loss(output: str, y: Array) -> str:
    return "log" if output in LOG_LOSSES and are_probabilities(y) else "half_squared"


def _check_loss(loss: str, output: str, y: Array) -> None:
    if output == "softmax" and y.shape[1] == 1:
        raise RefusedError("network.output", "softmax over one unit is always 1; use sigmoid")
    if loss == "log" and output not in LOG_LOSSES:
        cause = f"log loss needs a probability, which a {output} output is not; use a squared loss"
        raise RefusedError("training.loss", cause)
    if loss == "log" and not are_probabilities(y):
        cause = "log loss needs targets between 0 and 1; use a squared loss"
        raise RefusedError("training.loss", cause)
    if loss == "log" and output == "softmax" and np.abs(y.sum(axis=1) - 1).max() > 1e-9:
        cause = "softmax with log loss needs each row of y to add up to 1; use sigmoid"
        raise RefusedError("network.output", cause)


def _check_mistakes(ids: list[str], architecture: Architecture, objective: Objective) -> None:
    for name in ids:
        if not MISTAKES[name].applies(architecture, objective):
            raise RefusedError("training.mistakes", f"{name} needs {MISTAKES[name].need.words}")


def _check_size(dataset: Dataset, precision: str) -> None:
    if not all_finite(dataset.arrays(precision)):
        raise RefusedError("data", f"its numbers are too large for {precision}")
    for values in dataset.coordinates, dataset.target_scale.undo(dataset.y):
        if not max(float(values.max()), -float(values.min())) <= LARGEST_VALUE:
            raise RefusedError("data", "its numbers are too large; rescale them to below 1e150")


@np.errstate(all="ignore")
def resolve(spec: Spec, limits: Limits, tables: TableFinder = no_tables) -> Problem:
    source = source_of(spec.data, limits, tables)
    network, training = spec.network, spec.training
    usual = DEFAULTS | dict(source.defaults)
    hidden = network.hidden
    if hidden is None:
        hidden = [len(m) for m in network.theta[:-1]] if network.theta else usual["hidden"]
    batch_size = training.batch_size or usual["batch_size"]
    tuning = Tuning(usual["learning_rate"], batch_size, training.l2, training.l1)

    shape = Architecture((source.inputs, *hidden, source.outputs), (), network.biases)
    train = training_size(source.examples, source.data.test_fraction or 0)
    limits.check_network(shape, source.examples)
    width = tuning.batch_width(train)
    limits.check_batch(shape, width)
    limits.reserve(source.bytes + run_bytes(shape, training, source.examples, width))
    _check_theta(network, shape)
    activations = _hidden_activations(network, len(hidden))

    dataset = source.load()
    usual["output"] = _usual_output(dataset, training.loss)
    output = network.output or usual["output"]
    if isinstance(source.data, InlineData):
        dataset = suit_targets(dataset, output, bool(source.data.scale_fractions))
    _check_size(dataset, training.precision)
    usual["loss"] = _usual_loss(output, dataset.y)
    loss = training.loss or usual["loss"]
    _check_loss(loss, output, dataset.y)
    if output == "linear":
        usual["learning_rate"] = LINEAR_OUTPUT_RATE
    rate = usual["learning_rate"] if training.learning_rate is None else training.learning_rate
    tuning = replace(tuning, learning_rate=rate)
    architecture = replace(shape, activations=(*activations, output))
    objective = Objective(loss, dataset.train, training.l2, training.l1, training.reduction)
    _check_mistakes(training.mistakes, architecture, objective)
    filled = {
        "data": source.data,
        "network": network.model_copy(update={"hidden": hidden, "output": output}),
        "training": training.model_copy(update={"loss": loss, **vars(tuning)}),
    }
    return Problem(
        spec.model_copy(update=filled),
        dataset,
        architecture,
        objective,
        tuning,
        source.shuffle,
        limits,
        usual,
        source.bytes,
    )
