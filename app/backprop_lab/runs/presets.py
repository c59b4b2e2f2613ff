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
    "circle": Preset("Circle", "Two small tanh layers close a ring.", {}),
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
        "Full-batch descent bends a line.",
        {
            "data": {"builtin": "moons", "size": 200, "noise": 0.08, "test_fraction": 0.25},
            "network": {"hidden": [4, 3]},
            "training": {"learning_rate": 0.3, "batch_size": "full"},
            "seed": 3,
        },
    ),
    "spiral": Preset(
        "Spiral",
        "Two sine inputs, wider layers and Adam.",
        {
            "data": {"builtin": "spiral", "features": ["x1", "x2", "sin(x1)", "sin(x2)"]},
            "network": {"hidden": [8, 8]},
            "training": {"optimizer": "adam", "learning_rate": 0.01},
        },
    ),
    "penguins": Preset(
        "Penguins",
        "Real measurements, three species, softmax.",
        {"data": {"builtin": "penguins"}, "network": {"hidden": [5]}},
    ),
    "wave": Preset(
        "Fit a wave",
        "Regression with one input and a linear output.",
        {"data": {"builtin": "wave", "noise": 0.1}, "network": {"hidden": [5]}},
    ),
    "digits20": Preset(
        "Digits, 400-25-10",
        "The network of the Coursera exercise: sigmoids throughout, and λ = 1.",
        {
            "data": {"builtin": "digits20"},
            "network": {"activation": "sigmoid", "output": "sigmoid"},
            "training": {"learning_rate": 1, "l2": 1, "precision": "float32"},
        },
        group="Read digits",
    ),
    "digits28": Preset(
        "Digits, 784-128-10",
        "Whole pictures, ReLU and softmax.",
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
