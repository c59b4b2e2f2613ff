import json
import os
import subprocess

import pytest

from backprop_lab.server.settings import Settings
from tests.support.server import COMMAND

pytestmark = pytest.mark.slow


def command(folder, *arguments):
    env = os.environ | {"BACKPROP_LAB_DATA_DIR": str(folder / "data")}
    return subprocess.run([COMMAND, *arguments], env=env, capture_output=True, text=True)


def test_prune_says_what_it_deletes(tmp_path):
    store = Settings(data_dir=tmp_path / "data").store
    store.prepare()
    id, _ = store.items.add("link", b"old")
    assert "Would delete 1 link" in command(tmp_path, "prune", "--older-than=0", "--dry-run").stdout
    assert "number of days" in command(tmp_path, "prune", "--older-than=-1").stderr
    assert store.items.has("link", id)
    assert "Deleted 1 link" in command(tmp_path, "prune", "--older-than=0").stdout
    assert not store.items.has("link", id)


def test_only_the_server_creates_a_database(tmp_path):
    (tmp_path / "spec.json").write_text("{}")
    ran = command(tmp_path, "run", tmp_path / "spec.json", "--epochs", "2")
    assert json.loads(ran.stdout)["epoch"] == 2
    assert "no database" in command(tmp_path, "prune", "--older-than=1").stderr
    assert not (tmp_path / "data").exists()


def test_a_database_that_cannot_be_used_gets_one_line_without_its_password(tmp_path):
    (tmp_path / "text").write_text("not a database " * 100)
    for url in (
        f"postgresql://me:secret@/lab?host={tmp_path}",
        "mysql://me:secret@/lab",
        f"sqlite:///{tmp_path}/text",
    ):
        ended = command(tmp_path, "--port", "0", "--database-url", url)
        assert (ended.returncode, ended.stderr.count("\n")) == (1, 1)
        assert "secret" not in ended.stderr
