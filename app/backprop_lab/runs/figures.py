"""How well the weights do on the training and test examples."""

from dataclasses import dataclass

from numpy import add

from backprop_lab.base.arrays import Array
from backprop_lab.data.dataset import Dataset
from backprop_lab.engine.evaluation import Evaluator
from backprop_lab.runs.history import Record
from backprop_lab.runs.problem import Problem

# Past this many multiplications, the loss is recorded for ten epochs and then for every tenth.
COSTLY_TO_SCORE = 2e7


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


def split_means(dataset: Dataset, values: Array) -> tuple[Array, Array]:
    """The means over the training and the test examples, on the last axis; 0 if there are none."""
    train, test = dataset.train, max(1, dataset.size - dataset.train)
    return add.reduce(values[..., :train], -1) / train, add.reduce(values[..., train:], -1) / test


class Scorer:
    """Scores `theta` as it stands, and remembers when it last did."""

    def __init__(self, problem: Problem, theta: Array) -> None:
        self._dataset = problem.dataset
        self.evaluator = Evaluator(problem.architecture, problem.objective, theta, *problem.arrays)
        costly = problem.architecture.parameters * problem.dataset.size > COSTLY_TO_SCORE
        self._spacing = 10 if costly else 1
        self._last: Record | None = None

    def is_due(self, epoch: int) -> bool:
        return epoch <= self._spacing or not epoch % self._spacing

    def is_current(self, step: int) -> bool:
        return self._last is not None and self._last.step == step

    def is_recent(self, epoch: int) -> bool:
        return self._last is not None and 0 <= epoch - self._last.epoch < self._spacing

    def forget(self) -> None:
        self._last = None

    def record(self, step: int, epoch: int, penalty: float) -> Record:
        self.evaluator.evaluate()
        train, test = split_means(self._dataset, self.evaluator.losses)
        self._last = Record(step, epoch, float(train), float(test), penalty)
        return self._last

    def figures(self, penalty: float) -> Figures:
        """Those of the last record."""
        assert self._last
        dataset, accuracies = self._dataset, [0.0, 0.0]
        if dataset.task != "regression":
            right = dataset.classify(self.evaluator.outputs) == dataset.labels
            accuracies = list(map(float, split_means(dataset, right)))
        losses = self._last.train_loss, self._last.test_loss
        return Figures.of(dataset, *losses, penalty, *accuracies)
