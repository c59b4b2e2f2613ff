"""The loss and the outputs over a whole set of examples, in bounded memory."""

from collections.abc import Iterator

import numpy as np

from app.engine.layer import Architecture, Array
from app.engine.network import Network, Objective

VALUES_AT_ONCE = 2**17


class Chunks:
    """Takes `x` (examples, inputs + 1) forward through `theta` as it stands at each use."""

    def __init__(
        self, architecture: Architecture, objective: Objective, theta: Array, x: Array
    ) -> None:
        networks_in_stack = theta.size // architecture.parameters
        width = max(32, VALUES_AT_ONCE // (networks_in_stack * sum(architecture.sizes[1:])))
        networks: dict[int, Network] = {}
        self.parts = []
        for start in range(0, x.shape[-2], width):
            columns = slice(start, start + width)
            chunk = x.mT[..., columns]
            count = chunk.shape[-1]
            if count not in networks:
                networks[count] = Network(architecture, objective, theta, count)
            self.parts.append((networks[count], chunk, columns))

    def __iter__(self) -> Iterator[tuple[Network, slice]]:
        """The network after each chunk's forward pass, and which examples the chunk holds."""
        for network, chunk, columns in self.parts:
            network.forward(chunk)
            yield network, columns


class Evaluator:
    """`evaluate` fills `losses` (examples) and `outputs` (outputs, examples)."""

    def __init__(
        self, architecture: Architecture, objective: Objective, theta: Array, x: Array, y: Array
    ) -> None:
        targets = np.ascontiguousarray(y.mT)
        self.outputs = np.empty((*theta.shape[:-1], *targets.shape[-2:]), theta.dtype)
        self.losses = np.empty((*theta.shape[:-1], targets.shape[-1]))
        self._parts = [
            (network, inputs, targets[..., at], self.losses[..., at], self.outputs[..., at])
            for network, inputs, at in Chunks(architecture, objective, theta, x).parts
        ]

    def evaluate(self) -> None:
        for network, x, y, losses, outputs in self._parts:
            network.forward(x)
            terms = network.loss.terms(network.output, y)
            losses[...] = terms[..., 0, :] if terms.shape[-2] == 1 else np.add.reduce(terms, -2)
            outputs[...] = network.output.a
