"""Deals the training examples into batches."""

import numpy as np

from app.engine.layer import Array
from app.engine.randomness import Purpose, stream
from app.runs.problem import Problem


class Batches:
    def __init__(self, problem: Problem) -> None:
        self._examples = problem.dataset.train
        self._x, self._y = (array[: self._examples] for array in problem.arrays)
        self._whole = self._x.T, np.ascontiguousarray(self._y.T)
        self._seed, self._shuffle = problem.spec.seed, problem.shuffle
        self._random = stream(self._seed, Purpose.SHUFFLE)
        self._in_order = np.arange(self._examples)
        self._epoch, self._order = -1, self._in_order

    def rows(self, epoch: int, offset: int, width: int) -> Array:
        """The examples of the batch that starts `offset` examples into an epoch."""
        if not self._shuffle or (width == self._examples and not offset):
            return self._in_order[offset : offset + width]
        if epoch != self._epoch:
            random = stream(self._seed, Purpose.SHUFFLE, epoch, reuse=self._random)
            self._epoch, self._order = epoch, random.permutation(self._examples)
        return self._order[offset : offset + width]

    def take(self, epoch: int, offset: int, width: int) -> tuple[Array, Array]:
        """That batch's inputs and targets, with an example in each column."""
        if width == self._examples and not offset:
            return self._whole
        rows = self.rows(epoch, offset, width)
        return self._x.take(rows, 0).T, self._y.take(rows, 0).T
