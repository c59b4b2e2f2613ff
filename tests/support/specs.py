"""Seeded random specs, and arithmetic as the inspector prints it."""

import math
import random

import numpy as np

from backprop_lab.engine.activations import HIDDEN
from backprop_lab.engine.optimisers import OPTIMISERS

TASKS = [
    ("moons", "sigmoid", "log"),
    ("moons", "tanh", "squared"),
    ("iris", "softmax", "log"),
    ("iris", "softmax", "half_squared"),
    ("iris", "sigmoid", "squared"),
    ("wave", "linear", "half_squared"),
]


def random_spec(seed):
    chance = random.Random(seed)
    data, output, loss = TASKS[seed % len(TASKS)]
    return {
        "data": {"builtin": data, "size": 40},
        "network": {
            "hidden": [chance.randint(1, 9) for _ in range(chance.choice([0, 1, 1, 2, 3]))],
            "activation": list(HIDDEN)[seed % len(HIDDEN)],
            "output": output,
            "init": "uniform",
            "init_scale": 0.5,
            "biases": chance.choice(["trained", "trained", "frozen", "none"]),
        },
        "training": {
            "loss": loss,
            "optimizer": chance.choice(list(OPTIMISERS)),
            "learning_rate": 0.01,
            "batch_size": chance.choice([1, 4, 9]),
            "l2": chance.choice([0, 0.7]),
            "l1": chance.choice([0, 0.3]),
            "reduction": chance.choice(["mean", "sum"]),
        },
        "seed": seed,
    }


def evaluate(text):
    for printed, python in {"−": "-", "·": "*", "√": "sqrt", "\xa0": " "}.items():
        text = text.replace(printed, python)
    return eval(text, vars(math) | {"sign": np.sign})
