"""The manual's examples run, and the API keeps to its own description."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from backprop_lab.runs.snapshot import Snapshot
from tests.support.runs import ROOT, flat
from tests.support.server import COMMAND, Server


@pytest.mark.parametrize(
    ("heading", "program", "printed"),
    [
        pytest.param(
            "With curl",
            ["bash", "-eo", "pipefail", "-c"],
            r'5000,200,.*"predictions":\["class 1"\]',
            marks=pytest.mark.slow,
        ),
        ("With httpx", [sys.executable, "-c"], r"\['pass'\] Open it at http"),
        ("A client", [sys.executable, "-c"], r"Loss 0\.\d+ with \[\["),
    ],
    ids=["curl", "httpx", "websocket"],
)
def test_walk_through(server, heading, program, printed):
    manual = "".join((ROOT / f"docs/{page}.md").read_text() for page in ("api", "protocol"))
    script = re.search(rf"## {heading}\n.*?```\w+\n(.*?)```", manual, re.S)[1]
    output = subprocess.check_output(
        [*program, script], env=os.environ | {"LAB": server.url}, text=True
    )
    assert re.search(printed, output, re.S)


def test_rest_the_lab_and_the_command_give_the_same_bits(http, client, tmp_path):
    spec = {
        "data": {"builtin": "penguins"},
        "training": {"optimizer": "adam", "l2": 0.1},
        "seed": 4,
    }
    rest = http.post("/api/runs?wait=true", json={"spec": spec, "epochs": 60}).json()
    client.do("open", spec=spec)
    client.send("play", epochs_per_second=None, until_epoch=60)
    arrays = client.until(lambda frame: frame["epoch"] == 60)["arrays"]
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    command = json.loads(
        subprocess.check_output([COMMAND, "run", tmp_path / "spec.json", "--epochs", "60"])
    )
    assert command["theta"] == rest["theta"]
    assert np.array_equal(flat(arrays[f"theta.{n}"] for n in (1, 2, 3)), flat(rest["theta"]))


def test_a_link_reads_with_its_id_and_deletes_only_with_its_token(http):
    link = http.post("/api/links", json={"spec": {"seed": 3}, "view": {"example": 2}}).json()
    path = f"/api/links/{link['id']}"
    assert Snapshot.model_validate(http.get(path).json()["snapshot"]).spec.seed == 3
    for token, status in [(link["id"], 403), (link["token"], 204)]:
        assert http.delete(path, headers={"Authorization": f"Bearer {token}"}).status_code == status
    assert http.get(path).status_code == 404


@pytest.mark.slow
def test_schemathesis_finds_no_server_error_and_no_broken_reply(tmp_path):
    kept = ("status_code", "content_type", "response_schema")
    checks = ",".join(["not_a_server_error", *(f"{name}_conformance" for name in kept)])
    with Server(
        env={"BACKPROP_LAB_MAX_JOB_SECONDS": "2", "BACKPROP_LAB_MAX_WORK": "5000000"}
    ) as server:
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{server.url}/openapi.json",
        ]
        options = [
            "--checks",
            checks,
            "--seed",
            "1",
            "--max-examples",
            "10",
            "--suppress-health-check",
            "all",
        ]
        result = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-6000:]
