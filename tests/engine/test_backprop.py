"""Backpropagation against central differences of a cost that shares no code with the engine."""

from itertools import product

import numpy as np
import pytest

from backprop_lab.engine.activations import HIDDEN, OUTPUT
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.backprop import Backprop
from backprop_lab.engine.losses import LOG_LOSSES, LOSS_LABELS
from backprop_lab.engine.matrices import with_ones
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.engine.trainer import Trainer, initial_state
from tests.support.textbook import G

PAIRS = [(o, loss) for o, loss in product(OUTPUT, LOSS_LABELS) if loss != "log" or o in LOG_LOSSES]
PLAIN = G | {"softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)}
FUNCTIONS = vars(np) | {"max": np.maximum, "min": np.minimum}


def plain_cost(architecture, objective, theta, x, y):
    a, penalty = x, 0
    for matrix, name in zip(architecture.matrices(theta), architecture.activations, strict=True):
        weights = matrix[:, 1:]
        # An activation that is new to this table is taken from its printed formula.
        g = PLAIN.get(name) or (lambda z, n=name: eval(HIDDEN[n].formula, FUNCTIONS | {"z": z}))
        a = g(a @ weights.T + matrix[:, 0])
        penalty += objective.l2 / 2 * (weights**2).sum() + objective.l1 * np.abs(weights).sum()
    if objective.loss != "log":
        losses = (a - y) ** 2 / (2 if objective.loss == "half_squared" else 1)
    elif name == "softmax":
        losses = -y * np.log(a)
    else:
        losses = -y * np.log(a) - (1 - y) * np.log(1 - a)
    cost = losses.sum(axis=1).mean() + penalty / objective.examples
    return cost * len(x) if objective.reduction == "sum" else cost


def draw(random, hidden, output, loss, l2, l1, depth):
    sizes = (*map(int, random.integers(1, 5, depth + 1)), int(random.integers(2, 4)))
    biases = random.choice(["trained", "trained", "frozen"])
    architecture = Architecture(sizes, (hidden,) * depth + (output,), biases)
    objective = Objective(loss, 9, l2, l1, random.choice(["mean", "sum"]))
    batch = int(random.integers(1, 7))
    x, y = random.normal(size=(batch, sizes[0])), random.dirichlet(np.ones(sizes[-1]), batch)
    return architecture, objective, random.uniform(-1, 1, architecture.parameters), x, y


@pytest.mark.parametrize("hidden", HIDDEN)
@pytest.mark.parametrize(("output", "loss"), PAIRS)
def test_gradient_is_the_slope_of_the_cost(hidden, output, loss):
    random = np.random.default_rng(list(f"{hidden}{output}{loss}".encode()))
    for (l2, l1), depth in product([(0, 0), (0.7, 0), (0, 0.4), (0.7, 0.4)], range(4)):
        architecture, objective, theta, x, y = draw(random, hidden, output, loss, l2, l1, depth)
        before = theta.copy()
        network = Backprop(architecture, objective, theta, with_ones(x).T, y.T)

        def cost(theta, rest=(architecture, objective), data=(x, y)):
            return plain_cost(*rest, theta, *data)

        nudges = 1e-6 * np.eye(theta.size)
        numerical = np.array([cost(theta + n) - cost(theta - n) for n in nudges]) / 2e-6
        assert network.cost == pytest.approx(cost(theta), rel=1e-11)
        expected = numerical * architecture.is_trainable
        np.testing.assert_allclose(network.gradient, expected, rtol=1e-6, atol=2e-7)
        assert np.array_equal(theta, before)


@pytest.mark.parametrize(("name", "slope"), [("relu", 0), ("leaky_relu", 0.01), ("elu", 1)])
def test_slope_at_zero(name, slope):
    architecture = Architecture((1, 1, 1), (name, "linear"))
    objective, x, y = Objective("squared", 1, l1=1), np.ones((2, 1)), np.zeros((1, 1))
    network = Backprop(architecture, objective, np.zeros(4), x, y)
    assert network.layers[0].slope.item() == slope
    assert not network.gradient.any()


@pytest.mark.parametrize("output", LOG_LOSSES)
def test_log_loss_does_not_overflow(output):
    theta = np.array([0, 1000.0, 0, -1000])
    case = Architecture((1, 2), (output,)), Objective("log", 1), theta, np.ones((2, 1))
    with np.errstate(over="ignore"):
        assert Backprop(*case, np.array([[0.0], [1]])).cost == 2000
        assert Backprop(*case, np.array([[1.0], [0]])).cost == 0


@pytest.mark.parametrize("optimiser", OPTIMISERS.values(), ids=list(OPTIMISERS))
@pytest.mark.parametrize(("output", "loss"), PAIRS)
def test_a_stack_trains_like_its_networks_alone(optimiser, output, loss):
    random = np.random.default_rng(1)
    architecture, _, _, x, y = draw(random, "tanh", output, loss, 0, 0, depth=2)
    thetas = random.uniform(-1, 1, (3, architecture.parameters))
    rates, l2 = np.array([[0.01], [0.03], [0.1]]), np.array([[0], [0.5], [1]])

    def train(theta, rate, l2):
        state = initial_state(theta, optimiser)
        trainer = Trainer(architecture, Objective(loss, 9, l2), optimiser, rate, state)
        trainer.train([(with_ones(x).T, y.T)] * 10, 0)
        return trainer.theta

    alone = [train(*each) for each in zip(thetas, rates[:, 0], l2[:, 0], strict=True)]
    np.testing.assert_allclose(train(thetas, rates, l2), alone, atol=1e-9, rtol=0)
