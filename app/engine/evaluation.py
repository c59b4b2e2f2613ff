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
        self._chunks = []
        for start in range(0, x.shape[-2], width):
            columns = slice(start, start + width)
            chunk = x.mT[..., columns]
            count = chunk.shape[-1]
            if count not in networks:
                networks[count] = Network(architecture, objective, theta, count)
            self._chunks.append((networks[count], chunk, columns))

    def __iter__(self) -> Iterator[tuple[Network, slice]]:
        """The network after each chunk's forward pass, and which examples the chunk holds."""
        for network, chunk, columns in self._chunks:
            network.forward(chunk)
            yield network, columns


class Evaluator:
    """`evaluate` fills `losses` (examples) and `outputs` (outputs, examples)."""

    def __init__(
        self, architecture: Architecture, objective: Objective, theta: Array, x: Array, y: Array
    ) -> None:
        self._chunks = Chunks(architecture, objective, theta, x)
        self._y = np.ascontiguousarray(y.mT)
        self.outputs = np.empty((*theta.shape[:-1], *self._y.shape[-2:]), theta.dtype)
        self.losses = np.empty((*theta.shape[:-1], self._y.shape[-1]))

    def evaluate(self) -> None:
        for network, columns in self._chunks:
            terms = network.loss.terms(network.output, self._y[..., columns])
            self.losses[..., columns] = np.add.reduce(terms, -2)
            self.outputs[..., columns] = network.output.a
