import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.exports.scripts import numpy_script, pytorch_script
from backprop_lab.runs.edits import Change
from backprop_lab.runs.run import Run
from tests.support.runs import flat, problem_of, run_of
from tests.support.specs import random_spec


def execute(script):
    names = {}
    with np.errstate():
        exec(script, names)
    return names


def theta_in(names, number):
    if f"Theta{number}" in names:
        return names[f"Theta{number}"]
    weights = names[f"W{number}"]
    return np.c_[names.get(f"b{number}", np.zeros(len(weights))), weights]


def assert_carries_on(run, capsys, epochs=2, notation="theta"):
    compile(pytorch_script(run, notation), "pytorch.py", "exec")
    names = execute(numpy_script(run, notation, epochs))
    assert ("W1" in names) == (notation == "wb")
    run.advance(run.timeline.first_step(run.epoch + epochs))
    theta = flat(theta_in(names, n + 1) for n in range(len(run.problem.architecture.shapes)))
    assert theta == pytest.approx(run.theta, rel=1e-9, abs=1e-9)
    figures, line = run.look().figures, capsys.readouterr().out.splitlines()[-1]
    losses = [loss for loss in (figures.train_loss, figures.test_loss) if loss is not None]
    assert line.startswith(f"epoch {run.epoch}:")
    assert [float(n) for n in re.findall(r"loss ([^,]+)", line)] == pytest.approx(losses)
    return names


@pytest.mark.parametrize("notation", ["theta", "wb"])
@pytest.mark.parametrize("seed", range(48))
def test_the_script_carries_on_as_the_engine_does(seed, notation, capsys):
    run = run_of(random_spec(seed))
    run.advance(seed % 7)
    assert_carries_on(run, capsys, notation=notation)


@pytest.mark.slow
@pytest.mark.parametrize("notation", ["theta", "wb"])
def test_the_pytorch_script_carries_on_as_the_engine_does(notation):
    import torch

    usual = torch.get_default_dtype()
    for seed in range(24):
        run = run_of(random_spec(seed))
        run.advance(seed % 7)
        layers = execute(pytorch_script(run, notation, 2))["network"].layers
        torch.set_default_dtype(usual)
        run.advance(run.timeline.first_step(run.epoch + 2))
        for layer, theta in zip(layers, run.problem.architecture.matrices(run.theta), strict=True):
            assert layer.weight.detach().numpy() == pytest.approx(theta[:, 1:], 1e-7, 1e-7)
            bias = 0 if layer.bias is None else layer.bias.detach().numpy()
            assert theta[:, 0] == pytest.approx(bias, 1e-7, 1e-7)


@pytest.mark.parametrize("batch_size", [3, "full"])
def test_the_settings_in_force_are_used(batch_size, capsys):
    run = run_of({"data": {"size": 60}, "training": {"optimizer": "adam"}})
    run.advance(4)
    run.edit(Change(learning_rate=0.02, batch_size=batch_size, l2=2.0, l1=0.1))
    assert_carries_on(run, capsys)


def test_an_optimiser_that_pytorch_lacks_is_spelt_out(monkeypatch):
    monkeypatch.setitem(OPTIMISERS, "rmsprop", replace(OPTIMISERS["rmsprop"], in_pytorch=None))
    script = pytorch_script(run_of({"training": {"optimizer": "rmsprop"}}))
    compile(script, "pytorch.py", "exec")
    assert "parameter.copy_(w - alpha * g / (torch.sqrt(s) + 1e-" in script


def test_typed_examples_keep_their_order(capsys):
    data = {"x": [[0], [1], [2]], "y": [[1], [3], [4]]}
    assert_carries_on(run_of({"data": data, "training": {"batch_size": 2}}), capsys)


@pytest.mark.parametrize("data", ["moons", "iris"])
def test_saturated_outputs_give_finite_losses(data, capsys):
    network = {"hidden": [], "init_scale": 5000}
    assert_carries_on(run_of({"data": {"builtin": data, "size": 40}, "network": network}), capsys)


def test_large_arrays_are_compressed(capsys):
    run = run_of({"data": {"builtin": "digits20", "size": 100}, "training": {"batch_size": 20}})
    assert len(numpy_script(run)) < 300_000
    assert_carries_on(run, capsys)


def test_names_stay_text(capsys):
    problem = problem_of({"data": {"builtin": "xor"}})
    inputs, outputs = ("<script>{{ 1 }}", '"""\nraise SystemExit\n"""'), ("'\\", "=1+1\r\0\u2028é")
    dataset = replace(problem.dataset, inputs=inputs, outputs=outputs)
    names = assert_carries_on(Run(replace(problem, dataset=dataset)), capsys)
    assert (names["INPUTS"], names["OUTPUTS"]) == (list(inputs), list(outputs))


def test_the_script_stands_alone(tmp_path):
    script = numpy_script(run_of({"training": {"precision": "float32"}}), epochs=3)
    (tmp_path / "network.py").write_text(script, "utf-8")
    done = subprocess.run([sys.executable, "network.py"], cwd=tmp_path, capture_output=True)
    assert (len(done.stdout.splitlines()), done.stderr) == (3, b"")
    assert re.findall(r"^(?:import|from) (\w+)", script, re.MULTILINE) == ["zlib", "numpy"]
