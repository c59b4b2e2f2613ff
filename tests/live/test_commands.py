import random
import time

import numpy as np
import pytest

from backprop_lab.runs.snapshot import take_snapshot
from tests.support.client import RefusalError, lab_client
from tests.support.greed import open_far_along
from tests.support.runs import EXPLODING, run_of


def place(frame):
    return frame["step"], frame["epoch"], frame["phase"]


def test_each_phase_reveals_its_own_numbers_and_no_later_ones(client, http):
    spec = {"network": {"hidden": [3]}, "training": {"l2": 0.5}}
    trace = http.post("/api/trace", json={"spec": spec}).json()
    news = {
        "input": ["theta.1", "theta.2"],
        "forward:2": ["a.2"],
        "forward:3": ["a.3"],
        "cost": [],
        "backward:3": ["delta.3"],
        "backward:2": ["delta.2"],
        "accumulate": ["accumulated.1", "accumulated.2"],
        "gradient": ["gradient.1", "gradient.2"],
        "update": ["next_theta.1", "next_theta.2"],
    }
    frame, shown = client.do("open", spec=spec), []
    for index, (phase, names) in enumerate(news.items()):
        shown += names
        assert place(frame) == (0, 0, phase)
        assert {n for n in frame["arrays"] if n.split(".")[0] in trace} - {"a.1", "y"} == {*shown}
        assert frame.get("cost") == (trace["cost"] if index >= 3 else None)
        assert ("gradient_rms" in frame) == (index >= 7)
        for name in shown:
            key, number = name.split(".")
            expected = (
                trace[key][int(number) - 2][0]
                if key in ("a", "delta")
                else trace[key][int(number) - 1]
            )
            assert frame["arrays"][name].tolist() == expected
        frame = client.do("step", unit="phase")
    assert place(frame) == (1, 0, "input")
    assert frame["arrays"]["theta.2"].tolist() == trace["next_theta"][1]


def test_step_and_back_by_each_unit(client):
    client.do("open", spec={})
    for kind, unit, expected in [
        ("back", "phase", (0, 0, "input")),
        ("step", "batch", (1, 0, "all")),
        ("step", "epoch", (25, 1, "all")),
        ("step", "epoch", (50, 2, "all")),
        ("step", "phase", (50, 2, "input")),
        ("back", "phase", (49, 1, "update")),
        ("back", "phase", (49, 1, "gradient")),
        ("back", "batch", (48, 1, "all")),
        ("back", "epoch", (25, 1, "all")),
        ("back", "epoch", (0, 0, "all")),
    ]:
        assert place(client.do(kind, unit=unit)) == expected


@pytest.mark.parametrize("hidden", [[4, 4], [200, 100]], ids=["light", "heavy"])
def test_pausing_stepping_and_watching_change_no_bit(client, hidden):
    spec = {"network": {"hidden": hidden}, "training": {"optimizer": "adam", "learning_rate": 0.01}}
    chance = random.Random(0)
    client.do("open", spec=spec)
    for _ in range(50):
        kind, fields = chance.choice(
            [
                ("play", {"epochs_per_second": chance.choice([None, 20])}),
                ("play", {"phases_per_second": 30}),
                ("pause", {}),
                (
                    chance.choice(["step", "back"]),
                    {"unit": chance.choice(["phase", "batch", "epoch"])},
                ),
                (
                    "view",
                    {"view": {"example": chance.randrange(500), "focus": {"layer": 2, "unit": 1}}},
                ),
            ]
        )
        client.do(kind, **fields)
        time.sleep(0.002)
    end = int(client.do("pause")["furthest"]) + 3
    client.send("play", epochs_per_second=None, until_epoch=end)
    client.until(lambda frame: frame["epoch"] == end and not frame["playing"])
    assert client.snapshot() == take_snapshot(run_of(spec, end)).model_dump()


def test_a_snapshot_resumes_on_another_connection(client, server):
    client.do("open", spec={"training": {"optimizer": "adam"}})
    client.do("seek", step=333, phase="cost")
    client.do("edit", change={"learning_rate": 0.01})
    with lab_client(server) as other:
        assert place(other.do("open", snapshot=client.snapshot())) == (333, 13, "cost")
        for each in (client, other):
            each.do("seek", step=900)
        assert other.snapshot() == client.snapshot()


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("open", {"spec": {"network": {"hidden": [9999]}}}, "network.hidden"),
        ("open", {"spec": {"colour": 1}}, "spec.colour"),
        ("step", {"unit": "mile"}, "unit"),
        ("play", {"epochs_per_second": 0}, "epochs_per_second"),
        ("view", {"view": {"example": 500}}, "500 examples"),
        ("view", {"view": {"axes": [0, 0]}}, "view.axes"),
        ("view", {"view": {"focus": {"layer": 9, "unit": 0}}}, "no such neuron"),
        ("seek", {"phase": "forward:9"}, "phase"),
        (
            "edit",
            {"change": {"weights": [{"matrix": 7, "row": 0, "column": 0, "value": 1}]}},
            "no such weight",
        ),
        ("dance", {}, "dance"),
    ],
)
def test_a_bad_command_leaves_the_run_and_the_connection_as_they_were(client, kind, fields, cause):
    client.do("open", spec={})
    client.do("step", unit="batch")
    before = client.snapshot()
    with pytest.raises(RefusalError, match=cause):
        client.do(kind, **fields)
    assert client.snapshot() == before


def test_messages_that_are_not_commands(client):
    for message in ["", "{", "[]", '{"id": "x"}', b"\x00", '{"type": "pause"}']:
        client.socket.send(message)
        assert client.receive()["type"] == "error"
    assert place(client.do("open", spec={})) == (0, 0, "input")


@pytest.mark.parametrize("pace", [None, 30])
def test_a_run_that_blows_up_stops_at_its_last_finite_step(client, pace):
    client.do("open", spec=EXPLODING)
    client.send("play", epochs_per_second=pace)
    frame = client.until(lambda frame: frame["diverged"])
    assert not frame["playing"]
    assert frame["step"] == run_of(EXPLODING, 1000).step
    assert np.isfinite([frame["cost"], frame["train_loss"], *frame["gradient_rms"]]).all()
    assert client.do("step", unit="batch")["step"] == frame["step"]
    assert not client.do("back", unit="epoch")["diverged"]


def test_pause_ends_a_long_seek(client):
    client.do("open", spec={})
    client.send("seek", step=10**12)
    client.until(lambda frame: frame["busy"])
    frame = client.do("pause")
    assert not frame["busy"]
    assert 0 < frame["step"] < 10**12


@pytest.mark.parametrize("unit", ["phase", "batch", "epoch"])
def test_a_long_way_back_is_given_up_for_a_pause_and_the_run_returns(client, unit):
    open_far_along(client, 10**9)
    before = client.snapshot()
    for _ in range(200):
        client.send("back", unit=unit)
    assert client.do("pause")["step"] == 10**9
    assert client.snapshot() == before


def test_a_long_step_is_given_up_for_another_run(client):
    data, network = {"size": 100_000, "test_fraction": 0}, {"hidden": [8] * 16}
    client.do("open", spec={"data": data, "network": network, "training": {"batch_size": 1}})
    for _ in range(40):
        client.send("step", unit="epoch")
    assert client.until(lambda frame: frame["busy"])["epoch"] == 0
    assert client.do("open", spec={})["setup"]["examples"] == 500
