"""The examples of a stack of networks, each of which has its own shuffle."""

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState

from backprop_lab.base.arrays import Array
from backprop_lab.engine.randomness import shuffle
from backprop_lab.engine.trainer import Batch
from backprop_lab.runs.problem import Problem


class StackedData:
    """`x`, `y` and `labels` have a leading axis of networks only if the networks' data differ."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        first, dataset = problems[0], problems[0].dataset
        self.examples = dataset.train
        self.width = first.tuning.batch_width(self.examples)
        (self.x, self.y), self.labels = first.arrays, dataset.labels
        self._starts: Array | int = 0
        if any(problem.dataset is not dataset for problem in problems):
            self.x, self.y = map(np.stack, zip(*(p.arrays for p in problems), strict=True))
            self.labels = np.stack([problem.dataset.labels for problem in problems])
            self._starts = dataset.size * np.arange(len(problems))[:, None]
        self._x_rows, self._y_rows = (a.reshape(-1, a.shape[-1]) for a in (self.x, self.y))
        self._in_order = [a[..., : self.examples, :].mT for a in (self.x, self.y)]

        self._shuffle = first.shuffle and self.width < self.examples
        seeds, self._seed_of = np.unique([p.spec.seed for p in problems], return_inverse=True)
        self._seeds: list[int] = seeds.tolist()
        self._random = RandomState(0)
        self._epoch, self._order = -1, np.empty(0, int)

    def batch(self, step: int) -> Batch:
        """What `Batches.take` would give each network."""
        epoch, number = divmod(step, -(-self.examples // self.width))
        columns = slice(number * self.width, (number + 1) * self.width)
        if not self._shuffle:
            x, y = self._in_order
            return x[..., columns], y[..., columns]
        if epoch != self._epoch:
            self._epoch, self._order = epoch, self._shuffled(epoch)
        rows = self._order[..., columns]
        return self._x_rows.take(rows, 0).mT, self._y_rows.take(rows, 0).mT

    def _shuffled(self, epoch: int) -> Array:
        orders = np.tile(np.arange(self.examples), (len(self._seeds), 1))
        for seed, order in zip(self._seeds, orders, strict=True):
            shuffle(order, seed, epoch, self._random)
        return (orders[self._seed_of] if len(orders) > 1 else orders[0]) + self._starts
