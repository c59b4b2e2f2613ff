"""One example's way through the network, whether or not it is in the current batch."""

from dataclasses import dataclass

import numpy as np

from app.engine.backprop import Backprop
from app.engine.layer import Array
from app.runs.run import Moment, Run


@dataclass(frozen=True)
class Example:
    """Its values are in column `column` of `network`."""

    row: int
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
        problem = run.problem
        self._alone = Backprop(problem.architecture, problem.objective, run.theta, 1)

    def follow(self, moment: Moment, row: int | None) -> Example:
        """The example in that row of the data, or else the batch's first."""
        x, y = self._run.problem.arrays
        columns = [0] if row is None else np.flatnonzero(moment.rows == row)
        if row is not None and not len(columns):
            self._alone.forward(x[row, :, None])
            self._alone.backward(y[row, :, None])
            layers = self._alone.layers
            if all(np.isfinite(v).all() for layer in layers for v in (layer.z, layer.delta)):
                return Example(row, self._alone, 0, y[row], in_batch=False)
            columns = [0]
        row = int(moment.rows[columns[0]])
        return Example(row, moment.trace.network, int(columns[0]), y[row], in_batch=True)
