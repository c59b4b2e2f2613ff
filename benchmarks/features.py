"""Every other feature through the interface that offers it, at the usual size and ten times it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import httpx
import numpy as np

from backprop_lab.engine.activations import HIDDEN
from backprop_lab.engine.optimisers import OPTIMISERS
from benchmarks.diagnosis import diagnosis_rows
from benchmarks.table import Row, best, seconds
from tests.support.classes import TEACHER_KEY, Classroom, ok
from tests.support.client import lab_client
from tests.support.server import Server
from tests.support.weights import random_layers, safetensors, state_dict

# About 200, 2,000 and 20,000 parameters.
HIDDEN_SIZES = [[12, 12], [42, 42], [140, 138]]


def timed(what: str, works: list[Callable[[], object]]) -> Row:
    return Row(what, " · ".join(f"{1000 * best(work):,.1f}" for work in works) + " ms")


def table(rows: int) -> bytes:
    values = np.random.default_rng(0).normal(size=(rows, 19)).round(5)
    lines = (",".join([*map(str, row), "ab"[row[0] > 0]]) for row in values.tolist())
    return "\n".join([",".join(f"c{n}" for n in range(20)), *lines]).encode()


def _import_weights(http: httpx.Client, data: bytes) -> None:
    http.post("/api/imports/weights", files={"file": data}).raise_for_status()


def _steps(http: httpx.Client, server: Server) -> Iterator[Row]:
    def post(path: str, **body: Any) -> httpx.Response:
        return http.post(f"/api/{path}", json=body).raise_for_status()

    specs = [{"network": {"hidden": hidden}} for hidden in HIDDEN_SIZES]
    exports = [f"exports/{kind}" for kind in ("run", "npz", "mat", "numpy", "pytorch")]
    for path in ["trace", "gradient-check", "gradient-check/study", "links", *exports]:
        yield timed(
            f"`{path}`: 200 · 2,000 · 20,000 parameters",
            [partial(post, path, spec=s) for s in specs],
        )

    models = [safetensors(**state_dict(random_layers(2, *sizes, 1))) for sizes in HIDDEN_SIZES]
    yield timed(
        "`imports/weights`: 200 · 2,000 · 20,000 parameters",
        [partial(_import_weights, http, model) for model in models],
    )

    run = post("runs?wait=true", spec=specs[0], epochs=10).json()["id"]
    predictions = [
        partial(post, f"runs/{run}/predict", rows=[[0.5, 1]] * n) for n in (100, 10_000, 100_000)
    ]
    yield timed("`predict`: 100 · 10,000 · 100,000 rows", [*predictions])
    yield timed("`runs` of 0 epochs", [partial(post, "runs?wait=true", spec={}, epochs=0)])

    with lab_client(server) as client:
        client.do("open", spec={"training": {"optimizer": "adam", "learning_rate": 0.001}})
        worst = []
        for end in (100_000, 1_000_000):
            client.do("seek", step=end)
            worst.append(
                max(seconds(partial(client.do, "seek", step=end - 977 * n)) for n in range(1, 20))
            )
    yield Row(
        "Slowest rewind: 100,000 · 1,000,000 steps",
        " · ".join(f"{1000 * t:.0f}" for t in worst) + " ms",
    )

    for section, name, choices in [
        ("network", "activation", HIDDEN),
        ("training", "optimizer", OPTIMISERS),
    ]:
        rates = []
        for choice in choices:
            spec: dict[str, Any] = {
                "network": {"hidden": [8, 8]},
                "training": {"learning_rate": 0.01},
            }
            spec[section][name] = choice
            spent = seconds(partial(post, "runs?wait=true", spec=spec, epochs=500))
            rates.append(f"{choice} {500 / spent:,.0f}")
        yield Row(f"2-8-8-1 by {name}", f"{', '.join(rates)} epochs/s")


def _classes(server: Server) -> Iterator[Row]:
    with Classroom(server.url) as small, Classroom(server.url) as large:
        for room, count in [(small, 30), (large, 300)]:
            room.assign("lesson", lesson="forward")
            for n in range(count):
                student = room.stranger()
                ok(student.post("/api/class/join", json={"code": room.code, "name": f"S{n}"}))
                ok(student.post("/api/lessons/forward/0", json={"seed": 0, "answer": "1"}))
        for name, path in [("The wall", ""), ("The gradebook", "/gradebook.csv")]:
            yield timed(
                f"{name}: 30 · 300 students",
                [partial(r.teacher.get, r.path + path) for r in (small, large)],
            )


def rows() -> Iterator[Row]:
    env = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}
    with Server(env=env) as server, httpx.Client(base_url=server.url, timeout=300) as http:
        files = {"file": table(100_000)}
        first = seconds(
            lambda: http.post("/api/datasets?preview=true", files=files).raise_for_status()
        )
        again = best(partial(http.post, "/api/datasets?preview=true", files=files), 2)
        measured = f"{again:.2f} s; {first:.2f} s if it starts the first worker"
        yield Row("Previewing a 100,000 × 20 CSV", measured, "2 s", first <= 2)
        yield from _steps(http, server)
        yield from diagnosis_rows(http)
        yield from _classes(server)
