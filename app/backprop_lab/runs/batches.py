"""Deals the training examples into batches."""

from collections.abc import Iterable

import numpy as np
from numpy.random import RandomState

from backprop_lab.base.arrays import Array
from backprop_lab.engine.randomness import shuffle
from backprop_lab.engine.trainer import Batch
from backprop_lab.runs.problem import Problem

SMALL_VALUES = 20_000


class Batches:
    def __init__(self, problem: Problem) -> None:
        self._examples = problem.dataset.train
        self._x, self._y = (array[: self._examples] for array in problem.arrays)
        self._whole = [(self._x.T, np.ascontiguousarray(self._y.T))]
        self._seed, self._shuffle = problem.spec.seed, problem.shuffle
        self._random = RandomState(0)
        self._in_order = np.arange(self._examples)
        self._epoch, self._order = -1, self._in_order
        self._is_small = self._x.size + self._y.size <= SMALL_VALUES
        if self._is_small:
            self._xs, self._ys = np.empty_like(self._x), np.empty_like(self._y)
        self._views: list[Batch] = []
        self._width = self._gathered = -1

    def _shuffled(self, epoch: int) -> Array:
        if self._shuffle and epoch != self._epoch:
            self._epoch, self._order = epoch, self._in_order.copy()
            shuffle(self._order, self._seed, epoch, self._random)
        return self._order

    def rows(self, epoch: int, offset: int, width: int) -> Array:
        """The examples of the batch that starts `offset` examples into an epoch."""
        if width == self._examples and not offset:
            return self._in_order
        return self._shuffled(epoch)[offset : offset + width]

    def deal(self, epoch: int, offset: int, width: int) -> Iterable[Batch]:
        """The epoch's batches from that one on, with an example in each column."""
        if width == self._examples and not offset:
            return self._whole
        if offset % width or not self._is_small:
            starts = range(offset, self._examples, width)
            batches = (self.rows(epoch, start, width) for start in starts)
            return ((self._x.take(rows, 0).T, self._y.take(rows, 0).T) for rows in batches)
        # One gather an epoch, into a buffer whose views are made once, saves four calls a step.
        if width != self._width:
            starts = range(0, self._examples, width)
            self._views = [(self._xs[i : i + width].T, self._ys[i : i + width].T) for i in starts]
            self._width = width
        if epoch != self._gathered:
            order, self._gathered = self._shuffled(epoch), epoch
            self._x.take(order, 0, self._xs, "clip")
            self._y.take(order, 0, self._ys, "clip")
        return self._views[offset // width :]

    def take(self, epoch: int, offset: int, width: int) -> Batch:
        return next(iter(self.deal(epoch, offset, width)))
