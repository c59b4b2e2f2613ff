"""Mistakes that learners make, each written as a replacement for one piece of the backward pass."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from app.engine.activations import HIDDEN, Activation, linear_slope, sigmoid_slope
from app.engine.backprop import CORRECT, Backprop, Pieces, output_delta, send_back
from app.engine.layer import Architecture, Array, Layer, Units
from app.engine.losses import SQUARED_LOSSES
from app.engine.network import Objective

Slope = Callable[[Units], None]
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


def extra_output_slope(network: Backprop, y: Array) -> None:
    output_delta(network, y)
    network.activations[-1].slope(network.output)
    network.output.delta *= network.output.slope


def missing_output_slope(network: Backprop, y: Array) -> None:
    output_delta(network, y)
    network.output.delta[...] = network.output.returned


def squared_error_factor(network: Backprop, y: Array) -> None:
    output_delta(network, y)
    network.output.delta *= 0.5 if network.objective.loss == "squared" else 2


def flipped_sign(network: Backprop, y: Array) -> None:
    output_delta(network, y)
    network.output.delta *= -1


def slope_of_activation(activation: Activation) -> Slope:
    def slope(units: Units) -> None:
        again = Units(units.a, np.empty_like(units.a), units.slope)
        activation.apply(again)
        activation.slope(again)

    return slope


def slope_formula_on_z(activation: Activation) -> Slope:
    def slope(units: Units) -> None:
        activation.slope(Units(units.z, units.z, units.slope))

    return slope if activation in map(HIDDEN.get, SLOPE_FROM_A) else activation.slope


def missing_hidden_slope(activation: Activation) -> Slope:
    return linear_slope


def sigmoid_slope_everywhere(activation: Activation) -> Slope:
    return sigmoid_slope


def _send_through(matrix: Array, layer: Layer, previous: Layer) -> None:
    np.matmul(matrix.mT, layer.delta, previous.returned_with_bias)


def updated_weights(network: Backprop, layer: Layer, previous: Layer) -> None:
    network.finish_gradient()
    rate = np.asarray(network.pieces.learning_rate, layer.theta.dtype)[..., None]
    _send_through(layer.theta - rate * layer.gradient, layer, previous)


def gradient_for_weights(network: Backprop, layer: Layer, previous: Layer) -> None:
    network.finish_gradient()
    _send_through(layer.gradient, layer, previous)


def untransposed_weights(network: Backprop, layer: Layer, previous: Layer) -> None:
    send_back(network, layer, previous)
    if layer.z.shape == previous.z.shape:
        previous.returned[...] = layer.theta[..., 1:] @ layer.delta


def dropped_wrong_column(network: Backprop, layer: Layer, previous: Layer) -> None:
    send_back(network, layer, previous)
    previous.returned[...] = previous.returned_with_bias[..., :-1, :]


def averaged_twice(network: Backprop, layer: Layer, previous: Layer) -> None:
    send_back(network, layer, previous)
    previous.returned_with_bias /= network.width


def last_example_only(layer: Layer) -> None:
    np.matmul(layer.delta[..., -1:], layer.source[..., -1:].mT, layer.accumulated)


def missing_average(network: Backprop) -> None:
    network.gradient[...] = network.accumulated


def _penalise(network: Backprop, l2_of: Array, l1_of: Array) -> None:
    """Adds λ/m times the first and λ₁/m times the second."""
    objective = network.objective
    network.gradient += (objective.l2 * l2_of + objective.l1 * l1_of) / objective.examples


def _weights(network: Backprop) -> Array:
    weights: Array = network.theta * network.architecture.is_weight
    return weights


def regularised_bias(network: Backprop) -> None:
    _penalise(network, network.theta, np.sign(network.theta))


def missing_penalty(network: Backprop) -> None:
    """Adds nothing."""


def penalty_not_averaged(network: Backprop) -> None:
    weights, m = _weights(network), network.objective.examples
    _penalise(network, m * weights, m * np.sign(weights))


def penalty_halved(network: Backprop) -> None:
    weights = _weights(network)
    _penalise(network, weights / 2, np.sign(weights))


def penalty_summed(network: Backprop) -> None:
    totals = _weights(network)
    signs = np.sign(totals)
    for matrix in network.architecture.matrices(totals):
        matrix[..., 1:] = matrix.sum((-2, -1), keepdims=True)
    _penalise(network, totals, signs)


def zero_bias_gradient(network: Backprop) -> None:
    for layer in network.layers:
        layer.gradient[..., 0] = 0


def bias_gradient_summed(network: Backprop) -> None:
    for layer in network.layers:
        layer.gradient[..., 0] = layer.gradient[..., 0].sum(-1, keepdims=True)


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
    """Its name is the mistake's id."""
    piece: str
    """The field of `Pieces` that it takes the place of."""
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


_HIDDEN_DELTA = "δ⁽ˡ⁾ = (Θ⁽ˡ⁾)ᵀδ⁽ˡ⁺¹⁾ ⊙ g′(z⁽ˡ⁾)"
_PENALTY = "∂J/∂Θ = Δ/m + (λ/m)·Θ, with no penalty on the biases"
_BIAS = "∂J/∂bᵢ = (1/m)·Σ δᵢ over the examples, for each unit i"

