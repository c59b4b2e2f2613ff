import httpx
import pytest

from backprop_lab.server.jobs.process import use_one_blas_thread
from tests.support.client import lab_client
from tests.support.labs import MadeUpClock
from tests.support.server import Server

use_one_blas_thread()


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def http(server):
    with httpx.Client(base_url=server.url, timeout=60) as client:
        yield client


@pytest.fixture
def client(server):
    with lab_client(server) as connected:
        yield connected


@pytest.fixture
def clock(monkeypatch):
    return MadeUpClock(monkeypatch)
