import subprocess
import sys
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest

from backprop_lab.server.settings import Settings
from backprop_lab.server.startup.listeners import listen
from tests.support.client import lab_client
from tests.support.server import COMMAND, Server, eventually


def workers(server):
    children = psutil.Process(server.process.pid).children
    return eventually(lambda: len(found := children()) == 2 and found)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def share_of_sockets(server):
    with ExitStack() as stack:
        for _ in range(60):
            stack.enter_context(lab_client(server))
        return [
            sum(c.status == psutil.CONN_ESTABLISHED for c in worker.net_connections())
            for worker in workers(server)
        ]


@pytest.mark.slow
def test_sockets_are_spread_and_a_dead_worker_is_replaced():
    with Server("--workers", "2") as server:
        assert min(share_of_sockets(server)) >= 10
        victim = workers(server)[0]
        victim.kill()
        eventually(lambda: victim not in workers(server))
        assert min(share_of_sockets(server)) >= 10


@pytest.mark.slow
@pytest.mark.parametrize("kill", [False, True])
def test_every_process_ends_with_the_parent(kill):
    with Server("--workers", "2") as server:
        body = {"spec": {}, "epochs": 1}
        run = httpx.post(f"{server.url}/api/runs?wait=true", json=body, timeout=60)
        assert run.json()["status"] == "done"
        family = psutil.Process(server.process.pid).children(recursive=True)
        assert len(family) > 2
        server.stop(kill)
        eventually(lambda: not any(map(is_alive, family)))
        server.start()
        assert httpx.get(f"{server.url}/healthz", timeout=20).is_success


@pytest.mark.slow
def test_a_second_lab_cannot_share_the_port(tmp_path):
    with Server("--workers", "2") as server:
        second = [COMMAND, "--workers=2", f"--port={server.port}", f"--data-dir={tmp_path}"]
        done = subprocess.run(second, capture_output=True, text=True, timeout=30)
    assert "cannot listen" in done.stderr


def test_workers_are_refused_where_connections_are_not_spread(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(SystemExit, match="--workers needs Linux"):
        listen("127.0.0.1", 0, 2)


@pytest.mark.parametrize(("jobs", "shares"), [(4, [2, 1, 1]), (1, [1, 0, 0]), (0, [0, 0, 0])])
def test_job_workers_are_divided(jobs, shares):
    settings = Settings(workers=3, job_workers=jobs)
    assert [settings.of_worker(index).job_workers for index in range(3)] == shares
