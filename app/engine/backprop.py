"""The backward pass, built from named pieces so that any one of them can be replaced."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np
from numpy import divide, multiply

from app.engine.activations import Activation
from app.engine.layer import Architecture, Array, Layer, Units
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


def hidden_slope(activation: Activation) -> Callable[[Units], None]:
    """Chooses the function that writes g′(z) for hidden units."""
    return activation.slope


def average(network: "Backprop") -> None:
    """Δ/b"""
    operation, number = network.averaging
    operation(network.accumulated, number, network.gradient)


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


def sum_over_batch(network: "Backprop") -> None:
    network.gradient *= network.width


@dataclass(frozen=True)
class Pieces:
    """The steps of the backward pass. The defaults are the correct ones."""

    output_delta: Callable[["Backprop", Array], None] = output_delta
    accumulate: Callable[[Layer], None] = accumulate
    send_back: Callable[["Backprop", Layer, Layer], None] = send_back
    hidden_slope: Callable[[Activation], Callable[[Units], None]] = hidden_slope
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
        self.accumulated, self.gradient = np.zeros_like(theta), np.zeros_like(theta)
        views = map(architecture.matrices, (self.accumulated, self.gradient))
        for layer, accumulated, gradient in zip(self.layers, *views, strict=True):
            layer.accumulated, layer.gradient = accumulated, gradient

        # For a power of two, multiplying gives the same bits in a fifth of the time.
        operation, number = (multiply, 1 / width) if width.bit_count() == 1 else (divide, width)
        self.averaging = operation, np.array(number, theta.dtype)
        self.l2, self.l1 = map(self._for_each_weight, (objective.l2, objective.l1))
        trained = architecture.biases == "trained"
        self.held = None if trained else np.flatnonzero(~architecture.is_weight)
        self._backward = list(pairwise(reversed(self.layers)))
        self.use(pieces)

    def use(self, pieces: Pieces) -> None:
        """Chooses the pieces, and leaves out any that would have nothing to do."""
        self.pieces = pieces
        self._slopes = [(pieces.hidden_slope(g), units) for g, units in self._hidden_groups()]
        self._finishing = [pieces.average]
        if self.l2 is not None or self.l1 is not None:
            self._finishing.append(pieces.add_penalty)
        if self.held is not None or pieces.bias_gradient is not hold_biases:
            self._finishing.append(pieces.bias_gradient)
        if self.objective.reduction == "sum":
            self._finishing.append(sum_over_batch)

    def backward(self, y: Array) -> None:
        """From the last forward pass and its targets `y` (outputs, width) to the gradient."""
        pieces = self.pieces
        accumulate, send_back = pieces.accumulate, pieces.send_back
        for slope, units in self._slopes:
            slope(units)
        pieces.output_delta(self, y)
        for layer, previous in self._backward:
            accumulate(layer)
            send_back(self, layer, previous)
            multiply(previous.returned, previous.slope, previous.delta)
        accumulate(self.layers[0])
        self.finish_gradient()

    def finish_gradient(self) -> None:
        """Turns Δ into the gradient, for all layers in one go."""
        for piece in self._finishing:
            piece(self)

    def without_accumulated(self) -> "Backprop":
        """The same network, with the gradient written over Δ: a large one then stays in cache."""
        lean = copy(self)
        # Some mistakes read Δ and the gradient in the middle of the pass.
        if self.pieces is CORRECT:
            lean.gradient = self.accumulated
        return lean

    def _hidden_groups(self) -> Iterator[tuple[Activation, Units]]:
        """Neighbouring layers with the same activation, whose slopes take one set of calls."""
        hidden = zip(self.activations, self.layers[:-1], strict=False)
        for activation, group in groupby(hidden, itemgetter(0)):
            alike = [layer for _, layer in group]
            yield activation, Units(*self.units.rows(alike[0].start + 1, alike[-1].stop))

    def _for_each_weight(self, strength: float | Array) -> Array | None:
        """λ/m for each weight and 0 for each bias, or None when there is no such penalty."""
        if not np.any(strength):
            return None
        factors = strength / self.objective.examples * self.architecture.is_weight
        return factors.astype(self.theta.dtype)
