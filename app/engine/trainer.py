"""One step of training: forward, backward, update."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.engine.backprop import CORRECT, Backprop, Pieces
from app.engine.layer import Architecture, Array, all_finite
from app.engine.network import Objective
from app.engine.optimisers import Optimiser

Batch = tuple[Array, Array]
"""Inputs under a row of ones, and targets, with an example in each column."""


@dataclass(frozen=True)
class Trace:
    """Everything that one step computes. The next use of the trainer overwrites `network`."""

    network: Backprop
    y: Array
    cost: Array
    next_state: Array

    def is_finite(self) -> bool:
        network = self.network
        values = [network.units.z, network.units.a, *(layer.delta for layer in network.layers)]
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
        pieces: Pieces = CORRECT,
    ) -> None:
        self.architecture, self.objective, self.pieces = architecture, objective, pieces
        self.state = state
        self.theta, *self._memory = state
        self._update = optimiser.update
        self._rate = np.array(learning_rate, state.dtype)
        self._scratch = np.empty_like(self.theta)
        self._networks: dict[int, tuple[Backprop, Backprop]] = {}
        self._latest: Backprop | None = None

    @cached_property
    def spare(self) -> Backprop:
        """Buffers for one example from outside the batch."""
        return Backprop(self.architecture, self.objective, self.theta, 1, self.pieces)

    def _networks_for(self, width: int) -> tuple[Backprop, Backprop]:
        """One to train with, and one that keeps every value. They share their buffers."""
        if width not in self._networks:
            network = Backprop(self.architecture, self.objective, self.theta, width, self.pieces)
            self._networks[width] = network.without_accumulated(), network
        return self._networks[width]

    def train(self, batches: Iterable[Batch], step: int) -> int:
        """Makes an update from each batch, after `step` earlier ones. Returns the new count."""
        theta, memory, rate, scratch = self.theta, self._memory, self._rate, self._scratch
        network, update = self._latest, self._update
        for x, y in batches:
            if not network or x.shape[-1] != network.width:
                network = self._latest = self._networks_for(x.shape[-1])[0]
            network.forward(x)
            network.backward(y)
            update(theta, memory, network.gradient, rate, step, scratch)
            step += 1
        return step

    def overflowed(self) -> bool:
        """Whether the last update did. A sigmoid can hide an infinite z from the weights."""
        return not all_finite([self.state, *([self._latest.units.z] if self._latest else [])])

    def trace(self, x: Array, y: Array, step: int) -> Trace:
        """The same step with its update made on a copy, so that nothing changes."""
        network = self._networks_for(x.shape[-1])[1]
        network.forward(x)
        network.backward(y)
        next_state = self.state.copy()
        theta, *memory = next_state
        self._update(theta, memory, network.gradient.copy(), self._rate, step, self._scratch)
        return Trace(network, y, network.cost(y), next_state)
