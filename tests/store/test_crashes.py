import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from tests.support.runs import flat, run_of
from tests.support.server import Server

pytestmark = pytest.mark.slow


def test_killing_the_server_during_writes_loses_nothing_acknowledged(database_url):
    runs, deleted, enough = {}, [], threading.Semaphore(0)

    def write(first_seed):
        with suppress(httpx.TransportError), httpx.Client(base_url=server.url) as http:
            for seed in range(first_seed, first_seed + 100):
                run = http.post("/api/runs", json={"spec": {"seed": seed}, "epochs": 3}).json()
                if seed % 3:
                    runs[run["id"]] = seed
                else:
                    token = {"Authorization": f"Bearer {run['token']}"}
                    http.delete(f"/api/runs/{run['id']}", headers=token).raise_for_status()
                    deleted.append(run["id"])
                enough.release()

    with Server("--database-url", database_url) as server:
        for _ in range(3):
            enough = threading.Semaphore(0)
            with ThreadPoolExecutor(4) as threads:
                writers = threads.map(write, range(0, 400, 100))
                assert all(enough.acquire(timeout=60) for _ in range(30))
                server.stop(kill=True)
            list(writers)
            server.start()
        with httpx.Client(base_url=server.url, timeout=60) as http:
            for id, seed in runs.items():
                run = http.get(f"/api/runs/{id}?wait=true").json()
                assert (flat(run["theta"]) == run_of({"seed": seed}, 3).theta).all()
            assert {http.get(f"/api/runs/{id}").status_code for id in deleted} == {404}


def test_a_server_takes_up_the_work_of_one_that_was_killed(database_url):
    with Server("--database-url", database_url) as first:
        id = httpx.post(f"{first.url}/api/runs", json={"epochs": 16_000}, timeout=60).json()["id"]
        while not (run := httpx.get(f"{first.url}/api/runs/{id}").json())["epoch"]:
            pass
        first.stop(kill=True)
    assert run["status"] == "running"
    with Server("--database-url", database_url) as second:
        run = httpx.get(f"{second.url}/api/runs/{id}?wait=true", timeout=120).json()
    assert (flat(run["theta"]) == run_of({}, 16_000).theta).all()


def test_a_server_waits_for_work_that_another_does(database_url):
    options, no_workers = ("--database-url", database_url), {"BACKPROP_LAB_JOB_WORKERS": "0"}
    with ThreadPoolExecutor(2) as threads:
        front, back = threads.map(lambda env: Server(*options, env=env), [no_workers, {}])
    with front, back:
        run = httpx.post(f"{front.url}/api/runs?wait=true", json={"epochs": 2}, timeout=60).json()
    assert (run["status"], run["epoch"]) == ("done", 2)
