"""The statistics of each layer, for many networks of one shape."""

from collections.abc import Sequence

import numpy as np

from app.engine.backprop import Backprop
from app.engine.layer import Array
from app.engine.mistakes import pieces_for
from app.engine.randomness import Purpose, stream
from app.explain.health import FEWEST_EXAMPLES, MOST_EXAMPLES, MOST_WORK
from app.explain.statistics import LayerStatistics, dead_units, summarise
from app.runs.problem import Problem


@np.errstate(all="ignore")
def layer_statistics(problems: Sequence[Problem], thetas: Array) -> list[list[LayerStatistics]]:
    """What an `Examiner` finds for each, without the cost of making it a run."""
    first = problems[0]
    architecture, examples = first.architecture, first.dataset.train
    affordable = max(FEWEST_EXAMPLES, MOST_WORK // architecture.parameters)
    width = min(examples, MOST_EXAMPLES, affordable)
    random, theta = stream(0, Purpose.SAMPLE), np.empty_like(thetas[0])
    network = Backprop(architecture, first.objective, theta, width)
    found = []
    for problem, weights in zip(problems, thetas, strict=True):
        rows: Array | slice = slice(examples)
        if width < examples:
            rows = stream(problem.spec.seed, Purpose.SAMPLE, 0, random).permutation(examples)[
                :width
            ]
        pieces = pieces_for(problem.spec.training.mistakes, problem.tuning.learning_rate)
        if (problem.objective, pieces) != (network.objective, network.pieces):
            network = Backprop(architecture, problem.objective, theta, width, pieces)
        theta[:] = weights
        x, y = problem.arrays
        network.forward(x[rows].T)
        network.backward(y[rows].T)
        if problem.objective.reduction == "sum":
            network.gradient *= problem.tuning.batch_width(examples) / width
        dead = map(dead_units, network.layers, network.activations)
        found.append(list(map(summarise, network.layers, dead)))
    return found
