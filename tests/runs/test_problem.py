import tracemalloc

import pytest

from backprop_lab.base.errors import OverLimitError
from backprop_lab.runs.presets import PRESETS
from tests.support.runs import problem_of, run_of


def test_the_empty_spec():
    assert problem_of({}).spec.model_dump() == {
        "data": {
            "builtin": "circle",
            "size": 500,
            "noise": 0,
            "test_fraction": 0.5,
            "features": ["x1", "x2"],
            "seed": 0,
        },
        "network": {
            "hidden": [4, 4],
            "activation": "tanh",
            "output": "sigmoid",
            "init": "xavier",
            "init_scale": 1,
            "biases": "trained",
            "theta": None,
        },
        "training": {
            "loss": "log",
            "reduction": "mean",
            "optimizer": "sgd",
            "learning_rate": 0.1,
            "batch_size": 10,
            "l2": 0,
            "l1": 0,
            "precision": "float64",
        },
        "seed": 0,
    }


@pytest.mark.parametrize(
    ("data", "output", "loss"),
    [
        ({"builtin": "iris"}, "softmax", "log"),
        ({"builtin": "wave"}, "linear", "half_squared"),
        ({"x": [[0], [1]], "y": [[0], [1]]}, "sigmoid", "log"),
        ({"x": [[0], [1]], "y": [[-1], [1]]}, "tanh", "half_squared"),
        ({"x": [[0], [1]], "y": [[0, 1], [1, 0]]}, "softmax", "log"),
        ({"x": [[0], [1]], "y": [[1, 1], [1, 0]]}, "sigmoid", "log"),
        ({"x": [[0], [1]], "y": [[3.5], [1]]}, "linear", "half_squared"),
    ],
)
def test_defaults_follow_the_data(data, output, loss):
    spec = problem_of({"data": data}).spec
    assert (spec.network.output, spec.training.loss) == (output, loss)


@pytest.mark.parametrize("name", PRESETS)
def test_a_resolved_spec_resolves_to_itself(name):
    spec = problem_of(PRESETS[name].spec).spec
    assert problem_of(spec.model_dump()).spec == spec


def test_typed_examples_are_used_as_given():
    data = {"x": [[30], [10], [20]], "y": [[5], [7], [6]]}
    assert run_of({"data": data}).look().trace.network.layers[0].source[1].tolist() == [30, 10, 20]
    run = run_of({"data": data, "training": {"batch_size": 2}})
    assert run.look().rows.tolist() == [0, 1]
    run.advance(1)
    assert run.look().rows.tolist() == [2]


@pytest.mark.parametrize(
    "spec",
    [
        {"network": {"hidden": [2] * 12}},
        {"network": {"hidden": [1024, 976]}},
        {"data": {"size": 100_000}, "training": {"batch_size": "full"}},
    ],
)
def test_the_promised_sizes_train(spec):
    run = run_of(spec)
    run.advance(1)
    assert run.look().figures.train_loss < 1


@pytest.mark.parametrize(
    "spec",
    [
        {"network": {"hidden": [2] * 17}},
        {"network": {"hidden": [10**9]}},
        {"network": {"hidden": [1024] * 3}},
        {"data": {"size": 10**9}},
        {"data": {"size": 100_000}, "network": {"hidden": [500, 500]}},
        {
            "data": {"size": 100_000},
            "network": {"hidden": [1024]},
            "training": {"batch_size": "full"},
        },
    ],
)
def test_limits_are_checked_before_anything_is_allocated(spec):
    tracemalloc.start()
    with pytest.raises(OverLimitError, match="limit"):
        problem_of(spec)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000
