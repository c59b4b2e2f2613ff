"""Mistakes that learners make, each written as a replacement for one method of `Backprop`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.activations import HIDDEN
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.backprop import Backprop, Layer
from backprop_lab.engine.losses import SQUARED_LOSSES
from backprop_lab.engine.matrices import dot
from backprop_lab.engine.objective import Objective

F = TypeVar("F", bound=Callable[..., Array])

MOST_AT_ONCE = 2
# The activations whose slope is taught as a formula in a.
SLOPE_FROM_A = ("sigmoid", "tanh")
PHASES = {
    "output_delta": "backward:last",
    "send_back": "backward:hidden",
    "hidden_slope": "backward:hidden",
    "accumulate": "accumulate",
    "average": "gradient",
    "add_penalty": "gradient",
    "bias_gradient": "gradient",
}


class Mistaken(Backprop):
    """A backward pass in which the functions below take the place of some methods."""

    learning_rate: Array
    """No correct piece needs it, but one that updates the weights too early does."""


@dataclass(frozen=True)
class Need:
    """What a network must have for code with a mistake in it to be written and to run."""

    words: str
    met: Callable[[Architecture, Objective], bool]


NOTHING = Need("nothing", lambda net, aim: True)
LOG_LOSS = Need("log loss", lambda net, aim: aim.loss == "log")
SQUARED_LOSS = Need("a squared loss", lambda net, aim: aim.loss in SQUARED_LOSSES)
HIDDEN_LAYER = Need("a hidden layer", lambda net, aim: len(net.sizes) > 2)
SIGMOID_OR_TANH = Need(
    "a sigmoid or tanh hidden layer",
    lambda net, aim: any(name in SLOPE_FROM_A for name in net.activations[:-1]),
)
NOT_SIGMOID = Need(
    "a hidden layer that is not a sigmoid",
    lambda net, aim: any(name != "sigmoid" for name in net.activations[:-1]),
)
SQUARE = Need(
    "a hidden layer with as many units as the next layer",
    lambda net, aim: any(rows == columns - 1 for rows, columns in net.shapes[1:]),
)
MEAN = Need("a cost that is the mean over the batch", lambda net, aim: aim.reduction == "mean")
HIDDEN_AND_MEAN = Need(
    f"{HIDDEN_LAYER.words} and {MEAN.words}",
    lambda net, aim: HIDDEN_LAYER.met(net, aim) and MEAN.met(net, aim),
)
BIASES = Need("biases that are trained", lambda net, aim: net.biases == "trained")


@dataclass(frozen=True)
class Mistake:
    replacement: Callable[..., Any]
    piece: str
    """The method of `Backprop` that it takes the place of."""
    need: Need
    label: str
    does: str
    should: str

    @property
    def phase(self) -> str:
        return PHASES[self.piece]

    def applies(self, architecture: Architecture, objective: Objective) -> bool:
        """A mistake that applies may still change nothing, as those of the penalty when λ = 0."""
        return self.need.met(architecture, objective)


MISTAKES: dict[str, Mistake] = {}
"""By the name of each function below, in their order."""


def mistake(piece: str, need: Need, label: str, should: str) -> Callable[[F], F]:
    """Lists a function as a mistake. Its docstring is what the learner is told that they did."""

    def listed(replacement: F) -> F:
        does = " ".join(str(replacement.__doc__).split())
        MISTAKES[replacement.__name__] = Mistake(replacement, piece, need, label, does, should)
        return replacement

    return listed


def backprop_with(ids: Iterable[str], learning_rate: float | Array) -> type[Backprop]:
    """The backward pass with those mistakes in it. For a stack, the rate may be a column."""
    if not (wrong := {MISTAKES[name].piece: MISTAKES[name].replacement for name in ids}):
        return Backprop
    return type("Mistaken", (Mistaken,), {**wrong, "learning_rate": np.asarray(learning_rate)})


_HIDDEN_DELTA = "δ⁽ˡ⁾ = (Θ⁽ˡ⁾)ᵀδ⁽ˡ⁺¹⁾ ⊙ g′(z⁽ˡ⁾)"
_PENALTY = "∂J/∂Θ = Δ/m + (λ/m)·Θ, with no penalty on the biases"
_BIAS = "∂J/∂bᵢ = (1/m)·Σ δᵢ over the examples, for each unit i"


@mistake("output_delta", LOG_LOSS, "Extra output slope", "δ⁽ᴸ⁾ = a − y")
def extra_output_slope(network: Backprop, output: Layer) -> Array:
    """The code multiplies a − y by g′(z), which log loss has already cancelled."""
    return Backprop.output_delta(network, output) * output.g.slope(output.z, output.a)


@mistake(
    "output_delta",
    SQUARED_LOSS,
    "Missing output slope",
    "δ⁽ᴸ⁾ = ∂loss/∂a ⊙ g′(z); for softmax, a ⊙ (e − Σ a·e) with e = ∂loss/∂a",
)
def missing_output_slope(network: Backprop, output: Layer) -> Array:
    """The code leaves g′(z) out of the output delta, though a squared loss does not cancel it."""
    factor, *_ = SQUARED_LOSSES[network.objective.loss]
    return 2 * factor * (output.a - network.y)


@mistake(
    "output_delta",
    SQUARED_LOSS,
    "Wrong factor of 2",
    "∂loss/∂a = a − y for ½(a − y)², and 2(a − y) for (a − y)²",
)
def squared_error_factor(network: Backprop, output: Layer) -> Array:
    """The code uses the delta of ½(a − y)² for the loss (a − y)², or the reverse."""
    factor = 0.5 if network.objective.loss == "squared" else 2
    return factor * Backprop.output_delta(network, output)


@mistake(
    "output_delta", NOTHING, "Flipped sign", "δ⁽ᴸ⁾ starts from a − y, and the update is Θ − α·∂J/∂Θ"
)
def flipped_sign(network: Backprop, output: Layer) -> Array:
    """The code starts from y − a, so the loss's gradient points the wrong way."""
    return -Backprop.output_delta(network, output)


