"""Networks of one shape, trained together along the engine's leading axis."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.backprop import Backprop
from backprop_lab.engine.evaluation import Evaluator
from backprop_lab.engine.mistakes import backprop_with
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.engine.randomness import Purpose, stream
from backprop_lab.engine.trainer import Trainer, initial_state
from backprop_lab.experiments.stacked_data import StackedData
from backprop_lab.runs.figures import split_means
from backprop_lab.runs.problem import Problem
from backprop_lab.runs.run import quietly

POINTS = 100
"""How many times the loss is recorded after the start, at most."""
# Scoring an epoch takes nearly half as long as training it.
FEWEST_POINTS, USUAL_SPACING = 20, 5
# Past these, a stack gains no speed and only takes memory.
MOST_STEP_VALUES, MOST_DATA_VALUES = 2**16, 2**21


def _kind(problem: Problem) -> Hashable:
    dataset, training = problem.dataset, problem.spec.training
    return (
        problem.architecture,
        (dataset.size, dataset.train, dataset.task, dataset.threshold, problem.shuffle),
        (training.loss, training.reduction, training.optimizer, training.precision),
        frozenset(training.mistakes),
        problem.tuning.batch_width(dataset.train),
    )


def _capacity(problem: Problem) -> int:
    architecture, dataset = problem.architecture, problem.dataset
    sizes, width = architecture.sizes, problem.tuning.batch_width(dataset.train)
    step_values = architecture.parameters + width * sum(sizes)
    data_values = dataset.size * (sizes[0] + sizes[-1] + 2)
    return max(1, min(MOST_STEP_VALUES // step_values, MOST_DATA_VALUES // data_values))


def stackable(problems: Sequence[Problem]) -> Iterator[Array]:
    """The indices of the problems in each stack."""
    kinds = defaultdict(list)
    for index, problem in enumerate(problems):
        kinds[_kind(problem)].append(index)
    for members in kinds.values():
        yield from np.array_split(members, -(-len(members) // _capacity(problems[members[0]])))


@dataclass
class StackState:
    """All that there is to keep of a stack. The rows of a network that overflowed mean nothing."""

    step: int
    state: Array
    """Θ and the optimiser's memory: (1 + memories, networks, parameters)."""
    figures: Array
    """The fields of `Figures` at `step`, 0 where they do not apply: (networks, 5)."""
    records: Array
    """The fields of `Record` at each recorded epoch: (records, networks, 5)."""
    overflowed: Array
    """True for each network that has left the stack."""

    @classmethod
    @quietly
    def start(cls, problems: Sequence[Problem]) -> "StackState":
        count, first = len(problems), problems[0]
        theta = np.empty((count, first.architecture.parameters), first.spec.training.precision)
        # A new generator for each network would take ten times as long as the rest.
        random = stream(0, Purpose.WEIGHTS)
        for row, problem in zip(theta, problems, strict=True):
            row[:] = problem.initial_theta(random)
        state = initial_state(theta, OPTIMISERS[first.spec.training.optimizer])
        return cls(0, state, np.zeros((count, 5)), np.zeros((0, count, 5)), np.zeros(count, bool))


def steps_in_epoch(problem: Problem) -> int:
    examples = problem.dataset.train
    return -(-examples // problem.tuning.batch_width(examples))


def stacked_settings(
    problems: Sequence[Problem],
) -> tuple[Objective, float | Array, type[Backprop]]:
    """The objective, learning rate and backward pass, with a column where networks differ."""
    tunings = [(p.tuning.learning_rate, p.tuning.l2, p.tuning.l1) for p in problems]
    rate, l2, l1 = (c[:, None] if np.ptp(c) else c[0] for c in np.array(tunings).T)
    objective, mistakes = problems[0].objective, problems[0].spec.training.mistakes
    return replace(objective, l2=l2, l1=l1), rate, backprop_with(mistakes, rate)


class Stack:
    """Moves `progress` on. It holds the large buffers, so it is made only while there is work."""

    @quietly
    def __init__(self, problems: Sequence[Problem], epochs: int, progress: StackState) -> None:
        first = problems[0]
        self.progress, self._dataset = progress, first.dataset
        self._data = StackedData(problems)
        self._batches = steps_in_epoch(first)
        self._target = epochs * self._batches
        spacing = max(1, -(-epochs // POINTS), min(USUAL_SPACING, epochs // FEWEST_POINTS))
        self._spacing = spacing * self._batches

        objective, rate, backprop = stacked_settings(problems)
        architecture, optimiser = first.architecture, OPTIMISERS[first.spec.training.optimizer]
        self._trainer = Trainer(architecture, objective, optimiser, rate, progress.state, backprop)
        theta = self._trainer.theta
        self._evaluator = Evaluator(architecture, objective, theta, self._data.x, self._data.y)
        self._scored = -1
        if not len(progress.records):
            self._record()

    @quietly
    def advance(self, steps: int) -> None:
        """Makes that many steps, or those up to the next record."""
        progress = self.progress
        due = min((progress.step // self._spacing + 1) * self._spacing, self._target)
        stop = min(progress.step + steps, due)
        batches = map(self._data.batch, range(progress.step, stop))
        progress.step = self._trainer.train(batches, progress.step)
        if stop == due:
            self._record()

    @quietly
    def settle(self) -> None:
        """Brings the figures up to date, and finds the networks whose next step overflows."""
        progress, dataset = self.progress, self._dataset
        self._score()
        if dataset.task != "regression":
            right = dataset.classify(self._evaluator.outputs) == self._data.labels
            progress.figures[:, 3:] = self._means(right)
        trace = self._trainer.trace(*self._data.batch(progress.step), progress.step)
        for values in trace.cost, *trace.next_state, *(layer.z for layer in trace.network.layers):
            self._require_finite(values)

    def _require_finite(self, values: Array) -> None:
        self.progress.overflowed |= ~np.isfinite(values).reshape(len(values), -1).all(axis=1)

    def _means(self, values: Array) -> Array:
        return np.column_stack(split_means(self._dataset, values))

    def _score(self) -> None:
        progress, trainer = self.progress, self._trainer
        if self._scored == progress.step:
            return
        self._scored = progress.step
        self._evaluator.evaluate()
        progress.figures[:, :2] = self._means(self._evaluator.losses)
        progress.figures[:, 2] = trainer.objective.penalty(trainer.architecture, trainer.theta)
        self._require_finite(progress.figures.sum(axis=1))

    def _record(self) -> None:
        self._score()
        progress = self.progress
        place = np.tile([progress.step, progress.step // self._batches], (len(progress.figures), 1))
        record = np.concatenate([place, progress.figures[:, :3]], axis=1)
        progress.records = np.concatenate([progress.records, record[None]])
