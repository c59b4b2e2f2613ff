"""The forward pass and the backward pass."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.activations import ACTIVATIONS, Activation
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.matrices import dot, under_ones
from backprop_lab.engine.objective import Objective


def forward(architecture: Architecture, theta: Array, x: Array) -> list["Layer"]:
    """z = Θa and a = g(z), layer by layer. `x` is the inputs under a row of ones."""
    layers: list[Layer] = []
    for matrix, name in zip(architecture.matrices(theta), architecture.activations, strict=True):
        g = ACTIVATIONS[name]
        source = under_ones(layers[-1].a) if layers else x
        z = dot(matrix, source)
        layers.append(Layer(matrix, g, source, z, a=g.apply(z)))
    return layers


class Backprop:
    """One batch, forward and then backward. Each piece is a method, which a mistake can replace."""

    def __init__(
        self, architecture: Architecture, objective: Objective, theta: Array, x: Array, y: Array
    ) -> None:
        self.architecture, self.objective, self.theta, self.y = architecture, objective, theta, y
        self.loss, self.width = objective.loss_of(architecture), x.shape[-1]
        self.layers = forward(architecture, theta, x)

        self.output.delta = self.output_delta(self.output)
        for after, layer in pairwise(reversed(self.layers)):
            # The hidden delta: δ = (Θᵀδ of the layer after, without its bias row) ⊙ g′(z).
            layer.returned, layer.slope = self.send_back(after), self.hidden_slope(layer)
            layer.delta = layer.returned[..., 1:, :] * layer.slope

        self.accumulated = architecture.join(theta, map(self.accumulate, self.layers))
        self.gradient = self.gradient_from(self.accumulated)
        parts = map(architecture.matrices, (self.accumulated, self.gradient))
        for layer, accumulated, gradient in zip(self.layers, *parts, strict=True):
            layer.accumulated, layer.gradient = accumulated, gradient

    def output_delta(self, output: "Layer") -> Array:
        """∂loss/∂z, which for log loss is a − y."""
        return self.loss.delta(output.z, output.a, self.y)

    def send_back(self, after: "Layer") -> Array:
        """Θᵀδ: how much the loss changes with each activation that feeds the layer after."""
        return dot(after.theta.mT, after.delta)

    def hidden_slope(self, layer: "Layer") -> Array:
        """g′(z)"""
        return layer.g.slope(layer.z, layer.a)

    def accumulate(self, layer: "Layer") -> Array:
        """Δ = Σ δaᵀ over the batch. With an example in each column, that is one matrix product."""
        return dot(layer.delta, layer.source.mT)

    def gradient_from(self, accumulated: Array) -> Array:
        """∂J/∂Θ, for all the layers at once."""
        gradient = self.average(accumulated)
        if self.objective.has_penalty:
            gradient = self.add_penalty(gradient)
        gradient = self.bias_gradient(gradient)
        return gradient * self.width if self.objective.reduction == "sum" else gradient

    def average(self, accumulated: Array) -> Array:
        return accumulated / self.width

    def add_penalty(self, gradient: Array) -> Array:
        """(λ/m)·Θ + (λ₁/m)·sign Θ, outside the bias columns."""
        l2, l1 = self.objective.strengths(self.architecture, self.theta.dtype)
        if l2.any():
            gradient = gradient + l2 * self.theta
        if l1.any():
            gradient = gradient + l1 * np.sign(self.theta)
        return gradient

    def bias_gradient(self, gradient: Array) -> Array:
        """Biases that are frozen or absent have a gradient of 0."""
        if self.architecture.biases == "trained":
            return gradient
        return np.where(self.architecture.is_weight, gradient, 0)

    @property
    def output(self) -> "Layer":
        return self.layers[-1]

    @property
    def loss_terms(self) -> Array:
        """Each output unit's share of each example's loss."""
        return self.loss.terms(self.output.z, self.output.a, self.y)

    @property
    def cost(self) -> Array:
        return self.objective.cost(self.architecture, self.theta, self.loss_terms)


@dataclass
class Layer:
    """A layer after the input. z, a, the slope and δ are (units, examples)."""

    theta: Array
    """The Θ that feeds it: (units, sources + 1)."""
    g: Activation
    source: Array
    """The activations of the layer before, under their row of ones."""
    z: Array
    a: Array
    # The backward pass fills in the rest. Only a hidden layer has the first two.
    returned: Array = field(init=False)
    """Θᵀδ of the layer after. Row 0 belongs to the bias unit."""
    slope: Array = field(init=False)
    delta: Array = field(init=False)
    accumulated: Array = field(init=False)
    """Δ, shaped like Θ."""
    gradient: Array = field(init=False)
    """∂J/∂Θ, shaped like Θ."""
