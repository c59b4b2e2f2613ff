"""Published results and PyTorch's, which the engine must reproduce."""

import json

import numpy as np
import pytest
from scipy.io import loadmat

from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.initialisers import initial_theta
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.engine.randomness import Purpose, shuffle, stream
from tests.support.runs import FIXTURES, WORKED, flat, outside, run_of


@pytest.mark.parametrize("name", WORKED)
def test_worked_example(http, name):
    case = WORKED[name]
    trace = http.post("/api/trace", json={"spec": case["spec"]}).json()
    for key, expected in case["trace"].items():
        pairs = (
            [(trace[key], expected)] if key == "cost" else zip(trace[key], expected, strict=True)
        )
        for got, wanted in pairs:
            np.testing.assert_allclose(got, wanted, rtol=0, atol=1e-9, strict=True)


def test_xor_after_20000_steps():
    case = WORKED["xor_nine_parameters"]
    run = run_of(case["spec"], case["run"]["epochs"])
    np.testing.assert_allclose(run.theta, flat(case["run"]["theta"]), rtol=0, atol=1e-6)


@pytest.mark.parametrize(("l2", "cost"), [(0, 0.287629), (1, 0.383770), (3, 0.576051)])
def test_coursera_digits(http, l2, cost):
    digits = np.load(outside("coursera/ex4data1_float32.npz"))
    weights = loadmat(outside("coursera/ex4weights.mat"))
    theta = [weights[name].tolist() for name in ("Theta1", "Theta2")]
    spec = {
        "data": {"x": digits["X"].tolist(), "y": np.eye(10)[digits["y"].ravel() - 1].tolist()},
        "network": {"activation": "sigmoid", "output": "sigmoid", "theta": theta},
        "training": {"l2": l2},
    }
    assert round(http.post("/api/trace", json={"spec": spec}).json()["cost"], 6) == cost
    assert run_of(spec).look().figures.train_accuracy == 4876 / 5000


@pytest.mark.parametrize("name", [name for name in OPTIMISERS if OPTIMISERS[name].in_pytorch])
def test_optimiser_follows_pytorch(name):
    runs = json.loads((FIXTURES / "pytorch_optimisers.json").read_text())["runs"]
    assert name in runs, "run scripts/record_pytorch.py"
    recorded = runs[name]
    run = run_of(recorded["spec"])
    for step, theta in recorded["theta_after"].items():
        run.advance(int(step))
        np.testing.assert_allclose(run.theta, flat(theta), rtol=0, atol=1e-11)


@pytest.mark.parametrize(
    ("name", "spread", "bound", "has_biases"),
    [
        ("xavier", (2 / 500) ** 0.5, (6 / 500) ** 0.5, False),
        ("he", (2 / 300) ** 0.5, np.inf, False),
        ("uniform", 3**-0.5, 1, True),
        ("normal", 1, np.inf, False),
        ("constant", 1, 1, True),
        ("zeros", 0, 0, False),
    ],
)
def test_initial_weights(name, spread, bound, has_biases):
    architecture = Architecture((300, 200), ("linear",))
    theta = initial_theta(architecture, name, 2, stream(0, Purpose.WEIGHTS))
    (matrix,) = architecture.matrices(theta / 2)
    assert np.sqrt(np.mean(matrix[:, 1:] ** 2)) == pytest.approx(spread, rel=0.02)
    assert np.abs(matrix).max() <= bound
    assert matrix[:, 0].any() == has_biases


def test_random_streams_are_pinned():
    """Saved runs and links depend on these never changing."""
    order = np.arange(8)
    shuffle(order, 7, 3, np.random.RandomState())
    assert order.tolist() == [4, 3, 5, 2, 7, 1, 6, 0]
    run = run_of({})
    assert run.theta[1:3].tolist() == pytest.approx(
        [-0.5686095326534881, -0.24351354419297988], abs=1e-15
    )
    assert run.problem.dataset.coordinates[0].tolist() == pytest.approx(
        [-0.5459981170382145, 0.4183332491380798], abs=1e-12
    )
