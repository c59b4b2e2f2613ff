"""The fixed sample of training examples on which a network's layers are measured."""

from numpy.random import RandomState

from app.engine.backprop import Backprop
from app.engine.layer import Array
from app.engine.randomness import Purpose, stream
from app.runs.problem import Problem

FEWEST_EXAMPLES, MOST_EXAMPLES = 32, 256
MOST_WORK = 2**25
"""Parameters × sampled examples."""


def sample_size(problem: Problem) -> int:
    affordable = max(FEWEST_EXAMPLES, MOST_WORK // problem.architecture.parameters)
    return min(problem.dataset.train, MOST_EXAMPLES, affordable)


def sample_rows(problem: Problem, reuse: RandomState | None = None) -> Array:
    random = stream(problem.spec.seed, Purpose.SAMPLE, reuse=reuse)
    return random.permutation(problem.dataset.train)[: sample_size(problem)]


def pass_sample(network: Backprop, x: Array, y: Array, batch_width: int) -> None:
    """Takes it forward and backward."""
    network.forward(x)
    network.backward(y)
    if network.objective.reduction == "sum":
        # Training sums over a batch, not over the sample.
        network.gradient *= batch_width / network.width
