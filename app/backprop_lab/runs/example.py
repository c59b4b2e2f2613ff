"""One example's way through the network, whether or not it is in the current batch."""

from dataclasses import dataclass

import numpy as np

from backprop_lab.base.arrays import Array, all_finite
from backprop_lab.data.dataset import encode_classes
from backprop_lab.engine.backprop import Backprop
from backprop_lab.engine.evaluation import Chunks
from backprop_lab.engine.matrices import with_ones
from backprop_lab.runs.run import CurrentStep, Run


@dataclass(frozen=True)
class Example:
    """Its values are in column `column` of `network`."""

    row: int | None
    network: Backprop
    column: int
    y: Array
    in_batch: bool

    @property
    def loss_terms(self) -> Array:
        """Each output unit's share of its loss."""
        return self.network.loss_terms[:, self.column]


class Follower:
    def __init__(self, run: Run) -> None:
        self._run = run

    def follow(self, current: CurrentStep, row: int | None) -> Example:
        """The example in that row of the data, or else the batch's first."""
        x, y = self._run.problem.arrays
        columns = [0] if row is None else np.flatnonzero(current.rows == row)
        if row is not None and not len(columns):
            return self._alone(current, row, x[row], y[row])
        row = int(current.rows[columns[0]])
        return Example(row, current.trace.network, int(columns[0]), y[row], in_batch=True)

    def follow_new(self, current: CurrentStep, coordinates: Array, label: int | None) -> Example:
        """An example from outside the data. Without a label, the network's guess is its target."""
        problem, theta = self._run.problem, self._run.theta
        x = with_ones(problem.dataset.encode(coordinates[None])).astype(theta.dtype)
        guess = problem.dataset.classify(Chunks(problem.architecture, theta, x).outputs())
        labels = guess if label is None else np.array([label])
        y = encode_classes(labels, len(problem.dataset.outputs)).astype(theta.dtype)
        return self._alone(current, None, x[0], y[0])

    def _alone(self, current: CurrentStep, row: int | None, x: Array, y: Array) -> Example:
        """One that overflows gives way to the batch's first."""
        network = self._run.trainer.backpropagate_one(x, y)
        values = [each for layer in network.layers for each in (layer.z, layer.delta)]
        if all_finite([*values, network.accumulated, network.loss_terms.sum()]):
            return Example(row, network, 0, y, in_batch=False)
        return self.follow(current, None)
