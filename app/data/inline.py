"""Examples that were typed out as rows of x and y."""

import numpy as np

from app.data.dataset import UNSCALED, Dataset, Scale, Task, split
from app.data.features import subscript
from app.engine.layer import Array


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
    scales_targets = standardise and task == "regression" and not are_probabilities(y)
    target_scale = Scale.fit(y[:train]) if scales_targets else UNSCALED
    names = tuple(subscript("x", i + 1) for i in range(x.shape[1]))
    return Dataset(
        coordinates=x,
        axes=names,
        encode=Scale.fit(x[:train]) if standardise else UNSCALED,
        inputs=names,
        y=target_scale(y),
        train=train,
        task=task,
        outputs=outputs,
        standardised=standardise,
        target_scale=target_scale,
    )
