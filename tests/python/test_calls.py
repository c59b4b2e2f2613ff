"""`import backprop_lab`, beside the REST API."""

import json
import pickle
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import numpy as np
import pytest

import backprop_lab as lab
from backprop_lab.runs.run import Run
from tests.support.runs import ROOT

SPEC = {"data": {"builtin": "penguins"}, "training": {"optimizer": "adam", "l2": 0.1}, "seed": 4}


def plain(value):
    if isinstance(value, np.ndarray):
        return np.where(value == value, value, None).tolist()
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, dict) or hasattr(value, "__dict__"):
        fields = value if isinstance(value, dict) else vars(value)
        return {name: plain(each) for name, each in fields.items() if name[0] != "_"}
    return value


def test_one_step_has_the_servers_names_and_bits(http):
    trace = lab.trace(SPEC)
    assert plain(trace) == http.post("/api/trace", json={"spec": SPEC}).json()
    checked = http.post("/api/gradient-check", json={"spec": SPEC}).json()
    assert plain(lab.gradient_check(SPEC)) == checked
    case = {"spec": {"data": {"builtin": "xor"}, "network": {"theta": [[[0.1, 0.2, 0.3]]]}}}
    case["gradient"] = [-matrix for matrix in lab.trace(case["spec"]).gradient]
    diagnosis = lab.diagnose(**case)
    assert plain(diagnosis) == http.post("/api/diagnose", json=plain(case)).json()
    assert diagnosis.mistakes[0].parts[0].label == "Flipped sign"


def test_a_run_has_the_servers_names_and_bits_however_it_is_sliced(http):
    stored = http.post("/api/runs?wait=true", json={"spec": SPEC, "epochs": 30}).json()
    path, run = f"/api/runs/{stored['id']}", lab.train(SPEC, 10)
    run.theta[0][:] = run.trace().theta[0][:] = 0
    run.trace(3)
    assert plain(run.train(20)).items() <= stored.items()
    assert run.history == http.get(f"{path}/history").json()
    assert plain(run.trace(17)) == http.get(f"{path}/trace?step=17").json()
    rows = [[40, 18, 190, 3800], [48, None, 215, 5200]]
    predicted = http.post(f"{path}/predict", json={"rows": rows}).json()
    assert plain(run.predict(np.array(rows, float))) == predicted
    assert run.predict(rows[0]).predictions.tolist() == predicted["predictions"][:1]


def test_a_sweep_has_the_servers_names_and_bits(http):
    body = {"spec": SPEC, "epochs": 5, "grid": {"seed": [0, 1], "network.hidden": [[2], [3]]}}
    stored = http.post("/api/sweeps?wait=true", json=body).json()
    grid = {"seed": range(2), "network.hidden": np.array([[2], [3]])}
    assert plain(lab.sweep(SPEC, grid, 5)).items() <= stored.items()


def test_a_run_file_with_a_table_goes_both_ways(http, tmp_path):
    table = "size,kind\n" + "".join(f"{n},{'ab'[n > 9]}\n" for n in range(20))
    upload = http.post("/api/datasets", files={"file": table}).json()["id"]
    exported = http.post("/api/exports/run", json={"spec": {"data": {"upload": upload}}})
    (path := tmp_path / "run.json").write_bytes(exported.content)
    run = lab.load(path).train(50)
    assert run.predict([0, 19]).predictions.tolist() == ["a", "b"]
    run.save(path)
    snapshot = http.post("/api/imports/run", files={"file": path.read_bytes()}).json()["snapshot"]
    assert http.post("/api/trace", json={"snapshot": snapshot}).json()["theta"] == plain(run.theta)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: lab.train({"network": {"hiden": [2]}}), "did you mean spec.network.hidden"),
        (lambda: lab.train({"network": {"hidden": [2000]}}), "past the limit of 1,024 units"),
        (lambda: lab.train({"data": {"x": [0, np.nan], "y": [0, 1]}}), "finite"),
        (lambda: lab.train({"data": {"x": [0, 1], "y": ["a", "b"]}}), "a column of its own"),
        (lambda: lab.train({"data": {"x": np.ones((2, 3, 3)), "y": [0, 1]}}), "reshape"),
        (lambda: lab.train("moons"), "spec: "),
        (lambda: lab.train(epochs=0).train(-1), "epochs: "),
        (lambda: lab.train(epochs=0).trace(1), "steps 0 to 0"),
        (lambda: lab.train(epochs=0).predict([[1, 2, 3]]), "it has 3 values"),
        (lambda: lab.load(ROOT / "package.json"), "not a run saved by Backprop Lab"),
    ],
)
def test_a_refusal_is_a_value_error_with_advice(call, advice):
    with pytest.raises(ValueError, match=advice):
        call()


def test_a_copy_trains_by_itself():
    run = lab.train(SPEC, 5)
    before = plain(run.trace())
    for copy in deepcopy(run), pickle.loads(pickle.dumps(run)):
        assert plain(copy.train(5)) == plain(lab.train(SPEC, 10))
    assert plain(run.trace()) == before


def test_threads_take_turns_at_one_run():
    run = lab.train(SPEC, 0)
    with ThreadPoolExecutor() as threads:
        list(threads.map(run.train, [30] * 3))
    assert plain(run) == plain(lab.train(SPEC, 90))


def test_truth_values_are_classes_and_come_back_as_labels():
    x, y = [0, 1, 2, 3], [False, False, True, True]
    run = lab.train({"data": {"x": x, "y": y}}, 500)
    assert (run.predict(x).labels == y).all()


def test_results_are_short_to_print():
    run = lab.train({"data": {"builtin": "digits20", "size": 50}}, 1)
    results = [run, run.trace(), run.predict(np.zeros((99, 400))), lab.gradient_check()]
    results.append(lab.sweep({}, {"seed": range(50)}, 0))
    assert max(len(repr(each)) for each in results) < 120
    assert repr(run).startswith("Run(status='done', epoch=1, train_loss=")


def test_an_interrupted_run_stops_at_a_whole_step_and_goes_on(monkeypatch, request):
    # A process that a script starts in the background ignores Ctrl+C.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    run, train_for = lab.train(SPEC, 0), Run.train_for

    def interrupted(self, *arguments):
        signal.raise_signal(signal.SIGINT)
        train_for(self, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Run, "train_for", interrupted)
        with pytest.raises(KeyboardInterrupt):
            run.train(10**4)
    assert (run.status, run.step > 0) == ("cancelled", True)
    assert plain(run.train(1)) == plain(lab.train(SPEC, run.epoch))


def test_the_manuals_examples_print_what_they_say_and_need_no_server(tmp_path):
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S))
    said = re.findall(r"^print.*  # (.*)", code, re.M)
    code += "import sys, json; print(json.dumps(list(sys.modules)))"
    *printed, modules = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, text=True
    ).splitlines()
    assert printed == said
    assert not {"fastapi", "uvicorn", "sqlalchemy", "backprop_lab.server"} & {*json.loads(modules)}
