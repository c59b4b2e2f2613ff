"""One example's way through the network, whether or not it is in the current batch."""

from dataclasses import dataclass

import numpy as np

from app.data.dataset import encode_classes
from app.engine.backprop import Backprop
from app.engine.layer import Array, all_finite
from app.engine.network import with_ones
from app.runs.run import Moment, Run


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
        return self.network.loss.terms(self.network.output, self.y[:, None])[:, self.column]


class Follower:
    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def _alone(self) -> Backprop:
        return self._run.trainer.spare

    def follow(self, moment: Moment, row: int | None) -> Example:
        """The example in that row of the data, or else the batch's first."""
        x, y = self._run.problem.arrays
        columns = [0] if row is None else np.flatnonzero(moment.rows == row)
        if row is not None and not len(columns):
            self._alone.forward(x[row, :, None])
            return self._finish_alone(moment, row, y[row])
        row = int(moment.rows[columns[0]])
        return Example(row, moment.trace.network, int(columns[0]), y[row], in_batch=True)

    def follow_new(self, moment: Moment, coordinates: Array, label: int | None) -> Example:
        """An example from outside the data. Without a label, the network's guess is its target."""
        dataset, dtype = self._run.problem.dataset, self._run.theta.dtype
        self._alone.forward(with_ones(dataset.encode(coordinates[None])).astype(dtype).T)
        labels = dataset.classify(self._alone.output.a) if label is None else np.array([label])
        return self._finish_alone(
            moment, None, encode_classes(labels, len(dataset.outputs))[0].astype(dtype)
        )

    def _finish_alone(self, moment: Moment, row: int | None, y: Array) -> Example:
        self._alone.backward(y[:, None])
        example = Example(row, self._alone, 0, y, in_batch=False)
        values = [v for layer in self._alone.layers for v in (layer.z, layer.delta)]
        values += [self._alone.accumulated, example.loss_terms.sum()]
        if all_finite(values):
            return example
        return self.follow(moment, None)
