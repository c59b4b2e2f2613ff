import re
import socket
import subprocess

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from tests.support.client import lab_client
from tests.support.server import COMMAND, Server


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:8000", 200),
        ("127.0.0.9", 200),
        (socket.gethostname(), 200),
        ("other.example", 400),
        ("localhost.other.example", 400),
        ("[", 400),
    ],
)
def test_host(http, host, status):
    assert http.get("/healthz", headers={"host": host}).status_code == status


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_other_origins_are_refused(server, http, origin):
    assert http.post("/api/trace", json={}, headers={"origin": origin}).status_code == 403
    with pytest.raises(InvalidStatus, match="403"), lab_client(server, origin=origin):
        pass


def test_the_page_has_a_strict_policy_and_cacheable_files(http):
    page = http.get("/")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    script = http.get(re.search(r'src="(static/\w+/js/lab.js)"', page.text)[1])
    assert script.headers["content-type"].startswith("text/javascript")
    assert "immutable" in script.headers["cache-control"]


def test_it_listens_on_loopback_by_default(server):
    assert "http://127.0.0.1:" in server.greeting


def test_settings_come_from_options_and_the_environment():
    env = {"BACKPROP_LAB_MAX_UNITS": "3", "BACKPROP_LAB_MAX_BODY_BYTES": "100"}
    with (
        Server("--allowed-host", "lab.example", env=env) as server,
        httpx.Client(base_url=server.url) as http,
    ):
        assert http.get("/healthz", headers={"host": "LAB.example:80"}).status_code == 200
        assert "limit of 3 units" in http.post("/api/trace", json={}).json()["detail"]
        for body in (b" " * 101, iter([b" " * 60] * 2)):
            too_large = http.post("/api/trace", content=body)
            assert too_large.status_code == 413
            assert too_large.json()["detail"]


def test_a_port_in_use_is_explained(server):
    result = subprocess.run([COMMAND, "--port", str(server.port)], capture_output=True, text=True)
    assert result.returncode == 1
    assert "cannot listen" in result.stderr


def test_a_link_that_drops_in_mid_request_is_no_fault():
    # Stopping the server checks its log for tracebacks.
    with Server() as server:
        for path in ("trace", "runs", "datasets", "handout"):
            with socket.create_connection(("127.0.0.1", server.port)) as connection:
                head = f"POST /api/{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n"
                connection.sendall(head.encode() + b"{")
        assert httpx.post(f"{server.url}/api/trace", json={}).is_success
