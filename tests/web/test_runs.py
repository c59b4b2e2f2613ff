import csv
import json

import pytest

from backprop_lab.runs.limits import Limits
from backprop_lab.runs.snapshot import Snapshot, restore
from backprop_lab.server.web import replies
from tests.support.runs import EXPLODING, flat, run_of

SPEC = {"data": {"builtin": "moons", "size": 60}, "training": {"optimizer": "adam"}}


def train(http, epochs, spec=SPEC, wait=True):
    reply = http.post("/api/runs", params={"wait": wait}, json={"spec": spec, "epochs": epochs})
    assert reply.status_code == (200 if wait else 202), reply.text
    run = reply.json()
    replies.NewRun.model_validate(run)
    return run, f"/api/runs/{run['id']}", {"Authorization": f"Bearer {run['token']}"}


@pytest.mark.parametrize("epochs", [0, 7])
def test_a_run_gives_the_bits_of_the_engine(http, server, epochs):
    run, url, _ = train(http, epochs)
    expected = run_of(SPEC, epochs).theta
    assert (run["status"], run["epoch"], run["progress"]) == ("done", epochs, 1)
    assert (flat(run["theta"]) == expected).all()
    assert run["lab_url"] == f"{server.url}/#run={run['id']}"
    del run["token"]
    assert http.get(url).json() == run
    snapshot = Snapshot.model_validate_json(http.get(f"{url}/snapshot").content)
    assert (restore(snapshot, Limits()).theta == expected).all()


def test_a_run_is_followed_cancelled_and_continued_as_if_never_stopped(http):
    _, url, token = train(http, 10_000_000, wait=False)
    assert http.post(f"{url}/continue", json={"epochs": 1}, headers=token).status_code == 409
    with http.stream("GET", f"{url}/events") as stream:
        events = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        assert next(event for event in events if event["progress"])["status"] == "running"
        stopped = http.post(f"{url}/cancel", headers=token).json()
        assert list(events)[-1]["status"] == stopped["status"] == "cancelled"
    run = http.post(f"{url}/continue?wait=true", json={"epochs": 3}, headers=token).json()
    assert (run["status"], run["epoch"]) == ("done", stopped["epoch"] + 3)
    assert (flat(run["theta"]) == run_of(SPEC, run["epoch"]).theta).all()


def test_history_traces_and_predictions(http):
    run, url, _ = train(http, 4)
    history = [replies.HistoryRow(**row) for row in http.get(f"{url}/history").json()]
    assert [row.epoch for row in history] == [0, 1, 2, 3, 4]
    lines = csv.DictReader(http.get(f"{url}/history?format=csv").text.lstrip("\ufeff").splitlines())
    assert [float(line["train_loss"]) for line in lines] == [row.train_loss for row in history]

    first, last = http.get(f"{url}/trace?step=0").json(), http.get(f"{url}/trace").json()
    assert first == http.post("/api/trace", json={"spec": SPEC}).json()
    assert replies.StepTrace(**last).theta == run["theta"]
    assert http.get(f"{url}/trace?step={run['step'] - 1}").json()["next_theta"] == run["theta"]
    assert "steps 0 to 12" in http.get(f"{url}/trace?step=13").json()["detail"]

    answer = replies.Predictions(**http.post(f"{url}/predict", json={"rows": last["x"]}).json())
    assert flat(answer.outputs) == pytest.approx(flat(last["a"][-1]))


def test_a_run_that_diverges_says_so_and_cannot_continue(http):
    run, url, token = train(http, 500, EXPLODING)
    assert run["status"] == "diverged"
    assert http.post(f"{url}/continue", json={"epochs": 1}, headers=token).status_code == 409


def test_only_the_token_changes_a_run(http):
    run, url, token = train(http, 0)
    for headers in {}, {"Authorization": f"Bearer {run['id']}"}, train(http, 0)[2]:
        assert http.delete(url, headers=headers).status_code == 403
        assert http.post(f"{url}/cancel", headers=headers).status_code == 403
        assert http.post(f"{url}/continue", json={"epochs": 1}, headers=headers).status_code == 403
    assert http.post(f"{url}/cancel", headers=token).json()["status"] == "done"
    assert http.get(f"/api/sweeps/{run['id']}").status_code == 404
    assert http.delete(url, headers=token).status_code == 204
    for part in "", "?wait=true", "/events", "/history", "/trace", "/snapshot":
        assert http.get(url + part).status_code == 404


@pytest.mark.parametrize(
    ("request_line", "body", "status", "start"),
    [
        ("POST /api/runs", '{"epochs": -1}', 422, "epochs: "),
        ("POST /api/runs", "{", 422, "Invalid JSON"),
        ("POST /api/runs", '{"spec": {"network": {"hidden": [9999]}}}', 422, "network.hidden: "),
        ("POST /api/runs", '{"spec": {"data": {"upload": "gone"}}}', 422, "data.upload: "),
        ("POST /api/runs?wait=perhaps", "{}", 422, "wait: "),
        ("GET /api/runs", "", 405, "method: use POST"),
        ("PUT /api/runs/any", "", 405, "method: use GET, DELETE"),
    ],
)
def test_errors_name_the_field(http, request_line, body, status, start):
    reply = http.request(*request_line.split(), content=body)
    assert reply.status_code == status
    assert reply.json()["detail"].startswith(start)
