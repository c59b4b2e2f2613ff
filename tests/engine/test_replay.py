"""A replay gives the bits of the plain expressions that it recorded."""

from dataclasses import replace

import numpy as np
import pytest

from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.engine.replay import record
from backprop_lab.runs.run import Run
from tests.support.runs import problem_of
from tests.support.specs import random_spec

SQUARE = {"data": {"builtin": "iris"}, "network": {"hidden": [3, 3], "activation": "tanh"}}


def with_mistake(name):
    loss = "log" if name == "extra_output_slope" else "squared"
    return SQUARE | {"training": {"mistakes": [name], "loss": loss, "l2": 0.1, "l1": 0.1}}


@pytest.mark.parametrize("spec", [*map(random_spec, range(40)), *map(with_mistake, MISTAKES)])
def test_training_does_what_the_trace_says(spec):
    run = Run(problem_of(spec))
    for step in range(1, 13):
        trace = run.look().trace
        plain = run.trainer.backpropagate(trace.network.layers[0].source, trace.network.y)
        assert trace.cost == plain.cost
        for shown, wanted in zip(trace.network.layers, plain.layers, strict=True):
            assert all(np.array_equal(v, getattr(shown, name)) for name, v in vars(wanted).items())
        foretold = trace.next_state
        run.advance(step)
        assert np.array_equal(run.state, foretold)


def swap(state, x):
    first, second = state
    total, turned = first + second, -first
    first[...], second[...] = total, turned * x
    return [turned]


def kept_for_later(state, x):
    doubled = 2 * x
    top = doubled[:1]
    return [np.exp(doubled) + top, np.tanh(x * x) * doubled.mT]


def uncommon(state, x):
    return [
        np.where(x > 0, np.clip(x, 0, 0.5), np.log1p(abs(x))) ** 3,
        x.sum(0) / 3,
        x.mean(),
        np.concatenate((x, x)).sum(),
    ]


@pytest.mark.parametrize("function", [swap, kept_for_later, uncommon])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_any_plain_function_replays(function, dtype):
    random = np.random.default_rng(0)
    start, example, *inputs = (random.normal(size=(2, 3, 3)).astype(dtype) for _ in range(5))
    plain, replayed = list(start.copy()), list(start.copy())
    replay = record(function, replayed, example[0])
    for x, _ in inputs:
        results = [*replay(x), *replayed], [*function(plain, x), *plain]
        for got, wanted in zip(*results, strict=True):
            assert (got.dtype, got.tobytes()) == (wanted.dtype, wanted.tobytes())


def heavy_ball(w, g, alpha, t, before):
    return w - alpha * 1.1**-t * 0.9 ** (t // 3) * g / t**2 + 0.5 * (w - before), w


def test_an_optimiser_may_remember_the_old_weights_and_count_in_python(monkeypatch):
    monkeypatch.setitem(OPTIMISERS, "momentum", replace(OPTIMISERS["momentum"], update=heavy_ball))
    test_training_does_what_the_trace_says(
        {"training": {"optimizer": "momentum", "precision": "float32"}}
    )


def assign_by_mask(state, x):
    np.ones_like(x)[x < 0] = 0.1


def add_to_zeros(state, x):
    total = np.zeros_like(x)
    total[...] = total + x


def add_in_place(state, x):
    x += 1


@pytest.mark.parametrize(
    "function", [add_in_place, assign_by_mask, add_to_zeros, lambda state, x: x if x > 0 else -x]
)
def test_what_cannot_be_replayed_is_refused(function):
    with pytest.raises(TypeError, match="a recorded function cannot"):
        record(function, [], np.ones(1))
