"""The loss and the outputs over a whole set of examples, in bounded memory."""

from collections.abc import Iterator, Sequence

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.backprop import Layer, forward
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.replay import Repeated

VALUES_AT_ONCE = 2**17


def _chunks(architecture: Architecture, theta: Array, examples: int) -> list[slice]:
    networks = theta.size // architecture.parameters
    width = max(32, VALUES_AT_ONCE // (networks * sum(architecture.sizes[1:])))
    return [slice(start, start + width) for start in range(0, examples, width)]


class Chunks:
    """Takes `x` (examples, inputs + 1) forward through `theta`, as that stands at each use."""

    def __init__(self, architecture: Architecture, theta: Array, x: Array) -> None:
        self._parts = [(x.mT[..., at], at) for at in _chunks(architecture, theta, x.shape[-2])]
        self._forward = Repeated(lambda fixed, x: forward(architecture, fixed[0], x), [theta])

    def __iter__(self) -> Iterator[tuple[list[Layer], slice]]:
        """Each chunk's layers, which the next overwrites, and which examples it holds."""
        return ((self._forward(x), at) for x, at in self._parts)

    def outputs(self) -> Array:
        return np.hstack([layers[-1].a.copy() for layers, _ in self])


class Evaluator:
    """`evaluate` fills `losses` (examples) and `outputs` (outputs, examples) from Θ as it is."""

    def __init__(
        self, architecture: Architecture, objective: Objective, theta: Array, x: Array, y: Array
    ) -> None:
        self._architecture, self._loss = architecture, objective.loss_of(architecture)
        targets = np.ascontiguousarray(y.mT)
        self.outputs = np.empty((*theta.shape[:-1], *targets.shape[-2:]), theta.dtype)
        self.losses = np.empty((*theta.shape[:-1], targets.shape[-1]))
        self._parts = [
            (x.mT[..., at], targets[..., at], self.losses[..., at], self.outputs[..., at])
            for at in _chunks(architecture, theta, x.shape[-2])
        ]
        self._scored = Repeated(self._score, [theta])

    def evaluate(self) -> None:
        for x, y, losses, outputs in self._parts:
            losses[...], outputs[...] = self._scored(x, y)

    def _score(self, state: Sequence[Array], x: Array, y: Array) -> tuple[Array, Array]:
        output = forward(self._architecture, state[0], x)[-1]
        terms = self._loss.terms(output.z, output.a, y)
        return terms[..., 0, :] if terms.shape[-2] == 1 else terms.sum(-2), output.a