_ALL = (
    Mistake(
        extra_output_slope,
        "output_delta",
        LOG_LOSS,
        "Extra output slope",
        "The code multiplies a − y by g′(z), which log loss has already cancelled.",
        "δ⁽ᴸ⁾ = a − y",
    ),
    Mistake(
        missing_output_slope,
        "output_delta",
        SQUARED_LOSS,
        "Missing output slope",
        "The code leaves g′(z) out of the output delta, though a squared loss does not cancel it.",
        "δ⁽ᴸ⁾ = ∂loss/∂a ⊙ g′(z); for softmax, a ⊙ (e − Σ a·e) with e = ∂loss/∂a",
    ),
    Mistake(
        squared_error_factor,
        "output_delta",
        SQUARED_LOSS,
        "Wrong factor of 2",
        "The code uses the delta of ½(a − y)² for the loss (a − y)², or the reverse.",
        "∂loss/∂a = a − y for ½(a − y)², and 2(a − y) for (a − y)²",
    ),
    Mistake(
        flipped_sign,
        "output_delta",
        NOTHING,
        "Flipped sign",
        "The code starts from y − a, so the loss's gradient points the wrong way.",
        "δ⁽ᴸ⁾ starts from a − y, and the update is Θ − α·∂J/∂Θ",
    ),
    Mistake(
        slope_of_activation,
        "hidden_slope",
        HIDDEN_LAYER,
        "Slope taken at a",
        "The code evaluates g′(a) in the hidden layers, not g′(z).",
        _HIDDEN_DELTA,
    ),
    Mistake(
        slope_formula_on_z,
        "hidden_slope",
        SIGMOID_OR_TANH,
        "z in the formula for a",
        "The code puts z into the slope formula meant for a: z(1 − z), or 1 − z² for tanh.",
        "g′(z) = a(1 − a) for a sigmoid and 1 − a² for tanh, where a = g(z)",
    ),
    Mistake(
        missing_hidden_slope,
        "hidden_slope",
        HIDDEN_LAYER,
        "Missing hidden slope",
        "The code leaves g′(z) out of the hidden deltas.",
        _HIDDEN_DELTA,
    ),
    Mistake(
        sigmoid_slope_everywhere,
        "hidden_slope",
        NOT_SIGMOID,
        "Sigmoid slope everywhere",
        "The code uses a(1 − a) as the slope of a hidden layer that is not a sigmoid.",
        f"{_HIDDEN_DELTA}, where g is that layer's own activation",
    ),
    Mistake(
        updated_weights,
        "send_back",
        HIDDEN_LAYER,
        "Weights updated too early",
        "The code updates a layer's weights first, and sends the deltas back through the new ones.",
        f"{_HIDDEN_DELTA}, with the Θ that the forward pass used",
    ),
    Mistake(
        gradient_for_weights,
        "send_back",
        HIDDEN_LAYER,
        "Gradient in place of weights",
        "The code sends the deltas back through a layer's gradient, not its weights.",
        _HIDDEN_DELTA,
    ),
    Mistake(
        untransposed_weights,
        "send_back",
        SQUARE,
        "Missing transpose",
        "The code sends the deltas back through a square weight matrix without transposing it.",
        _HIDDEN_DELTA,
    ),
    Mistake(
        dropped_wrong_column,
        "send_back",
        HIDDEN_LAYER,
        "Wrong column dropped",
        "The code drops the last column of Θ when it sends the deltas back, not the bias column.",
        f"{_HIDDEN_DELTA}, leaving out only the biases",
    ),
    Mistake(
        missing_average,
        "average",
        MEAN,
        "Missing average",
        "The code does not divide Δ by the number of examples.",
        "∂J/∂Θ = Δ/m, before any penalty",
    ),
    Mistake(
        averaged_twice,
        "send_back",
        HIDDEN_AND_MEAN,
        "Averaged twice",
        "The code divides by the number of examples each time a delta goes back, and again in Δ.",
        f"{_HIDDEN_DELTA}; only Δ is divided by m",
    ),
    Mistake(
        last_example_only,
        "accumulate",
        NOTHING,
        "Last example only",
        "The code overwrites Δ for each example, so only the last one counts.",
        "Δ⁽ˡ⁾ = Δ⁽ˡ⁾ + δ⁽ˡ⁺¹⁾(a⁽ˡ⁾)ᵀ for each example",
    ),
    Mistake(
        regularised_bias,
        "add_penalty",
        BIASES,
        "Regularised bias",
        "The code applies the penalty to the biases too.",
        _PENALTY,
    ),
    Mistake(
        missing_penalty,
        "add_penalty",
        NOTHING,
        "Missing penalty",
        "The code leaves the penalty out of the gradient.",
        _PENALTY,
    ),
    Mistake(
        penalty_not_averaged,
        "add_penalty",
        MEAN,
        "Penalty not averaged",
        "The code adds λΘ without dividing it by the number of examples.",
        _PENALTY,
    ),
    Mistake(
        penalty_halved,
        "add_penalty",
        NOTHING,
        "Penalty halved",
        "The code adds (λ/2m)·Θ, keeping the ½ that differentiating Θ² cancels.",
        _PENALTY,
    ),
    Mistake(
        penalty_summed,
        "add_penalty",
        NOTHING,
        "Penalty summed",
        "The code adds λ/m times the sum of a layer's weights to every one of them.",
        _PENALTY,
    ),
    Mistake(
        zero_bias_gradient,
        "bias_gradient",
        BIASES,
        "No bias gradient",
        "The code never computes the biases' gradient, which stays at 0.",
        _BIAS,
    ),
    Mistake(
        bias_gradient_summed,
        "bias_gradient",
        BIASES,
        "Bias gradient summed",
        "The code sums a layer's bias gradient over its units, and gives each the total.",
        _BIAS,
    ),
)
MISTAKES = {mistake.replacement.__name__: mistake for mistake in _ALL}


def pieces_for(ids: Iterable[str], learning_rate: float | Array) -> Pieces:
    """The backward pass with those mistakes in it. For a stack, the rate may be a column."""
    wrong: dict[str, Any] = {MISTAKES[name].piece: MISTAKES[name].replacement for name in ids}
    return replace(CORRECT, learning_rate=learning_rate, **wrong) if wrong else CORRECT
