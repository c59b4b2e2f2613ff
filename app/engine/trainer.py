"""One step of training: forward, backward, update."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.engine.backprop import CORRECT, Backprop, Pieces
from app.engine.layer import Architecture, Array
from app.engine.network import Objective
from app.engine.optimisers import Optimiser


@dataclass(frozen=True)
class Trace:
    """Everything that one step computes. The next use of the trainer overwrites `network`."""

    network: Backprop
    y: Array
    cost: Array
    next_state: Array

    def is_finite(self) -> bool:
        values = [v for layer in self.network.layers for v in (layer.z, layer.a, layer.delta)]
        values += [self.cost, self.network.accumulated, self.network.gradient, self.next_state]
        return all(np.isfinite(value).all() for value in values)


def initial_state(theta: Array, optimiser: Optimiser) -> Array:
    """All that training changes, in one array: Θ in row 0, then the optimiser's memory."""
    state = np.zeros((1 + len(optimiser.memory), *theta.shape), theta.dtype)
    state[0] = theta
    return state


class Trainer:
    """Trains `state` in place. For a stack, `learning_rate` may be a column."""

    def __init__(
        self,
        architecture: Architecture,
        objective: Objective,
        optimiser: Optimiser,
        learning_rate: float | Array,
        state: Array,
        pieces: Pieces = CORRECT,
    ) -> None:
        self.architecture, self.objective, self.pieces = architecture, objective, pieces
        self.state = state
        self.theta, *self._memory = state
        self._update = optimiser.update
        self._rate = np.array(learning_rate, state.dtype)
        self._scratch = np.empty_like(self.theta)
        self._networks: dict[int, Backprop] = {}

    @cached_property
    def spare(self) -> Backprop:
        """Buffers for one example from outside the batch."""
        return Backprop(self.architecture, self.objective, self.theta, 1, self.pieces)

    def _backpropagate(self, x: Array, y: Array) -> Backprop:
        width = x.shape[-1]
        network = self._networks.get(width)
        if network is None:
            network = Backprop(self.architecture, self.objective, self.theta, width, self.pieces)
            self._networks[width] = network
        network.forward(x)
        network.backward(y)
        return network

    def train(self, x: Array, y: Array, step: int) -> None:
        """Makes update number `step` + 1 from one batch, which has an example in each column."""
        gradient = self._backpropagate(x, y).gradient
        self._update(self.theta, self._memory, gradient, self._rate, step, self._scratch)

    def trace(self, x: Array, y: Array, step: int) -> Trace:
        """The same step with its update made on a copy, so that nothing changes."""
        network = self._backpropagate(x, y)
        next_state = self.state.copy()
        theta, *memory = next_state
        self._update(theta, memory, network.gradient, self._rate, step, self._scratch)
        return Trace(network, y, network.cost(y), next_state)
