"""The likeliest slips of a script's author. Each reply says how to put it right."""

import pytest

from tests.support.client import RefusalError


def spec(**fields):
    return {"json": {"spec": fields}}


def grid(values):
    return {"json": {"grid": values}}


SLIPS = [
    ("runs", {"data": {"epochs": 5}}, "as JSON"),
    ("runs", {}, "as JSON"),
    ("runs", {"content": "{'epochs': 5}"}, "double quotation marks"),
    ("runs", {"json": '{"epochs": 5}'}, "encoded twice"),
    ("handout", {"content": "{}", "headers": {"Content-Type": "text/plain"}}, "application/json"),
    ("datasets", {"content": "a,b\n1,2"}, "multipart"),
    ("datasets", {"data": {"file": "table.csv"}}, "file=@"),
    ("run", {"json": {}}, "/docs"),
    ("runs", {"json": {"data": {}}}, "did you mean spec.data?"),
    ("runs", {"json": {"wait": True}}, "?wait=true"),
    ("runs", {"json": {"epoch": 5}}, "did you mean epochs?"),
    ("runs", spec(training={"epochs": 5}), "did you mean epochs, at the top level?"),
    ("runs", spec(training={"optimiser": "adam"}), "did you mean spec.training.optimizer?"),
    ("runs", spec(network={"learning_rate": 1}), "did you mean spec.training.learning_rate?"),
    ("runs", spec(training={"lr": 1}), "learning_rate, batch_size"),
    ("runs", spec(data={"standardise": True}), "builtin, size"),
    ("runs", {"json": {"epochs": 10.0}}, "without a decimal point"),
    ("runs", spec(training={"learning_rate": "0.1"}), "without quotation marks"),
    ("runs", spec(data={"x": [[0], [1]], "y": [0, 1]}), "[[0], [1]]"),
    ("runs", spec(data={"x": [[0], [1]]}), "spec.data.y: it is required. A row for each example"),
    ("runs", spec(data="moons"), "builtin, size"),
    ("runs", spec(network={"hidden": 4}), "square brackets"),
    ("runs", spec(network={"activation": "ReLU"}), "'relu'"),
    ("runs", spec(data={"upload": "table.csv"}), "upload the table"),
    ("sweeps", {"json": {}}, "training.learning_rate"),
    ("sweeps", grid({"learning_rate": [1]}), "did you mean training.learning_rate?"),
    ("sweeps", grid({"spec.seed": [1]}), "data, network, training, seed"),
    ("sweeps", grid({"seed": 1}), "square brackets"),
    ("runs?wiat=true", {"json": {}}, "it takes wait"),
    ("handout", {"json": {"hidden": [1, 1, 1, 1]}}, "hidden: give at most 3 items"),
    ("sweeps", grid({"seed": []}), "give 1 or more items"),
    ("runs/any/cancel", {}, "`Bearer` and the token"),
]


@pytest.mark.parametrize(("path", "sent", "advice"), SLIPS)
def test_a_slip_is_answered_with_advice(http, path, sent, advice):
    reply = http.post(f"/api/{path}", **sent)
    print(reply.text)
    assert reply.is_client_error
    assert advice in reply.json()["detail"]


def test_the_socket_gives_the_same_advice(client):
    with pytest.raises(RefusalError, match=r"did you mean change\.learning_rate"):
        client.do("edit", learning_rate=1)
