"""Everything that a spec can choose from, for the page's menus."""

from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from backprop_lab.data.builtin import BUILTINS, BuiltIn
from backprop_lab.engine.activations import HIDDEN, OUTPUT
from backprop_lab.engine.initialisers import INITIALISERS
from backprop_lab.engine.losses import LOSS_LABELS
from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.live.plane import Plane, default_axes
from backprop_lab.runs.presets import PRESETS
from backprop_lab.runs.sources import source_of
from backprop_lab.runs.spec import BuiltInData

THUMBNAIL_POINTS = 120


def _thumbnail(name: str) -> list[list[int]]:
    """Points as (across, up, class or height), the first two and a height from 0 to 99."""
    dataset = source_of(BuiltInData(builtin=name, size=THUMBNAIL_POINTS)).load()
    places = Plane(dataset, default_axes(dataset)).place(slice(None))
    marks = dataset.labels
    if dataset.task == "regression":
        marks = 99 * (dataset.y[:, 0] - dataset.y.min()) / np.ptp(dataset.y)
    up = 99 * places[:, 1] if places.shape[1] == 2 else 20 + 0.6 * marks
    points: list[list[int]] = np.column_stack([99 * places[:, 0], up, marks]).astype(int).tolist()
    return points


def _describe_set(name: str, entry: BuiltIn) -> dict[str, Any]:
    return {
        "label": entry.label,
        "about": entry.about,
        "task": entry.task,
        "features": entry.features,
        "rows": entry.rows,
        "defaults": dict(entry.defaults),
        "thumbnail": [] if entry.image_side else _thumbnail(name),
    }


@cache
def catalogue() -> dict[str, Any]:
    tables: dict[str, dict[str, Any]] = {
        "activation": HIDDEN,
        "output": OUTPUT,
        "init": INITIALISERS,
        "optimizer": OPTIMISERS,
    }
    choices = {key: {name: x.label for name, x in table.items()} for key, table in tables.items()}
    return {
        "choices": choices | {"loss": LOSS_LABELS},
        "mistakes": {name: {"label": m.label, "does": m.does} for name, m in MISTAKES.items()},
        "data": {name: _describe_set(name, entry) for name, entry in BUILTINS.items()},
        "presets": {name: asdict(preset) for name, preset in PRESETS.items()},
    }
