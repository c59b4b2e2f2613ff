import csv

import pytest

from backprop_lab.runs.limits import Limits
from backprop_lab.runs.snapshot import Snapshot, restore
from backprop_lab.server.web import replies
from backprop_lab.server.web.sweeps import EXAMPLE
from tests.support.runs import flat, run_of


def test_a_sweep_gives_its_rows_as_json_csv_curves_and_snapshots(http):
    reply = http.post("/api/sweeps?wait=true", json=EXAMPLE | {"epochs": 2})
    sweep = replies.NewSweep(**reply.json())
    assert (reply.status_code, sweep.status, len(sweep.results)) == (200, "done", 4)
    url, last = f"/api/sweeps/{sweep.id}", sweep.results[3]
    alone = run_of(EXAMPLE["spec"] | {"seed": 1, "training": {"learning_rate": 1}}, 2)
    assert flat(last.theta) == pytest.approx(alone.theta, abs=1e-9)

    lines = list(csv.DictReader(http.get(f"{url}/results.csv").text.splitlines()))
    assert float(lines[3]["train_loss"]) == last.train_loss
    assert replies.Curves(**http.get(f"{url}/histories").json()[3]).epochs == [0, 1, 2]
    snapshot = Snapshot.model_validate_json(http.get(f"{url}/3/snapshot").content)
    assert (restore(snapshot, Limits()).theta == flat(last.theta)).all()
    assert "rows 0 to 3" in http.get(f"{url}/4/snapshot").json()["detail"]


def test_a_sweep_is_cancelled_and_deleted(http):
    sweep = http.post("/api/sweeps", json=EXAMPLE | {"epochs": 10_000_000}).json()
    url, token = f"/api/sweeps/{sweep['id']}", {"Authorization": f"Bearer {sweep['token']}"}
    assert http.post(f"{url}/cancel", headers=token).json()["status"] == "cancelled"
    assert "cancelled" in http.get(f"{url}/events").text
    assert http.delete(url, headers=token).status_code == 204
    assert http.get(url).status_code == 404


def test_a_bad_grid_is_refused_before_it_is_queued(http):
    reply = http.post("/api/sweeps", json={"grid": {"training.speed": [1]}})
    assert reply.status_code == 422
    assert "training.speed" in reply.json()["detail"]
