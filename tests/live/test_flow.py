"""Flow control and fairness, which only a real server can show."""

import time
from contextlib import ExitStack

import pytest

from tests.support.client import lab_client


def assert_silent(client):
    with pytest.raises(TimeoutError):
        client.receive(timeout=0.3)


def test_two_frames_wait_for_an_ack_and_then_the_newest_comes(client):
    client.send("open", spec={})
    client.receive(ack=False)
    client.send("step", unit="batch")
    client.receive(ack=False)
    last = [client.send("step", unit="epoch") for _ in range(100)][-1] + 1
    assert client.snapshot()["step"] == 2500, "the snapshot is the last command"
    assert_silent(client)
    client.socket.send('{"type": "ack"}')
    frame = client.receive()
    assert (frame["epoch"], frame["done"]) == (100, last)
    assert_silent(client)


def test_training_does_not_wait_for_drawing(client):
    client.send("open", spec={})
    client.send("play", epochs_per_second=None, until_epoch=200)
    client.receive(ack=False), client.receive(ack=False)
    for _ in range(200):
        if (step := client.snapshot()["step"]) == 5000:
            break
        time.sleep(0.05)
    assert step == 5000


def test_a_hidden_tab_gets_no_frames_and_does_no_training(client):
    client.do("open", spec={})
    client.send("view", view={"visible": False})
    client.send("play", epochs_per_second=None)
    assert_silent(client)
    assert client.snapshot()["step"] == 0
    assert client.do("view", view={"visible": True})["playing"]


def test_the_pace_is_never_exceeded(client):
    client.do("open", spec={})
    began = time.perf_counter()
    client.send("play", epochs_per_second=20, until_epoch=8)
    client.until(lambda frame: frame["epoch"] == 8)
    assert time.perf_counter() - began > 0.39


def test_everyone_makes_progress_beside_a_heavy_run_and_a_flood(server):
    with ExitStack() as stack:
        heavy, flood, *others = (stack.enter_context(lab_client(server)) for _ in range(8))
        heavy.do("open", spec={"network": {"hidden": [512, 512]}})
        flood.do("open", spec={})
        for each in others:
            each.do("open", spec={})
        for each in (heavy, *others):
            each.send("play", epochs_per_second=None)
        for _ in range(500):
            flood.send("step", unit="epoch")
        time.sleep(1)
        steps = [each.do("pause")["step"] for each in others]
        assert min(steps) > max(steps) / 3 > 0
        assert heavy.do("pause")["step"] > 0
        assert flood.do("pause")["epoch"] == 500
