"""The data of a spec: how large it will be, and how to get it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from app.data.builtin import BUILTINS, builtin_dataset, picture_dataset
from app.data.dataset import Dataset
from app.data.inline import inline_dataset
from app.runs.errors import RefusedError
from app.runs.spec import BuiltInData, Data, InlineData

DEFAULT_SIZE = 500


@dataclass(frozen=True)
class Source:
    """Known before `load` allocates anything, so that limits can be checked first."""

    data: Data
    """With its defaults filled in."""
    examples: int
    inputs: int
    outputs: int
    shuffle: bool
    defaults: Mapping[str, Any]
    load: Callable[[], Dataset]


def check_features(features: list[str], offered: Mapping[str, str]) -> None:
    seen = set()
    for name in features:
        if name not in offered:
            choices = ", ".join(list(offered)[:12])
            raise RefusedError("data.features", f"there is no input {name[:40]!r}; try {choices}")
        if name in seen:
            raise RefusedError("data.features", f"{name!r} is listed twice")
        seen.add(name)


def _builtin(data: BuiltInData) -> Source:
    entry = BUILTINS[data.builtin]
    size = min(data.size or entry.rows, entry.rows) if entry.rows else data.size or DEFAULT_SIZE
    test_fraction = entry.test_fraction if data.test_fraction is None else data.test_fraction
    settings = data.builtin, size, data.noise, test_fraction
    if entry.image_side:
        if data.features:
            cause = "a picture's inputs are all its pixels; leave this out"
            raise RefusedError("data.features", cause)
        features, load = None, partial(picture_dataset, *settings, data.seed)
    else:
        features = data.features or list(entry.axes)
        check_features(features, entry.features)
        load = partial(builtin_dataset, *settings, (*features,), data.seed)
    filled = {"size": size, "test_fraction": test_fraction, "features": features}
    return Source(
        data.model_copy(update=filled),
        examples=size,
        inputs=len(features or entry.axes),
        outputs=len(entry.classes) if entry.task == "classes" else 1,
        shuffle=True,
        defaults=entry.defaults,
        load=load,
    )


def _inline(data: InlineData) -> Source:
    def load() -> Dataset:
        x, y = np.array(data.x), np.array(data.y)
        return inline_dataset(x, y, data.standardise, data.test_fraction, data.seed)

    shape = len(data.x), len(data.x[0]), len(data.y[0])
    return Source(data, *shape, data.shuffle, {"batch_size": "full"}, load)


def source_of(data: Data) -> Source:
    return _builtin(data) if isinstance(data, BuiltInData) else _inline(data)
