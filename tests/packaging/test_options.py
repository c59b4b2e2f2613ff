"""The command's options, and its advice to someone who gets one wrong."""

import socket

import pytest

from backprop_lab.cli import main, parser
from backprop_lab.server.settings import Settings
from backprop_lab.server.startup.listeners import listen


def test_a_run_takes_a_table():
    assert parser().parse_args(["run", "spec.json", "--data", "t.csv"]).data.name == "t.csv"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("--port 8,000", "no commas or units"),
        ("--trusted-proxy nginx", "such as 10.0.0.0/24"),
        ("backup copy", "the server's --data-dir"),
    ],
)
def test_a_slip_is_answered_with_advice(line, advice, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.argv", ["backprop-lab", "--data-dir", str(tmp_path), *line.split()])
    monkeypatch.setattr("gc.disable", lambda: None)
    with pytest.raises(SystemExit, match=advice):
        main()


def test_a_job_needs_some_memory():
    assert Settings(max_job_bytes=50_000_000)
    with pytest.raises(ValueError, match="50000000"):
        Settings(max_job_bytes=2)


def test_an_address_that_cannot_be_used_blames_the_right_option():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="--port"):
        listen(*taken.getsockname(), 1)
    with pytest.raises(SystemExit, match="--host"):
        listen("127.0.0.1:8000", 0, 1)