@mistake("hidden_slope", HIDDEN_LAYER, "Slope taken at a", _HIDDEN_DELTA)
def slope_of_activation(network: Backprop, layer: Layer) -> Array:
    """The code evaluates g′(a) in the hidden layers, not g′(z)."""
    return layer.g.slope(layer.a, layer.g.apply(layer.a))


@mistake(
    "hidden_slope",
    SIGMOID_OR_TANH,
    "z in the formula for a",
    "g′(z) = a(1 − a) for a sigmoid and 1 − a² for tanh, where a = g(z)",
)
def slope_formula_on_z(network: Backprop, layer: Layer) -> Array:
    """The code puts z into the slope formula meant for a: z(1 − z), or 1 − z² for tanh."""
    is_in_a = layer.g in map(HIDDEN.get, SLOPE_FROM_A)
    return layer.g.slope(layer.z, layer.z if is_in_a else layer.a)


@mistake("hidden_slope", HIDDEN_LAYER, "Missing hidden slope", _HIDDEN_DELTA)
def missing_hidden_slope(network: Backprop, layer: Layer) -> Array:
    """The code leaves g′(z) out of the hidden deltas."""
    return np.ones_like(layer.z)


@mistake(
    "hidden_slope",
    NOT_SIGMOID,
    "Sigmoid slope everywhere",
    f"{_HIDDEN_DELTA}, where g is that layer's own activation",
)
def sigmoid_slope_everywhere(network: Backprop, layer: Layer) -> Array:
    """The code uses a(1 − a) as the slope of a hidden layer that is not a sigmoid."""
    return layer.a * (1 - layer.a)


def _gradient_so_far(network: Backprop, after: Layer) -> Array:
    """One layer's gradient, in the middle of the pass."""
    index = next(index for index, layer in enumerate(network.layers) if layer is after)
    matrices, accumulated = network.architecture.matrices, np.zeros_like(network.theta)
    matrices(accumulated)[index][...] = network.accumulate(after)
    return matrices(network.gradient_from(accumulated))[index]


@mistake(
    "send_back",
    HIDDEN_LAYER,
    "Weights updated too early",
    f"{_HIDDEN_DELTA}, with the Θ that the forward pass used",
)
def updated_weights(network: Mistaken, after: Layer) -> Array:
    """The code updates a layer's weights first, and sends the deltas back through the new ones."""
    rate = network.learning_rate.astype(after.theta.dtype)[..., None]
    return dot((after.theta - rate * _gradient_so_far(network, after)).mT, after.delta)


@mistake("send_back", HIDDEN_LAYER, "Gradient in place of weights", _HIDDEN_DELTA)
def gradient_for_weights(network: Backprop, after: Layer) -> Array:
    """The code sends the deltas back through a layer's gradient, not its weights."""
    return dot(_gradient_so_far(network, after).mT, after.delta)


@mistake("send_back", SQUARE, "Missing transpose", _HIDDEN_DELTA)
def untransposed_weights(network: Backprop, after: Layer) -> Array:
    """The code sends the deltas back through a square weight matrix without transposing it."""
    right, weights = Backprop.send_back(network, after), after.theta[..., 1:]
    if weights.shape[-2] != weights.shape[-1]:
        return right
    return np.concatenate([right[..., :1, :], weights @ after.delta], axis=-2)


