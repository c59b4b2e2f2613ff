"""Each way of installing gives a command that runs the lab from any folder."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import distributions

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
    pins = ROOT / "requirements-dev.txt"
    pip(tmp_path / "env/bin/python", "install", "--no-compile", "-c", pins, package)

    (installed,) = distributions(
        name="backprop-lab", path=[*tmp_path.glob("env/lib/*/site-packages")]
    )
    assert "CC-BY-SA-3.0" in installed.metadata["License-Expression"]
    files = installed.metadata.get_all("License-File")
    licences = "".join(installed.read_text(f"licenses/{file}") for file in files)
    assert "SmartBear Software" in licences
    assert "https://creativecommons.org/licenses/by-sa/3.0/" in licences

    assert {file.parts[0] for file in installed.files if file.suffix == ".py"} == {"backprop_lab"}

    (tmp_path / "app.py").write_text("raise SystemExit('this is somebody else')")
    code = "import backprop_lab as lab; print(lab.train({'data': {'builtin': 'iris'}}, 2).epoch)"
    imported = subprocess.check_output([tmp_path / "env/bin/python", "-c", code], cwd=tmp_path)
    assert imported.strip() == b"2"
    assert installed.locate_file("backprop_lab/py.typed").exists()

    command = [tmp_path / "env/bin/backprop-lab"]
    with Server(command=command, cwd=tmp_path) as server, httpx.Client(base_url=server.url) as http:
        files = re.findall(r'"(static/[^"]+)"', http.get("/").text)
        assert len(files) > 20
        assert {http.get(path).status_code for path in files} == {200}
        large = {"spec": {"data": {"builtin": "penguins"}, "network": {"hidden": [64]}}}
        assert http.post("/api/trace", json=large, timeout=30).json()["cost"] > 0
        with lab_client(server) as client:
            assert client.do("open", spec={})["step"] == 0


def test_make_names_the_python_that_it_needs_and_replaces_an_old_environment(tmp_path):
    def make(python):
        command = ["make", ".venv/.run", f"PYTHON={python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    # An empty package takes the lab's place, and a Python that says it is 3.9 a real one's.
    shutil.copy(ROOT / "Makefile", tmp_path)
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "empty"\nversion = "1"\n')
    (tmp_path / "requirements-dev.txt").touch()
    subprocess.run([sys.executable, "-m", "venv", tmp_path / ".venv"], check=True)
    (packages,) = tmp_path.glob(".venv/lib/*/site-packages")
    (packages / "old.pth").write_text("import sys; sys.version_info = (3, 9, 0)\n")

    refused = make(".venv/bin/python")
    assert refused.returncode
    assert "needs Python 3.11 or newer" in refused.stderr
    assert make(sys.executable).returncode == 0
    assert not (packages / "old.pth").exists()
