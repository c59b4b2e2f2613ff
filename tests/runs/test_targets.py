"""Typed targets meet the output in a form that it can learn."""

import numpy as np
import pytest

from backprop_lab.experiments.requests import SweepRequest
from backprop_lab.experiments.sweep import Sweep
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.predictions import predict
from tests.support.runs import finish, problem_of, run_of

X = [[1], [2], [3], [4]]
SIGNS = {"x": X, "y": [[-1], [-1], [1], [1]], "standardise": True}
SMALL = {"x": X, "y": [[0.001], [0.002], [0.003], [0.004]], "standardise": True}


@pytest.mark.parametrize("output", ["sigmoid", "tanh", "linear"])
def test_classes_of_minus_one_and_one_are_told_apart(output):
    run = run_of({"data": SIGNS, "network": {"output": output}}, 300)
    assert predict(run, X)["predictions"] == ["class −1", "class −1", "class 1", "class 1"]
    assert run.look().figures.train_accuracy == 1


def test_a_sweep_over_outputs_gives_each_its_own_targets():
    grid = {"network.output": ["tanh", "sigmoid"]}
    request = SweepRequest.model_validate({"spec": {"data": SIGNS}, "epochs": 300, "grid": grid})
    rows = finish(Sweep(request, Limits(), lambda _: None)).report()["results"]
    assert [row["train_accuracy"] for row in rows] == [1, 1]


@pytest.mark.parametrize("network", [{}, {"output": "linear"}])
def test_small_targets_are_standardised(network):
    run = run_of({"data": SMALL, "network": network}, 2000)
    np.testing.assert_allclose(predict(run, X)["predictions"], np.ravel(SMALL["y"]), rtol=0.05)


def test_fractions_stay_as_they_are_for_a_sigmoid():
    problem = problem_of({"data": SMALL, "network": {"output": "sigmoid"}})
    assert problem.dataset.y.tolist() == SMALL["y"]


def test_a_target_that_never_varies_is_not_taken_for_a_probability():
    run = run_of({"data": SMALL | {"y": [[5]] * 4}}, 2000)
    np.testing.assert_allclose(predict(run, X)["predictions"], 5, atol=0.02)
