"""The statistics of each layer, for many networks of one shape."""

from collections.abc import Sequence

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.evaluation import VALUES_AT_ONCE
from backprop_lab.engine.randomness import Purpose, stream
from backprop_lab.experiments.stack import stacked_settings
from backprop_lab.explain.sample import sample_rows, sample_size, scale_to_batch
from backprop_lab.explain.statistics import LayerStatistics, summarise
from backprop_lab.runs.problem import Problem


def _together(problems: Sequence[Problem], thetas: Array) -> list[list[LayerStatistics]]:
    first = problems[0]
    width, examples = sample_size(first), first.dataset.train
    random = stream(0, Purpose.SAMPLE)
    rows = [sample_rows(p, random) if width < examples else slice(examples) for p in problems]
    pairs = list(zip(problems, rows, strict=True))
    x, y = (np.stack([p.arrays[part][own] for p, own in pairs]).mT for part in (0, 1))
    objective, _, backprop = stacked_settings(problems)
    network = backprop(first.architecture, objective, thetas, x, y)
    scale_to_batch(network, first.tuning.batch_width(examples))
    return summarise(network)


@np.errstate(all="ignore")
def layer_statistics(problems: Sequence[Problem], thetas: Array) -> list[list[LayerStatistics]]:
    """What an `Examiner` finds for each of a stack, without the cost of making it a run."""
    values = sample_size(problems[0]) * sum(problems[0].architecture.sizes)
    count = max(1, VALUES_AT_ONCE // values)
    parts = (slice(start, start + count) for start in range(0, len(problems), count))
    return [layers for part in parts for layers in _together(problems[part], thetas[part])]
