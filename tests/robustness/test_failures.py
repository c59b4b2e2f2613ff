"""A disk that takes no more, and a worker that is killed."""

import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

import httpx
import psutil
import pytest

from backprop_lab.server.accounts.account import Account
from backprop_lab.server.jobs.pool import BusyError, Lane
from tests.robustness.test_parsers import CSV
from tests.support.client import lab_client
from tests.support.loop import run_async
from tests.support.server import Server, eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it limits another process")


@pytest.fixture(scope="module")
def own():
    with Server() as server, httpx.Client(base_url=server.url, timeout=30) as http:
        yield server, http


def family(server):
    parent = psutil.Process(server.process.pid)
    return [parent, *parent.children()]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def assert_unavailable(reply, cause):
    assert (reply.status_code, reply.headers.get("Retry-After")) == (503, "2"), reply.text
    assert cause in reply.json()["detail"]


def test_a_killed_worker_costs_no_request(own):
    server, http = own
    table = http.post("/api/datasets", files={"file": CSV}).json()
    workers = [each for each in family(server) if "spawn_main" in " ".join(each.cmdline())]
    for worker in workers:
        worker.suspend()
    with ThreadPoolExecutor() as threads:
        reply = threads.submit(http.get, f"/api/datasets/{table['id']}")
        http.get("/healthz").raise_for_status()
        workers[0].kill()
        for worker in workers[1:]:
            worker.resume()
        assert reply.result().json()["columns"] == table["columns"]
    assert http.get(f"/api/datasets/{table['id']}").json()["columns"] == table["columns"]


def test_work_that_kills_its_worker_fails_alone():
    async def both():
        with closing(Lane(1, 0)) as lane:
            works = partial(os._exit, 1), partial(abs, -2)
            calls = [lane.run(work, Account("", {})) for work in works]
            return await asyncio.gather(*calls, return_exceptions=True)

    fatal, innocent = run_async(both())
    assert isinstance(fatal, BusyError)
    assert innocent == 2


@pytest.mark.slow
def test_a_server_with_workers_stops_without_a_word():
    with Server() as server:
        httpx.post(f"{server.url}/api/datasets", files={"file": CSV}, timeout=30).raise_for_status()
        children = family(server)[1:]
        server.stop()
        eventually(lambda: not any(map(is_alive, children)))
        assert not server.data_dir.with_name("log").read_text()


def test_a_disk_that_takes_no_more_loses_nothing(own):
    server, http = own

    def allow(size):
        for process in family(server):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    links = [http.post("/api/links", json={}).json()]
    allow(4096)
    assert_unavailable(http.post("/api/links", json={}), "disk")
    assert_unavailable(http.post("/api/runs", json={}), "disk")
    assert_unavailable(http.post("/api/datasets", files={"file": CSV}), "disk")
    # A large upload waits in a temporary file.
    assert_unavailable(http.post("/api/datasets", files={"file": CSV * 30_000}), "disk")
    assert http.get(f"/api/links/{links[0]['id']}").is_success
    with lab_client(server) as client:
        client.do("open")
        assert client.do("step", unit="epoch")["epoch"] == 1

    allow(psutil.RLIM_INFINITY)
    links.append(http.post("/api/links", json={}).json())
    assert all(http.get(f"/api/links/{link['id']}").is_success for link in links)
