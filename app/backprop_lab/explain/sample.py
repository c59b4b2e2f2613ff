"""The fixed sample of training examples on which a network's layers are measured."""

from numpy.random import RandomState

from backprop_lab.base.arrays import Array
from backprop_lab.engine.backprop import Backprop
from backprop_lab.engine.randomness import Purpose, stream
from backprop_lab.runs.problem import Problem

FEWEST_EXAMPLES, MOST_EXAMPLES = 32, 256
MOST_WORK = 2**25
"""Parameters × sampled examples."""


def sample_size(problem: Problem) -> int:
    affordable = max(FEWEST_EXAMPLES, MOST_WORK // problem.architecture.parameters)
    return min(problem.dataset.train, MOST_EXAMPLES, affordable)


def sample_rows(problem: Problem, reuse: RandomState | None = None) -> Array:
    random = stream(problem.spec.seed, Purpose.SAMPLE, reuse=reuse)
    return random.permutation(problem.dataset.train)[: sample_size(problem)]


def scale_to_batch(network: Backprop, batch_width: int) -> None:
    """Training sums the gradient over a batch, not over the sample."""
    if network.objective.reduction == "sum":
        network.gradient *= batch_width / network.width
