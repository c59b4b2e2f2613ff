"""The cost that training minimises."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.losses import Loss, loss_for

Reduction = Literal["mean", "sum"]


@dataclass(frozen=True)
class Objective:
    """J = mean loss + (λ/2m)·ΣΘ² + (λ₁/m)·Σ|Θ|, with the biases left out of the sums.

    `examples` is m, the size of the training set. For a stack of networks, `l2` and `l1`
    may be columns with a value for each.
    """

    loss: str
    examples: int
    l2: float | Array = 0.0
    l1: float | Array = 0.0
    reduction: Reduction = "mean"

    def loss_of(self, architecture: Architecture) -> Loss:
        return loss_for(self.loss, architecture.activations[-1])

    def cost(self, architecture: Architecture, theta: Array, loss_terms: Array) -> Array:
        """J over a batch. `loss_terms` is (outputs, examples)."""
        width = loss_terms.shape[-1]
        mean: Array = loss_terms.sum((-2, -1)) / width
        penalty = self.penalty(architecture, theta) if self.has_penalty else 0
        return (mean + penalty) * self.scale(width)

    def scale(self, batch_size: int) -> int:
        """What a batch's mean cost and gradient are multiplied by."""
        return batch_size if self.reduction == "sum" else 1

    @cached_property
    def has_penalty(self) -> bool:
        return bool(np.count_nonzero(self.l2) or np.count_nonzero(self.l1))

    def penalty(self, architecture: Architecture, theta: Array) -> Array:
        weights = theta[..., architecture.is_weight]
        # λ goes in first: with λ = 0 the penalty is 0 even where Θ² would overflow.
        terms = self.l2 / 2 * weights * weights + self.l1 * np.abs(weights)
        total: Array = terms.sum(-1) / self.examples
        return total

    def strengths(self, architecture: Architecture, dtype: DTypeLike) -> list[Array]:
        """λ/m and λ₁/m for each parameter, which are 0 for a bias."""
        shares = self.l2 / self.examples, self.l1 / self.examples
        return [(share * architecture.is_weight).astype(dtype) for share in shares]
