"""Ready-made runs for the Examples menu."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Preset:
    label: str
    about: str
    spec: dict[str, Any]
    group: str = "Watch it learn"
    options: dict[str, str] = field(default_factory=dict)
    """Options of the page that suit it."""


PRESETS = {
    "circle": Preset("Circle", "Watch straight lines combine into a ring.", {}),
    "xor": Preset(
        "XOR, nine parameters",
        "The smallest network that needs a hidden layer.",
        {
            "data": {"builtin": "xor"},
            # From weights twice this size, about one seed in three ends in a local minimum.
            "network": {
                "hidden": [2],
                "activation": "sigmoid",
                "init": "uniform",
                "init_scale": 0.5,
            },
            "training": {"learning_rate": 1},
            "seed": 0,
        },
    ),
    "moons": Preset(
        "Noisy moons",
        "See a boundary bend slowly, with every example in each step.",
        {
            "data": {"builtin": "moons", "size": 200, "noise": 0.08, "test_fraction": 0.25},
            "network": {"hidden": [4, 3]},
            "training": {"learning_rate": 0.3, "batch_size": "full"},
            "seed": 3,
        },
    ),
    "spiral": Preset(
        "Spiral",
        "See how better inputs and Adam tame a hard shape.",
        {
            "data": {"builtin": "spiral", "features": ["x1", "x2", "sin(x1)", "sin(x2)"]},
            "network": {"hidden": [8, 8]},
            "training": {"optimizer": "adam", "learning_rate": 0.01},
        },
    ),
    "penguins": Preset(
        "Penguins",
        "Tell three species apart, and see softmax share out its answer.",
        {"data": {"builtin": "penguins"}, "network": {"hidden": [5]}},
    ),
    "wave": Preset(
        "Fit a wave",
        "Predict a number: a few tanh curves add up to a wave.",
        {"data": {"builtin": "wave", "noise": 0.1}, "network": {"hidden": [5]}},
    ),
    "digits20": Preset(
        "Digits, 400-25-10",
        "See what each hidden neuron looks for, in the Coursera exercise's network.",
        {
            "data": {"builtin": "digits20"},
            "network": {"activation": "sigmoid", "output": "sigmoid"},
            "training": {"learning_rate": 1, "l2": 1, "precision": "float32"},
        },
        group="Read digits",
    ),
    "digits28": Preset(
        "Digits, 784-128-10",
        "Train on whole pictures, then draw a digit for it to read.",
        {
            "data": {"builtin": "digits28"},
            "network": {"activation": "relu", "init": "he"},
            "training": {"learning_rate": 0.3, "l2": 2, "precision": "float32"},
        },
        group="Read digits",
    ),
}

_WORKED = json.loads(Path(__file__).with_name("worked_examples.json").read_bytes())
PRESETS |= {name: Preset(**case, group="Check by hand") for name, case in _WORKED.items()}
