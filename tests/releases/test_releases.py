"""What each release stored must open whole in this one. record.py makes a release's folder."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import numpy as np
import pytest

from tests.support.classes import ok
from tests.support.client import lab_client
from tests.support.runs import flat
from tests.support.server import Server

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def assert_holds(now, then):
    """Later releases may add fields, but not lose or change any."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_holds(now[name], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then)


@each_release
def test_its_run_file_opens(release, http):
    then = json.loads((release / "expected.json").read_text())["trace"]
    moment = ok(http.post("/api/imports/run", files={"file": (release / "run.json").read_bytes()}))
    assert moment["view"] == {"example": 3}
    now = ok(http.post("/api/trace", json={"snapshot": moment["snapshot"]}))
    assert (now["step"], now["rows"]) == (then["step"], then["rows"])
    np.testing.assert_allclose(flat(now["next_theta"]), flat(then["next_theta"]), atol=1e-9)


@each_release
def test_its_database_opens(release, tmp_path):
    expected = json.loads((release / "expected.json").read_text())
    database = shutil.copy(release / "backprop-lab.sqlite3", tmp_path)
    with Server("--database-url", f"sqlite:///{database}") as server:
        for path, then in expected["replies"].items():
            headers = {"X-Class-Key": expected["class_key"]}
            now = httpx.get(server.url + path, headers=headers, timeout=30).raise_for_status()
            if path.endswith(".csv"):
                assert now.text == then
            else:
                assert_holds(now.json(), json.loads(then))
        with lab_client(server, additional_headers=expected["student"]) as lab:
            assert_holds(lab.do("own")["moment"]["snapshot"], expected["snapshot"])


@each_release
def test_a_students_work_is_their_first_run_and_is_counted(release, tmp_path):
    expected = json.loads((release / "expected.json").read_text())
    database = shutil.copy(release / "backprop-lab.sqlite3", tmp_path)
    with (
        Server("--database-url", f"sqlite:///{database}") as server,
        httpx.Client(base_url=server.url, headers=expected["student"]) as student,
    ):
        runs = f"/api/class/students/{ok(student.get('/api/class'))['id']}/runs"
        [card] = ok(student.get(runs))["runs"]
        assert card["summary"]["epoch"] == 5
        assert_holds(ok(student.get(f"{runs}/{card['id']}"))["snapshot"], expected["snapshot"])
    with closing(sqlite3.connect(database)) as stored:
        sizes = "SELECT size FROM items UNION ALL SELECT size FROM jobs"
        total = f"SELECT sum(size) FROM ({sizes} UNION ALL SELECT size FROM kept_runs)"
        assert stored.execute(f"SELECT bytes - ({total}) FROM usage").fetchone() == (0,)
