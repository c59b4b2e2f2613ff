"""How well the weights do on the training and test examples."""

from dataclasses import dataclass

import numpy as np

from app.data.dataset import Dataset
from app.engine.evaluation import Evaluator
from app.engine.layer import Array
from app.runs.problem import Problem


@dataclass(frozen=True)
class Figures:
    """None where there are no test examples, or no classes."""

    train_loss: float
    test_loss: float | None
    penalty: float
    train_accuracy: float | None
    test_accuracy: float | None

    @classmethod
    def of(cls, dataset: Dataset, *values: float) -> "Figures":
        """From a number for each field, whether or not it applies."""
        train_loss, test_loss, penalty, train_accuracy, test_accuracy = values
        has_test, has_classes = dataset.size > dataset.train, dataset.task != "regression"
        return cls(
            train_loss,
            test_loss if has_test else None,
            penalty,
            train_accuracy if has_classes else None,
            test_accuracy if has_test and has_classes else None,
        )


class Scorer:
    """Scores `theta` as it stands at each call."""

    def __init__(self, problem: Problem, theta: Array) -> None:
        self._dataset = problem.dataset
        self.evaluator = Evaluator(problem.architecture, problem.objective, theta, *problem.arrays)

    def _means(self, values: Array) -> tuple[float, float]:
        train, size = self._dataset.train, self._dataset.size
        test = float(np.add.reduce(values[train:])) / (size - train) if size > train else 0.0
        return float(np.add.reduce(values[:train])) / train, test

    def losses(self) -> tuple[float, float]:
        """The mean loss over the training and the test examples, 0 if there are none."""
        self.evaluator.evaluate()
        return self._means(self.evaluator.losses)

    def figures(self, penalty: float) -> Figures:
        """The figures of the last call of `losses`."""
        dataset, accuracies = self._dataset, (0.0, 0.0)
        if dataset.task != "regression":
            accuracies = self._means(dataset.classify(self.evaluator.outputs) == dataset.labels)
        return Figures.of(dataset, *self._means(self.evaluator.losses), penalty, *accuracies)
