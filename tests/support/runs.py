"""Shorthand for making runs, and the reference data that they are checked against."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.spec import Spec

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
WORKED = {
    case["name"]: case for case in json.loads((FIXTURES / "worked_examples.json").read_text())
}
EXPLODING = {
    "data": {"builtin": "plane"},
    "network": {"activation": "linear", "hidden": []},
    "training": {"learning_rate": 0.4},
}


def problem_of(spec):
    return resolve(Spec.model_validate(spec), Limits())


def run_of(spec, epochs=0):
    run = Run(problem_of(spec))
    run.advance(run.timeline.first_step(epochs))
    return run


def flat(matrices):
    return np.concatenate([np.ravel(matrix) for matrix in matrices])


def outside(path):
    """A file that belongs to other people, and so is not in this repository."""
    folder = os.environ.get("OUTSIDE_DATA")
    if not folder:
        pytest.skip("OUTSIDE_DATA does not name the folder of other people's files")
    return Path(folder) / path


def finish(task):
    while not task.finished:
        task.work(1)
    return task
