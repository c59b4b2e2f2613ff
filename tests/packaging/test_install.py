"""Each way of installing gives a command that runs the lab from any folder."""

import re
import subprocess
import sys

import httpx
import pytest

from tests.support.client import lab_client
from tests.support.runs import ROOT
from tests.support.server import Server

pytestmark = pytest.mark.slow


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_lab_runs_from_another_folder(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    pip(tmp_path / "env/bin/python", "install", "-c", ROOT / "requirements-dev.txt", package)

    command = [tmp_path / "env/bin/backprop-lab"]
    with Server(command=command, cwd=tmp_path) as server, httpx.Client(base_url=server.url) as http:
        files = re.findall(r'"(static/[^"]+)"', http.get("/").text)
        assert len(files) > 20
        assert {http.get(path).status_code for path in files} == {200}
        large = {"spec": {"data": {"builtin": "penguins"}, "network": {"hidden": [64]}}}
        assert http.post("/api/trace", json=large, timeout=30).json()["cost"] > 0
        with lab_client(server) as client:
            assert client.do("open", spec={})["step"] == 0
