"""Records the loss at the end of epochs, on a schedule that the problem alone fixes."""

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.evaluation import Evaluator
from backprop_lab.runs.figures import Scorer, split_means
from backprop_lab.runs.history import Record
from backprop_lab.runs.problem import Problem

# Scoring a tiny problem costs more in calls than its epoch does, so many epochs share the calls.
VALUES_TOGETHER, FEWEST_TOGETHER, MOST_TOGETHER = 2048, 8, 64


class Recorder:
    """`note` an epoch as it ends, and `collect` the records before Θ is next looked at."""

    def __init__(self, problem: Problem, theta: Array, scorer: Scorer) -> None:
        self._theta, self._scorer, self._dataset = theta, scorer, problem.dataset
        self._noted: list[tuple[int, int, float]] = []
        architecture = problem.architecture
        values = architecture.parameters + problem.dataset.size * sum(architecture.sizes[1:])
        self._places = min(MOST_TOGETHER, VALUES_TOGETHER // values)
        self._stack: Evaluator | None = None
        if self._places >= FEWEST_TOGETHER:
            self._thetas = np.zeros((self._places, theta.size), theta.dtype)
            self._stack = Evaluator(architecture, problem.objective, self._thetas, *problem.arrays)

    def note(self, step: int, epoch: int, penalty: float) -> bool:
        """Returns whether to `collect` before training on."""
        self._noted.append((step, epoch, penalty))
        if not self._stack:
            return True
        # An epoch always has the same place, so its bits do not depend on the slicing.
        self._thetas[epoch % self._places] = self._theta
        return len(self._noted) == self._places

    def collect(self) -> list[Record]:
        noted, self._noted = self._noted, []
        if not (noted and self._stack):
            return [self._scorer.record(*each) for each in noted]
        self._stack.evaluate()
        train, test = (means.tolist() for means in split_means(self._dataset, self._stack.losses))
        return [
            Record(step, epoch, train[epoch % self._places], test[epoch % self._places], penalty)
            for step, epoch, penalty in noted
        ]
