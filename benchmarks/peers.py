"""The same training in scikit-learn, in PyTorch, and as bare products and activations."""

import warnings
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from backprop_lab.base.arrays import Array
from backprop_lab.engine.backprop import Backprop
from backprop_lab.engine.replay import record
from backprop_lab.runs.problem import Problem

Training = Callable[[Problem, int], None]


def scikit_learn(problem: Problem, epochs: int) -> None:
    dataset, (x, _) = problem.dataset, problem.arrays
    name = problem.architecture.activations[0]
    model = MLPClassifier(
        problem.architecture.sizes[1:-1],
        activation="logistic" if name == "sigmoid" else name,
        solver="sgd",
        alpha=0,
        momentum=0,
        batch_size=problem.tuning.batch_width(dataset.train),
        learning_rate_init=problem.tuning.learning_rate,
        shuffle=problem.tuning.batch_size != "full",
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(np.ascontiguousarray(x[: dataset.train, 1:]), dataset.labels[: dataset.train])


def pytorch(problem: Problem, epochs: int) -> None:
    torch.set_num_threads(1)
    size, architecture = problem.dataset.train, problem.architecture
    x, y = (torch.tensor(array[:size]) for array in problem.arrays)
    x = x[:, 1:].contiguous()
    kinds = {"tanh": torch.nn.Tanh, "sigmoid": torch.nn.Sigmoid, "relu": torch.nn.ReLU}
    activation = kinds[architecture.activations[0]]
    layers = [(torch.nn.Linear(*pair), activation()) for pair in pairwise(architecture.sizes)]
    model = torch.nn.Sequential(*[part for layer in layers for part in layer][:-1]).to(x.dtype)
    loss = torch.nn.BCEWithLogitsLoss()
    if architecture.activations[-1] == "softmax":
        loss, y = torch.nn.CrossEntropyLoss(), y.argmax(1)
    optimiser = torch.optim.SGD(model.parameters(), lr=problem.tuning.learning_rate)
    width = problem.tuning.batch_width(size)
    for _ in range(epochs):
        for rows in torch.randperm(size).split(width) if width < size else [slice(None)]:
            optimiser.zero_grad()
            loss(model(x[rows]), y[rows]).backward()
            optimiser.step()


def bare(problem: Problem, epochs: int) -> None:
    """The products and activations alone: no shuffling, averaging, update or loss."""
    size, width = problem.dataset.train, problem.tuning.batch_width(problem.dataset.train)
    (x, y), theta = problem.arrays, problem.initial_state()[0]

    class Unaveraged(Backprop):
        def gradient_from(self, accumulated: Array) -> Array:
            return accumulated

    def both_passes(state: list[Array], x: Array, y: Array) -> list[Array]:
        return [Unaveraged(problem.architecture, problem.objective, state[0], x, y).gradient]

    replay = record(both_passes, [theta], x[:width].T, y[:width].T)
    for _ in range(epochs):
        for start in range(0, size - width + 1, width):
            replay(x[start : start + width].T, y[start : start + width].T)


PEERS: dict[str, Training] = {"scikit-learn": scikit_learn, "PyTorch": pytorch}
