"""One step of training: forward, backward, update."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array, all_finite
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.backprop import Backprop
from backprop_lab.engine.objective import Objective
from backprop_lab.engine.optimisers import Optimiser
from backprop_lab.engine.replay import Function, Repeated, record

Batch = tuple[Array, Array]
"""Inputs under a row of ones, and targets, with an example in each column."""


@dataclass(frozen=True)
class Trace:
    """Everything that one step computes."""

    network: Backprop
    cost: Array
    next_state: Array

    def is_finite(self) -> bool:
        network = self.network
        values = [each for layer in network.layers for each in (layer.z, layer.delta)]
        values += [self.cost, network.accumulated, network.gradient, self.next_state]
        return all_finite(values)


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
        backprop: type[Backprop] = Backprop,
    ) -> None:
        self.architecture, self.objective, self.backprop = architecture, objective, backprop
        self.state, self.theta = state, state[0]
        self._optimiser, self._rate = optimiser, np.array(learning_rate, state.dtype)
        self._latest_z: list[Array] = []
        self._replays: dict[int, Function] = {}
        self._trace, self._alone = (Repeated(f, list(state)) for f in (self._traced, self._passed))

    def backpropagate(self, x: Array, y: Array) -> Backprop:
        return self.backprop(self.architecture, self.objective, self.theta, x, y)

    def backpropagate_one(self, x: Array, y: Array) -> Backprop:
        """For an example that is followed from frame to frame. The next call overwrites it."""
        return self._alone(x[:, None], y[:, None])[0]

    def trace(self, x: Array, y: Array, step: int) -> Trace:
        """The step that follows that many updates. The next trace of this width overwrites it."""
        cost, *updated, network = self._trace(x, y, step + 1)[: 2 + len(self.state)]
        return Trace(network, cost, np.array(updated, self.state.dtype))

    def train(self, batches: Iterable[Batch], step: int) -> int:
        """Makes an update from each batch, after `step` earlier ones. Returns the new count."""
        replays = self._replays
        for x, y in batches:
            step += 1
            if (width := x.shape[-1]) not in replays:
                replays[width] = record(self._update, list(self.state), x, y, step)
            self._latest_z = replays[width](x, y, step)
        return step

    def overflowed(self) -> bool:
        """Whether the last update did. A sigmoid can hide an infinite z from the weights."""
        return not all_finite([self.state, *self._latest_z])

    def _step(
        self, state: Sequence[Array], x: Array, y: Array, t: int
    ) -> tuple[Backprop, Sequence[Array]]:
        theta, *memory = state
        network = self.backprop(self.architecture, self.objective, theta, x, y)
        return network, self._optimiser.update(theta, network.gradient, self._rate, t, *memory)

    def _passed(self, state: Sequence[Array], x: Array, y: Array) -> list[Any]:
        network = self.backprop(self.architecture, self.objective, state[0], x, y)
        return [network, *network.layers]

    def _traced(self, state: Sequence[Array], x: Array, y: Array, t: int) -> list[Any]:
        network, updated = self._step(state, x, y, t)
        return [network.cost, *updated, network, *network.layers]

    def _update(self, state: Sequence[Array], x: Array, y: Array, t: int) -> list[Array]:
        network, updated = self._step(state, x, y, t)
        # An optimiser may remember the old weights, which are about to be written over.
        updated = [new.copy() if id(new) in map(id, state) else new for new in updated]
        for old, new in zip(state, updated, strict=True):
            old[...] = new
        return [layer.z for layer in network.layers]
