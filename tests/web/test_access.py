import pytest
from fastapi.testclient import TestClient

from app.settings import Settings
from app.web.application import create_app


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