@mistake(
    "send_back",
    HIDDEN_LAYER,
    "Wrong column dropped",
    f"{_HIDDEN_DELTA}, leaving out only the biases",
)
def dropped_wrong_column(network: Backprop, after: Layer) -> Array:
    """The code drops the last column of Θ when it sends the deltas back, not the bias column."""
    right = Backprop.send_back(network, after)
    return np.concatenate([right[..., :1, :], right[..., :-1, :]], axis=-2)


@mistake("average", MEAN, "Missing average", "∂J/∂Θ = Δ/m, before any penalty")
def missing_average(network: Backprop, accumulated: Array) -> Array:
    """The code does not divide Δ by the number of examples."""
    return accumulated


@mistake("send_back", HIDDEN_AND_MEAN, "Averaged twice", f"{_HIDDEN_DELTA}; only Δ is divided by m")
def averaged_twice(network: Backprop, after: Layer) -> Array:
    """The code divides by the number of examples each time a delta goes back, and again in Δ."""
    return Backprop.send_back(network, after) / network.width


@mistake("accumulate", NOTHING, "Last example only", "Δ⁽ˡ⁾ = Δ⁽ˡ⁾ + δ⁽ˡ⁺¹⁾(a⁽ˡ⁾)ᵀ for each example")
def last_example_only(network: Backprop, layer: Layer) -> Array:
    """The code overwrites Δ for each example, so only the last one counts."""
    return layer.delta[..., -1:] @ layer.source[..., -1:].mT


def _penalised(network: Backprop, gradient: Array, l2_of: Array, l1_of: Array) -> Array:
    """With λ/m times the first and λ₁/m times the second."""
    objective = network.objective
    penalty = (objective.l2 * l2_of + objective.l1 * l1_of) / objective.examples
    return (gradient + penalty).astype(gradient.dtype)


def _weights(network: Backprop) -> Array:
    return network.theta * network.architecture.is_weight


@mistake("add_penalty", BIASES, "Regularised bias", _PENALTY)
def regularised_bias(network: Backprop, gradient: Array) -> Array:
    """The code applies the penalty to the biases too."""
    return _penalised(network, gradient, network.theta, np.sign(network.theta))


@mistake("add_penalty", NOTHING, "Missing penalty", _PENALTY)
def missing_penalty(network: Backprop, gradient: Array) -> Array:
    """The code leaves the penalty out of the gradient."""
    return gradient


@mistake("add_penalty", MEAN, "Penalty not averaged", _PENALTY)
def penalty_not_averaged(network: Backprop, gradient: Array) -> Array:
    """The code adds λΘ without dividing it by the number of examples."""
    weights, m = _weights(network), network.objective.examples
    return _penalised(network, gradient, m * weights, m * np.sign(weights))


@mistake("add_penalty", NOTHING, "Penalty halved", _PENALTY)
def penalty_halved(network: Backprop, gradient: Array) -> Array:
    """The code adds (λ/2m)·Θ, keeping the ½ that differentiating Θ² cancels."""
    weights = _weights(network)
    return _penalised(network, gradient, weights / 2, np.sign(weights))


@mistake("add_penalty", NOTHING, "Penalty summed", _PENALTY)
def penalty_summed(network: Backprop, gradient: Array) -> Array:
    """The code adds λ/m times the sum of a layer's weights to every one of them."""
    architecture, weights = network.architecture, _weights(network)
    sums = (matrix.sum((-2, -1), keepdims=True) for matrix in architecture.matrices(weights))
    totals = np.where(architecture.is_weight, architecture.join(weights, sums), 0)
    return _penalised(network, gradient, totals, np.sign(weights))


@mistake("bias_gradient", BIASES, "No bias gradient", _BIAS)
def zero_bias_gradient(network: Backprop, gradient: Array) -> Array:
    """The code never computes the biases' gradient, which stays at 0."""
    return np.where(network.architecture.is_weight, gradient, 0)


@mistake("bias_gradient", BIASES, "Bias gradient summed", _BIAS)
def bias_gradient_summed(network: Backprop, gradient: Array) -> Array:
    """The code sums a layer's bias gradient over its units, and gives each the total."""
    architecture = network.architecture
    sums = (
        each[..., 0].sum(-1, keepdims=True)[..., None] for each in architecture.matrices(gradient)
    )
    return np.where(architecture.is_weight, gradient, architecture.join(gradient, sums))
