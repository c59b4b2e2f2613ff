"""The gradient checker: on wrong code that it has no entry for, and on pastes that nothing fits."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import httpx
import numpy as np

from benchmarks.table import Row, best, p95, seconds
from tests.support.mutation import every_mutant

# The sizes of the layers, and how many examples there are. The last is about the largest allowed.
NOISY = ((2, 12, 12, 1), 100), ((2, 42, 42, 1), 500), ((400, 25, 10), 1000)


def _noise(sizes: tuple[int, ...], examples: int) -> dict[str, Any]:
    random = np.random.default_rng(0)
    shapes = [(units, sources + 1) for sources, units in pairwise(sizes)]
    theta, gradient = ([random.normal(0, 0.1, shape).tolist() for shape in shapes] for _ in "tg")
    x, y = random.normal(size=(examples, sizes[0])), random.integers(2, size=(examples, sizes[-1]))
    data = {"x": x.round(2).tolist(), "y": y.tolist()}
    return {"spec": {"data": data, "network": {"theta": theta}}, "gradient": gradient}


def _spread(what: str, times: list[float], most: int) -> Row:
    measured = f"median {1000 * np.median(times):.0f} ms, 95% within {p95(times):.0f} ms"
    return Row(
        what,
        f"{measured}, slowest {1000 * max(times):.0f} ms",
        f"{most:,} ms",
        1000 * max(times) < most,
    )


def diagnosis_rows(http: httpx.Client) -> Iterator[Row]:
    def post(path: str, **body: Any) -> httpx.Response:
        return http.post(f"/api/{path}", json=body).raise_for_status()

    yield Row("`handout`", f"{1000 * best(partial(post, 'handout')):.1f} ms")
    mutants = every_mutant(seed=1)[::4]
    bodies = [
        {"spec": m.spec, "gradient": m.paste, "handout": m.learner.problem["layout"]}
        for m in mutants
    ]
    # A busy machine is slow for seconds together, so each case's three calls are far apart.
    rounds = [[seconds(partial(post, "diagnose", **body)) for body in bodies] for _ in range(3)]
    times = np.min(rounds, axis=0).tolist()
    yield _spread(f"`diagnose`: {len(times)} wrong answers to hand-outs", times, 200)
    yield _spread("`lab.check` of the same code", [seconds(m.checked) for m in mutants], 1000)
    times = [best(partial(post, "diagnose", **_noise(*case))) for case in NOISY]
    measured = " · ".join(f"{1000 * time:,.0f}" for time in times) + " ms"
    yield Row("`diagnose`, random numbers: 200 · 2,000 · 10,000 parameters", measured)
