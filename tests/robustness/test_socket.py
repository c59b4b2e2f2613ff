"""Random conversations about odd runs."""

import json
import random

import pytest

from backprop_lab.runs.snapshot import pack
from tests.robustness.chance import SEEDS, damaged, leaves, muddled, odd_command, odd_spec, odd_view
from tests.support.client import decode, lab_client
from tests.support.runs import run_of

MAY_BE_NULL = {"done", "row", "focus", "subject", "of", "phase"}


def assert_whole(frame, setup):
    """JSON has no NaN or Infinity, so they would arrive as null. `decode` checks the arrays."""
    absent = set(MAY_BE_NULL)
    if setup["examples"] == setup["train"]:
        absent |= {"test_loss", "test_accuracy"}
    if setup["task"] == "regression":
        absent |= {"train_accuracy", "test_accuracy"}
    nulls = [path for path, value in leaves(frame) if value is None and path[-1] not in absent]
    assert not [path for path in nulls if path[0] not in ("setup", "code")]
    if "twin" in frame["arrays"]:
        assert_whole(decode(frame["arrays"]["twin"].tobytes()), setup)


class Conversation:
    def __init__(self, client):
        self.client, self.setup = client, None

    def wait(self, test):
        while True:
            message = self.client.receive()
            if "arrays" in message:
                self.setup = message.get("setup", self.setup)
                assert_whole(message, self.setup)
            if test(message):
                return message

    def ask(self, kind, **fields):
        """The reply, or None for a refusal."""
        number = self.client.send(kind, **fields)
        print(json.dumps({"type": kind, **fields}))
        reply = self.wait(lambda m: m.get("id") == number or (m.get("done") or 0) >= number)
        return None if reply.get("type") == "error" else reply

    def wander(self, chance):
        kind, fields = odd_command(chance)
        luck = chance.random()
        if luck < 0.08:
            assert self.ask("open", snapshot=self.ask("snapshot")["snapshot"])
        elif luck < 0.11:
            self.ask("open", snapshot=muddled(chance, self.ask("snapshot")["snapshot"]))
        elif luck < 0.14:
            self.client.send("seek", step=2**53)
            assert self.ask("pause")
        elif luck < 0.17:
            self.client.send("view", view={"visible": False})
            self.client.send(kind, **fields)
            assert self.ask("view", view={"visible": True})
        elif luck < 0.2:
            text = damaged(chance, json.dumps({"type": kind, **fields}).encode())
            self.client.socket.send(chance.choice([text, text.decode(errors="replace")]))
            assert self.ask("pause")
        else:
            self.ask(kind, **fields)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_command_is_answered_and_nobody_else_is_disturbed(server, client, seed):
    chance, runs = random.Random(seed), 0
    client.do("open", spec={})
    while runs < 12:
        with lab_client(server) as other:
            talk = Conversation(other)
            while not talk.ask("open", spec=odd_spec(chance)):
                pass
            talk.ask("view", view=odd_view(chance))
            client.send("step", unit="epoch")
            for _ in range(20):
                talk.wander(chance)
        runs += 1
    assert client.snapshot()["state"] == pack(run_of({}, runs).state)


def test_an_overflow_that_never_reaches_the_weights_ends_the_run(client):
    network = {"hidden": [2, 2], "activation": "silu"}
    training = {"learning_rate": 3e38, "loss": "squared", "precision": "float32"}
    data = {"x": [[1]], "y": [[1]]}
    client.do("open", spec={"data": data, "network": network, "training": training})
    frame = client.do("step", unit="batch")
    assert (frame["step"], frame["diverged"]) == (0, True)


def test_an_example_whose_share_overflows_is_not_followed(client):
    data, network = {"x": [[1], [1e30]], "y": [[0], [1e10]]}, {"theta": [[[0, 0]]]}
    training = {"batch_size": 1, "precision": "float32"}
    talk, view = Conversation(client), {"example": 1, "panel": "working"}
    talk.ask("open", spec={"data": data, "network": network, "training": training}, view=view)
    assert talk.ask("seek", phase="update")["example"]["row"] == 0


def test_a_sum_of_squares_that_overflows_is_put_in_words(client):
    spec = {"network": {"theta": [[[0, 1e200, 0]]]}, "training": {"l2": 1e-300}}
    client.do("open", spec=spec, view={"panel": "working"})
    cost = client.do("seek", phase="cost")["inspected"]["rows"][-1]
    assert "(too large to show)" in cost["lines"][0]


@pytest.mark.parametrize("seed", SEEDS)
def test_odd_specs_get_an_answer_or_a_refusal_over_rest(http, seed):
    chance = random.Random(seed)
    for path in ["trace", "gradient-check", "gradient-check/study", "exports/solution"] * 6:
        spec = odd_spec(chance)
        reply = http.post(f"/api/{path}", json={"spec": spec})
        assert reply.status_code in (200, 422), (path, spec)
        nulls = [place for place, value in leaves(reply.json()) if value is None]
        numbers = {"value", "cost", "relative_difference", "gradient", "next_theta", "z", "delta"}
        assert not [place for place in nulls if numbers & {place[0], place[-1]}], (path, spec)
