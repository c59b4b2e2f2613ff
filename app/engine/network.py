"""The forward pass and the cost."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from app.engine.activations import ACTIVATIONS
from app.engine.layer import Architecture, Array, Layer, Units, buffer
from app.engine.losses import loss_for

Reduction = Literal["mean", "sum"]


@dataclass(frozen=True)
class Objective:
    """What is minimised: J = mean loss + (λ/2m)·ΣΘ² + (λ₁/m)·Σ|Θ|, biases left out.

    `examples` is m, the size of the training set. For a stack of networks, `l2` and `l1`
    may be columns with a value for each.
    """

    loss: str
    examples: int
    l2: float | Array = 0.0
    l1: float | Array = 0.0
    reduction: Reduction = "mean"

    def scale(self, batch_size: int) -> int:
        """What a batch's mean cost and gradient are multiplied by."""
        return batch_size if self.reduction == "sum" else 1

    def penalty(self, architecture: Architecture, theta: Array) -> Array:
        weights = theta[..., architecture.is_weight]
        # λ goes in first: with λ = 0 the penalty is 0 even where Θ² would overflow.
        terms = self.l2 / 2 * weights * weights + self.l1 * np.abs(weights)
        total: Array = np.add.reduce(terms, -1) / self.examples
        return total


def with_ones(x: Array) -> Array:
    """Rows of inputs with a 1 in front of each, for the bias. Transposed, they feed `forward`."""
    return np.concatenate([np.ones_like(x[..., :1]), x], axis=-1)


class Network:
    """Buffers to take `width` examples through the weights `theta`, which it only reads."""

    def __init__(
        self, architecture: Architecture, objective: Objective, theta: Array, width: int
    ) -> None:
        self.architecture, self.objective = architecture, objective
        self.theta, self.width = theta, width
        *starts, rows = accumulate((1 + units for units in architecture.sizes[1:]), initial=0)
        self.units = Units(*(buffer(theta, rows, width) for _ in range(3)))
        """Every layer's, one under another."""
        matrices = zip(architecture.matrices(theta), starts, strict=True)
        self.layers = [Layer(matrix, self.units, start) for matrix, start in matrices]
        self.output = self.layers[-1]
        for previous, layer in pairwise(self.layers):
            layer.source, layer.source_t = previous.a_with_ones, previous.a_with_ones.mT
        self.activations = [ACTIVATIONS[name] for name in architecture.activations]
        self.loss = loss_for(objective.loss, architecture.activations[-1])
        self._forward = [
            (layer, layer.product, g.apply)
            for layer, g in zip(self.layers, self.activations, strict=True)
        ]

    def forward(self, x: Array) -> None:
        """z = Θa and a = g(z), layer by layer. `x` is (inputs + 1, width), with ones in row 0."""
        first = self.layers[0]
        first.source, first.source_t = x, x.mT
        for layer, product, activate in self._forward:
            product(layer.theta, layer.source, layer.z)
            activate(layer)

    def total_loss(self, y: Array) -> Array:
        """The losses of the last forward pass, summed. `y` is (outputs, width)."""
        total: Array = np.add.reduce(self.loss.terms(self.output, y), (-2, -1))
        return total

    def cost(self, y: Array) -> Array:
        """J over the examples of the last forward pass."""
        penalty = self.objective.penalty(self.architecture, self.theta)
        return (self.total_loss(y) / self.width + penalty) * self.objective.scale(self.width)
