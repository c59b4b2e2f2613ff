"""Everything that a spec can choose from, and the rules between its settings, for pages."""

from dataclasses import asdict, fields
from functools import cache
from typing import Any, get_args

import numpy as np

from backprop_lab.base.model import Model
from backprop_lab.data.builtin import BUILTINS, BuiltIn
from backprop_lab.data.tables.roles import TargetTask
from backprop_lab.engine.activations import HIDDEN, OUTPUT, Activation
from backprop_lab.engine.architecture import Biases
from backprop_lab.engine.initialisers import INITIALISERS
from backprop_lab.engine.losses import LOG_LOSSES, LOSS_LABELS, SQUARED_LOSSES
from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.engine.objective import Reduction
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.live.plane import Plane, default_axes
from backprop_lab.runs.presets import PRESETS
from backprop_lab.runs.problem import Tuning
from backprop_lab.runs.sources import source_of
from backprop_lab.runs.spec import BuiltInData, NetworkSpec, TrainingSpec

THUMBNAIL_POINTS = 120
TASK_LABELS = {"classes": "A class", "regression": "A number"}

# Each setting's choices, with their labels, in the order of its menu.
CHOICES = {
    "activation": {name: entry.label for name, entry in HIDDEN.items()},
    "output": {name: entry.label for name, entry in OUTPUT.items()},
    "init": {name: entry.label for name, entry in INITIALISERS.items()},
    "optimizer": {name: entry.label for name, entry in OPTIMISERS.items()},
    "loss": LOSS_LABELS,
    "task": {name: TASK_LABELS[name] for name in get_args(TargetTask)},
    "biases": {name: name.capitalize() for name in get_args(Biases)},
    "reduction": {name: name.capitalize() for name in get_args(Reduction)},
    "precision": {n: n for n in get_args(TrainingSpec.model_fields["precision"].annotation)},
}


def _needs_several_units(output: Activation) -> bool:
    """Whether a lone unit gives the same for every z, as softmax does."""
    return not np.ptp(output.apply(np.array([[0.0, 1.0]])))


class Rules(Model):
    """How settings bear on the run and on each other. A setting is named by its path in a spec."""

    tunable: list[str] = [f"training.{field.name}" for field in fields(Tuning)]
    """The settings that can change in the middle of a run. Any other starts it over."""
    depends_on: dict[str, list[str]] = {
        "network.theta": ["data.features", "network.hidden", "network.init", "network.init_scale"],
        "data.scale_fractions": ["data.standardise"],
    }
    """Each of these settings returns to its default when one in its list changes."""
    probability_losses: list[str] = [name for name in LOSS_LABELS if name not in SQUARED_LOSSES]
    """The losses that need targets between 0 and 1, and one of `probability_outputs`."""
    probability_outputs: list[str] = list(LOG_LOSSES)
    joint_outputs: list[str] = [name for name, g in OUTPUT.items() if _needs_several_units(g)]
    """The outputs that need more than one unit."""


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
    return {
        "choices": CHOICES,
        "rules": Rules().model_dump(),
        "default_activation": NetworkSpec().activation,
        "mistakes": {name: {"label": m.label, "does": m.does} for name, m in MISTAKES.items()},
        "data": {name: _describe_set(name, entry) for name, entry in BUILTINS.items()},
        "presets": {name: asdict(preset) for name, preset in PRESETS.items()},
    }
