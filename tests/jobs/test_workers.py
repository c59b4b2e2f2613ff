import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from tests.support.server import Server

ENDLESS = {"epochs": 10_000_000}

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]


@contextmanager
def serving(**settings):
    env = {f"BACKPROP_LAB_{name.upper()}": str(value) for name, value in settings.items()}
    with Server(env=env) as server, httpx.Client(base_url=server.url, timeout=120) as http:
        yield server, http


def workers(server):
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            is_child = f"PPid:\t{server.process.pid}\n" in status.read_text()
            if is_child and b"spawn_main" in status.with_name("cmdline").read_bytes():
                found.append(int(status.parent.name))
    return found


def is_running(pid):
    with suppress(OSError):
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    return False


def until(condition):
    for _ in range(2400):
        if result := condition():
            return result
        time.sleep(0.05)
    pytest.fail("it never happened")


def advance(http, id):
    before = http.get(f"/api/runs/{id}").json()["epoch"]
    until(lambda: http.get(f"/api/runs/{id}").json()["epoch"] > before)


def test_a_dead_worker_is_replaced_and_its_second_death_fails_the_job():
    with serving(job_workers=1) as (server, http):
        assert http.get("/healthz").is_success
        assert not workers(server)
        id = http.post("/api/runs", json=ENDLESS).json()["id"]
        for _ in range(2):
            advance(http, id)
            advance(http, id)
            (worker,) = workers(server)
            assert os.getpriority(os.PRIO_PROCESS, worker) == 19
            os.kill(worker, signal.SIGKILL)
        run = http.get(f"/api/runs/{id}?wait=true").json()
        assert (run["status"], run["error"]) == ("failed", "its worker process died twice")
        assert http.post("/api/runs?wait=true", json={"epochs": 1}).json()["status"] == "done"


def test_long_jobs_share_a_worker_with_short_ones_and_it_exits_with_the_server():
    with serving(job_workers=1) as (server, http):
        long = [http.post("/api/runs", json=ENDLESS).json()["id"] for _ in range(2)]
        assert http.post("/api/runs?wait=true", json={"epochs": 5}).json()["status"] == "done"
        for id in long:
            advance(http, id)
        (worker,) = workers(server)
        server.stop(kill=True)
        until(lambda: not is_running(worker))


def test_a_job_out_of_time_keeps_its_work():
    with serving(max_job_seconds=0.3) as (_, http):
        run = http.post("/api/runs?wait=true", json=ENDLESS).json()
        assert run["status"] == "failed"
        assert "0.3 seconds" in run["error"]
        assert run["step"] > 0


def test_a_job_out_of_memory_fails_alone():
    spec = {"data": {"size": 1000}, "network": {"hidden": [1000, 1000]}}
    with serving(max_job_bytes=50_000_000, job_workers=1) as (_, http):
        assert http.post("/api/runs?wait=true", json={"epochs": 1}).json()["status"] == "done"
        run = http.post("/api/runs?wait=true", json={"spec": spec, "epochs": 1}).json()
        assert run["status"] == "failed"
        assert "memory" in run["error"]
        assert http.post("/api/runs?wait=true", json={"epochs": 1}).json()["status"] == "done"


def test_a_full_queue_and_a_full_store_give_their_reasons():
    with serving(max_unfinished_jobs=1, job_workers=0, max_stored_bytes=20_000) as (_, http):
        assert http.post("/api/runs", json={}).status_code == 202
        busy = http.post("/api/runs", json={})
        assert (busy.status_code, busy.headers["Retry-After"]) == (429, "2")
        full = http.post("/api/runs", content=b'{"epochs": 0}' + b" " * 20_000)
        assert full.status_code == 413
        assert "quota" in full.json()["detail"]


def test_a_server_that_is_stopped_answers_those_who_wait_and_then_carries_on():
    with serving() as (server, http), ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(http.post, "/api/runs?wait=true", json=ENDLESS)
        until(lambda: workers(server))
        server.stop()
        assert waiting.result().status_code == 202
        server.start()
        advance(http, waiting.result().json()["id"])
