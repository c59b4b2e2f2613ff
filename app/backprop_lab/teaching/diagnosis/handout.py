"""A small problem with tidy numbers, on which each mistake gives a gradient of its own."""

from itertools import combinations
from typing import Annotated, Literal

import numpy as np
from numpy.random import RandomState
from pydantic import Field

from backprop_lab.base.arrays import Array
from backprop_lab.base.model import Model
from backprop_lab.engine.backprop import forward
from backprop_lab.engine.matrices import with_ones
from backprop_lab.engine.randomness import Purpose, stream
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import Problem, resolve
from backprop_lab.runs.spec import HiddenName, LossName, OutputName, Seed, Spec
from backprop_lab.teaching.diagnosis.candidates import SAME, Candidates
from backprop_lab.teaching.diagnosis.rounding import least_chance

DRAWS = 64
# With two examples, a missing average would look like a wrong factor of 2.
EXAMPLES, PENALTY, LEARNING_RATE = 5, 0.7, 0.5
# Libraries disagree about the slope at a kink, so every z keeps this far from it.
CLEARANCE = 1e-3

Units = Annotated[int, Field(ge=1, le=6)]


class HandoutRequest(Model):
    """What the learner's code supports."""

    inputs: Units = 2
    hidden: Annotated[list[Units], Field(max_length=3, fail_fast=True)] = [2]
    activation: HiddenName = "sigmoid"
    outputs: Units = 1
    output: OutputName = "sigmoid"
    loss: LossName = "log"
    penalty: bool = False
    batch: bool = False
    biases: Literal["trained", "none"] = "trained"
    seed: Seed = 0


def _tidy(random: RandomState, shape: tuple[int, ...], largest: float) -> Array:
    """Two decimals, and never near 0, which would hide whatever it multiplies."""
    hundredths: Array = random.randint(15, round(100 * largest), shape)
    hundredths *= random.choice([-1, 1], shape)
    return hundredths / 100


def _targets(random: RandomState, request: HandoutRequest, examples: int) -> Array:
    shape = (DRAWS, examples, request.outputs)
    if request.output == "softmax":
        return np.eye(request.outputs)[random.randint(request.outputs, size=shape[:-1])]
    if request.output == "sigmoid":
        return random.randint(2, size=shape).astype(float)
    return _tidy(random, shape, 1)


def _problem(
    request: HandoutRequest, l2: float, x: Array, y: Array, theta: list[Array] | None
) -> Problem:
    spec = {
        "data": {"x": x.tolist(), "y": y.tolist()},
        "network": request.model_dump(include={"hidden", "activation", "output", "biases"})
        | {"theta": theta and [matrix.tolist() for matrix in theta]},
        "training": {
            "loss": request.loss,
            "learning_rate": LEARNING_RATE,
            "batch_size": "full",
            "l2": l2 if request.penalty else 0,
        },
    }
    return resolve(Spec.model_validate(spec), Limits())


def _narrowest_gaps(candidates: Candidates) -> Array:
    """For each draw, the least distance between two gradients that any draw tells apart."""
    # A gradient near 0 prints as no digits at all, so 0 is kept at a distance too.
    gradients = [
        0 * candidates.right,
        candidates.right,
        *map(candidates.gradient, candidates.combinations(1)),
    ]
    gaps = np.array([np.linalg.norm(a - b, axis=-1) for a, b in combinations(gradients, 2)])
    narrowest: Array = gaps[gaps.max(axis=1) > SAME * np.abs(gradients).max()].min(axis=0)
    return narrowest


def _clear_of_kinks(problem: Problem, theta: Array, x: Array) -> Array:
    every_z = np.concatenate([each.z for each in forward(problem.architecture, theta, x)], axis=1)
    clear: Array = np.abs(every_z).min(axis=(1, 2)) > CLEARANCE
    return clear


def handout(
    request: HandoutRequest, batch_size: int = EXAMPLES, l2: float = PENALTY, chance: float = 0
) -> Spec:
    """Draws a stack of problems, and keeps the one whose gradients lie furthest apart.

    With the log loss, it keeps to those that give each target at least `chance`, if any does.
    """
    random, examples = stream(request.seed, Purpose.SAMPLE), batch_size if request.batch else 1
    x, y = _tidy(random, (DRAWS, examples, request.inputs), 1), _targets(random, request, examples)
    problem = _problem(request, l2, x[0], y[0], None)
    theta, columns = _tidy(random, (DRAWS, problem.architecture.parameters), 1.5), with_ones(x).mT
    theta *= problem.architecture.is_trainable
    gaps = _narrowest_gaps(Candidates(problem, theta, columns, y.mT))
    gaps *= _clear_of_kinks(problem, theta, columns)
    if chance and request.loss == "log":
        *_, last = forward(problem.architecture, theta, columns)
        chances = least_chance(last.a, y.mT)
        gaps *= chances >= min(chance, chances.max(where=gaps > 0, initial=0))
    best = np.argmax(gaps)
    return _problem(
        request, l2, x[best], y[best], problem.architecture.matrices(theta[best] + 0)
    ).spec
