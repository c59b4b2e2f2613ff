"""Examples that were typed out as rows of x and y."""

from dataclasses import replace

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.data.dataset import UNSCALED, Dataset, Scale, Task, split
from backprop_lab.data.features import subscript


def _describe(y: Array) -> tuple[Task, tuple[str, ...], Array]:
    """The task, the outputs' names, and the stratum of each row."""
    outputs = y.shape[1]
    if outputs == 1 and np.isin(y, (0, 1)).all():
        return "binary", ("class 0", "class 1"), y[:, 0]
    if outputs == 1 and np.isin(y, (-1, 1)).all():
        return "binary", ("class −1", "class 1"), y[:, 0]
    if np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all():
        return "classes", tuple(f"class {k + 1}" for k in range(outputs)), y.argmax(axis=1)
    names = tuple(subscript("y", k + 1) for k in range(outputs)) if outputs > 1 else ("y",)
    return "regression", names, np.zeros(len(y))


def are_probabilities(y: Array) -> bool:
    return bool(y.min() >= 0 and y.max() <= 1)


def inline_dataset(
    x: Array, y: Array, standardise: bool, test_fraction: float, seed: int
) -> Dataset:
    task, outputs, strata = _describe(y)
    rows, train = split(strata, len(y), test_fraction, seed)
    x, y = x[rows], y[rows]
    names = tuple(subscript("x", i + 1) for i in range(x.shape[1]))
    return Dataset(
        coordinates=x,
        axes=names,
        encode=Scale.fit(x[:train]) if standardise else UNSCALED,
        inputs=names,
        y=y,
        train=train,
        task=task,
        outputs=outputs,
        standardised=standardise,
    )


def suit_targets(dataset: Dataset, output: str, scale_fractions: bool) -> Dataset:
    """Typed targets as that output activation should meet them."""
    y = dataset.y
    # A sigmoid gets no nearer to −1 than 0, so its classes still part at 0.5.
    if dataset.task == "binary" and y.min() < 0 and output != "sigmoid":
        return replace(dataset, threshold=0.0)
    # Fractions are already in the range of a sigmoid, a softmax or a tanh.
    are_in_range = are_probabilities(y) and not (output == "linear" and scale_fractions)
    if dataset.task != "regression" or not dataset.standardised or are_in_range:
        return dataset
    scale = Scale.fit(y[: dataset.train])
    return replace(dataset, y=scale(y), target_scale=scale)
