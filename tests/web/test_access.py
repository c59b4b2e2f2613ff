import socket

import pytest
from fastapi.testclient import TestClient

from backprop_lab.server.settings import Settings
from backprop_lab.server.web.application import create_app
from tests.support.client import RefusalError, lab_client


@pytest.mark.parametrize(
    ("options", "headers", "status"),
    [
        ({}, {}, 202),
        ({"host": "::1"}, {"Host": "[::1]:8000"}, 202),
        ({"host": "0.0.0.0"}, {}, 403),
        ({}, {"X-Forwarded-For": "127.0.0.1"}, 403),
        ({}, {"Forwarded": "for=127.0.0.1"}, 403),
        ({"allowed_host": ["lab.example"]}, {"Host": "lab.example"}, 403),
        ({"allowed_host": ["lab.example"]}, {}, 202),
        ({"host": "0.0.0.0", "public": True}, {"X-Forwarded-For": "127.0.0.1"}, 202),
    ],
)
def test_who_may_store(tmp_path, options, headers, status):
    settings = Settings(data_dir=tmp_path, **options)
    settings.store.prepare()
    with TestClient(create_app(settings), "http://localhost", headers=headers) as http:
        reply = http.post("/api/runs", json={"epochs": 0})
        assert reply.status_code == status
        assert status == 202 or "--public" in reply.json()["detail"]
        assert http.post("/api/trace", json={}).status_code == 200


def test_a_plain_proxy_is_not_taken_for_the_servers_own_user(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"POST /api/runs HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        assert b" 403 " in connection.recv(100)


def test_a_stranger_has_a_students_limits(server, client):
    large = {"network": {"hidden": [400, 400]}}
    assert client.do("open", spec=large)["setup"]["parameters"] > 150_000
    with (
        lab_client(server, additional_headers={"X-Forwarded-For": "192.0.2.1"}) as stranger,
        pytest.raises(RefusalError, match="150,000 parameters"),
    ):
        stranger.do("open", spec=large)
