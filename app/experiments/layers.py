"""The statistics of each layer, for many networks of one shape."""

from collections.abc import Sequence

import numpy as np

from app.engine.backprop import Backprop
from app.engine.layer import Array
from app.engine.mistakes import pieces_for
from app.engine.randomness import Purpose, stream
from app.explain.sample import pass_sample, sample_rows, sample_size
from app.explain.statistics import LayerStatistics, summarise
from app.runs.problem import Problem


@np.errstate(all="ignore")
def layer_statistics(problems: Sequence[Problem], thetas: Array) -> list[list[LayerStatistics]]:
    """What an `Examiner` finds for each, without the cost of making it a run."""
    first = problems[0]
    architecture, examples = first.architecture, first.dataset.train
    width = sample_size(first)
    random, theta = stream(0, Purpose.SAMPLE), np.empty_like(thetas[0])
    network = Backprop(architecture, first.objective, theta, width)
    found = []
    for problem, weights in zip(problems, thetas, strict=True):
        rows = sample_rows(problem, random) if width < examples else slice(examples)
        pieces = pieces_for(problem.spec.training.mistakes, problem.tuning.learning_rate)
        if (problem.objective, pieces) != (network.objective, network.pieces):
            network = Backprop(architecture, problem.objective, theta, width, pieces)
        theta[:] = weights
        x, y = problem.arrays
        pass_sample(network, x[rows].T, y[rows].T, problem.tuning.batch_width(examples))
        found.append(summarise(network))
    return found
