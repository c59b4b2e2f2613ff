"""Runs and sweeps through the REST API, beside their peers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import httpx

from backprop_lab.server.jobs.process import use_one_blas_thread
from benchmarks.peers import PEERS, Training, bare
from benchmarks.table import Row, best
from tests.support.runs import problem_of
from tests.support.server import Server

Spec = dict[str, Any]

XOR: Spec = {
    "data": {"builtin": "xor"},
    "network": {"hidden": [2], "activation": "sigmoid"},
    "training": {"learning_rate": 1},
}


def circle(*hidden: int) -> Spec:
    return {"network": {"hidden": list(hidden)}}


def digits(name: str, size: int, activation: str, batch: int | str, precision: str) -> Spec:
    return {
        "data": {"builtin": name, "size": size, "test_fraction": 0},
        "network": {"activation": activation},
        "training": {"batch_size": batch, "precision": precision, "learning_rate": 0.1},
    }


def peer_rate(train: Training, spec: Spec, epochs: int) -> float:
    """Epochs a second."""
    problem = problem_of(spec)
    train(problem, 1)
    return epochs / best(partial(train, problem, epochs), 2)


def faster_peer(spec: Spec, epochs: int) -> tuple[float, str]:
    return max((peer_rate(train, spec, epochs), name) for name, train in PEERS.items())


def our_rate(http: httpx.Client, path: str, spec: Spec, epochs: int, **more: Any) -> float:
    def post(count: int) -> None:
        reply = http.post(f"/api/{path}?wait=true", json={"spec": spec, "epochs": count, **more})
        assert reply.json()["status"] == "done", reply.text[:300]

    post(1)
    return epochs / best(partial(post, epochs), 2)


def rows() -> Iterator[Row]:
    use_one_blas_thread()
    with Server() as server, httpx.Client(base_url=server.url, timeout=300) as http:
        peers = {}
        for name, spec, epochs, factor in [
            ("2-2-1", XOR, 50_000, 12),
            ("2-4-2-1", circle(4, 2), 3000, 12),
            ("2-8-8-1", circle(8, 8), 3000, 12),
            ("six hidden layers of 8", circle(*[8] * 6), 1000, 8),
        ]:
            peer, who = peers[name] = faster_peer(spec, epochs // 30)
            ours = our_rate(http, "runs", spec, epochs)
            measured = f"{ours:,.0f} epochs/s; {who} {peer:,.0f}: {ours / peer:.1f}×"
            yield Row(f"Training {name}", measured, f"{factor}×", ours >= factor * peer)

        for precision in ("float64", "float32"):
            for name, spec, epochs in [
                (
                    "400-25-10, full batch",
                    digits("digits20", 5000, "sigmoid", "full", precision),
                    400,
                ),
                ("784-128-10, batches of 64", digits("digits28", 4992, "relu", 64, precision), 100),
            ]:
                (peer, who), floor = (
                    faster_peer(spec, epochs // 15),
                    peer_rate(bare, spec, epochs // 10),
                )
                ours = our_rate(http, "runs", spec, epochs)
                measured = f"{ours:,.1f} epochs/s; {who} {peer:,.1f}: {ours / peer:.2f}×"
                measured += f"; {floor / ours - 1:+.0%} on the bare time"
                met = ours >= 2 * peer or floor / ours <= 1.15
                yield Row(f"Training {name}, {precision}", measured, "2×, or +15%", met)

        for name, spec, seeds, epochs, factor in [
            ("2-2-1", XOR, 1000, 5000, 300),
            ("2-4-2-1", circle(4, 2), 100, 500, 100),
        ]:
            peer, who = peers[name]
            ours = seeds * our_rate(http, "sweeps", spec, epochs, grid={"seed": [*range(seeds)]})
            measured = f"{ours:,.0f} epochs/s in all: {ours / peer:,.0f}× {who}"
            yield Row(
                f"Sweep of {seeds:,} seeds of {name}", measured, f"{factor}×", ours >= factor * peer
            )
