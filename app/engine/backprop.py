"""The backward pass, built from named pieces so that any one of them can be replaced."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy import divide, multiply

from app.engine.activations import Activation
from app.engine.layer import Architecture, Array, Layer
from app.engine.network import Network, Objective


def output_delta(network: "Backprop", y: Array) -> None:
    """δ⁽ᴸ⁾ = ∂loss/∂z⁽ᴸ⁾, which the loss knows."""
    network.loss.delta(network.output, y)


def accumulate(layer: Layer) -> None:
    """Δ = Σ δaᵀ over the batch. With an example in each column, that is one matrix product."""
    layer.product(layer.delta, layer.source_t, layer.accumulated)


def send_back(network: "Backprop", layer: Layer, previous: Layer) -> None:
    """Θᵀδ: how much the loss changes with each activation of the previous layer."""
    layer.product(layer.theta_t, layer.delta, previous.returned_with_bias)


def hidden_slope(activation: Activation) -> Callable[[Layer], None]:
    """Chooses the function that writes g′(z) for a hidden layer."""
    return activation.slope


def average(network: "Backprop") -> None:
    """Δ/b"""
    divide(network.accumulated, network.batch_size, network.gradient)


def add_penalty(network: "Backprop") -> None:
    """(λ/m)·Θ + (λ₁/m)·sign Θ, outside the bias columns."""
    if network.l2 is not None:
        network.gradient += network.l2 * network.theta
    if network.l1 is not None:
        network.gradient += network.l1 * np.sign(network.theta)


def hold_biases(network: "Backprop") -> None:
    """Biases that are frozen or absent have a gradient of 0."""
    if network.held is not None:
        network.gradient[..., network.held] = 0


@dataclass(frozen=True)
class Pieces:
    """The steps of the backward pass. The defaults are the correct ones."""

    output_delta: Callable[["Backprop", Array], None] = output_delta
    accumulate: Callable[[Layer], None] = accumulate
    send_back: Callable[["Backprop", Layer, Layer], None] = send_back
    hidden_slope: Callable[[Activation], Callable[[Layer], None]] = hidden_slope
    average: Callable[["Backprop"], None] = average
    add_penalty: Callable[["Backprop"], None] = add_penalty
    bias_gradient: Callable[["Backprop"], None] = hold_biases
    learning_rate: float | Array = 0.0
    """No correct piece needs it, but one that updates the weights too early does."""


CORRECT = Pieces()


class Backprop(Network):
    """A network that can also go backward. It fills `gradient` and leaves Θ and every z alone."""

    def __init__(
        self,
        architecture: Architecture,
        objective: Objective,
        theta: Array,
        width: int,
        pieces: Pieces = CORRECT,
    ) -> None:
        super().__init__(architecture, objective, theta, width)
        self.pieces = pieces
        self.accumulated, self.gradient = np.zeros_like(theta), np.zeros_like(theta)
        views = map(architecture.matrices, (self.accumulated, self.gradient))
        for layer, accumulated, gradient in zip(self.layers, *views, strict=True):
            layer.accumulated, layer.gradient = accumulated, gradient

        self.batch_size = np.array(width, theta.dtype)
        self.l2, self.l1 = map(self._for_each_weight, (objective.l2, objective.l1))
        trained = architecture.biases == "trained"
        self.held = None if trained else np.flatnonzero(~architecture.is_weight)
        self._summed = objective.reduction == "sum"
        slopes = [pieces.hidden_slope(activation) for activation in self.activations[:-1]]
        self._backward = list(zip(self.layers[1:], self.layers[:-1], slopes, strict=True))[::-1]

    def _for_each_weight(self, strength: float | Array) -> Array | None:
        """λ/m for each weight and 0 for each bias, or None when there is no such penalty."""
        if not np.any(strength):
            return None
        factors = strength / self.objective.examples * self.architecture.is_weight
        return factors.astype(self.theta.dtype)

    def backward(self, y: Array) -> None:
        """From the last forward pass and its targets `y` (outputs, width) to the gradient."""
        pieces = self.pieces
        pieces.output_delta(self, y)
        for layer, previous, slope in self._backward:
            pieces.accumulate(layer)
            pieces.send_back(self, layer, previous)
            slope(previous)
            multiply(previous.returned, previous.slope, previous.delta)
        pieces.accumulate(self.layers[0])
        self.finish_gradient()

    def finish_gradient(self) -> None:
        """Turns Δ into the gradient, for all layers in one go."""
        self.pieces.average(self)
        self.pieces.add_penalty(self)
        self.pieces.bias_gradient(self)
        if self._summed:
            self.gradient *= self.batch_size
