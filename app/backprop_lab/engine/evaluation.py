"""The loss and the outputs over a whole set of examples, in bounded memory."""

from collections.abc import Iterator, Sequence

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.backprop import Layer, forward
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.replay import Function, record

VALUES_AT_ONCE = 2**17


def _chunks(architecture: Architecture, theta: Array, examples: int) -> list[slice]:
    networks = theta.size // architecture.parameters
    width = max(32, VALUES_AT_ONCE // (networks * sum(architecture.sizes[1:])))
    return [slice(start, start + width) for start in range(0, examples, width)]


def forward_in_chunks(
    architecture: Architecture, theta: Array, x: Array
) -> Iterator[tuple[list[Layer], slice]]:
    """`x` is (examples, inputs + 1). Gives each chunk's layers, and which examples it holds."""
    for chunk in _chunks(architecture, theta, x.shape[-2]):
        yield forward(architecture, theta, x.mT[..., chunk]), chunk


def outputs_of(architecture: Architecture, theta: Array, x: Array) -> Array:
    """(outputs, examples)"""
    return np.hstack([layers[-1].a for layers, _ in forward_in_chunks(architecture, theta, x)])


class Evaluator:
    """`evaluate` fills `losses` (examples) and `outputs` (outputs, examples) from Θ as it is."""

    def __init__(
        self, architecture: Architecture, objective: Objective, theta: Array, x: Array, y: Array
    ) -> None:
        self._architecture, self._theta = architecture, theta
        self._loss = objective.loss_of(architecture)
        targets = np.ascontiguousarray(y.mT)
        self.outputs = np.empty((*theta.shape[:-1], *targets.shape[-2:]), theta.dtype)
        self.losses = np.empty((*theta.shape[:-1], targets.shape[-1]))
        self._parts = [
            (x.mT[..., at], targets[..., at], self.losses[..., at], self.outputs[..., at])
            for at in _chunks(architecture, theta, x.shape[-2])
        ]
        self._replays: dict[int, Function] = {}
        self._is_first = True

    def evaluate(self) -> None:
        for x, y, losses, outputs in self._parts:
            # Many runs are scored only once, and recording would cost them more than it saves.
            if self._is_first:
                losses[...], outputs[...] = self._score([self._theta], x, y)
                continue
            if (width := x.shape[-1]) not in self._replays:
                self._replays[width] = record(self._score, [self._theta], x, y)
            losses[...], outputs[...] = self._replays[width](x, y)
        self._is_first = False

    def _score(self, state: Sequence[Array], x: Array, y: Array) -> tuple[Array, Array]:
        output = forward(self._architecture, state[0], x)[-1]
        terms = self._loss.terms(output.z, output.a, y)
        return terms[..., 0, :] if terms.shape[-2] == 1 else terms.sum(-2), output.a
