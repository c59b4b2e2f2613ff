import csv
import json
from io import StringIO

import numpy as np
import pytest

from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.base.json_text import to_json
from backprop_lab.data.tables.table import no_tables
from backprop_lab.experiments.reports import SweepReport
from backprop_lab.experiments.requests import RunRequest, SweepRequest
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.experiments.sweep import Sweep
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.snapshot import restore
from tests.support.runs import EXPLODING, finish, flat
from tests.support.specs import random_spec

SMALL = {"data": {"size": 40}}


def sweep(spec, epochs, grid, saved=None):
    request = SweepRequest.model_validate({"spec": spec, "epochs": epochs, "grid": grid})
    return Sweep(request, Limits(), no_tables, saved)


def sent(task):
    text = to_json(task.report())
    report = json.loads(text)
    assert SweepReport.model_validate_json(text).model_dump() == report
    return report


def single(spec, params, epochs):
    spec = json.loads(json.dumps(spec))
    for path, value in params.items():
        part, _, name = path.rpartition(".")
        (spec.setdefault(part, {}) if part else spec)[name] = value
    request = RunRequest.model_validate({"spec": spec, "epochs": epochs})
    return finish(SingleRun(request, Limits(), no_tables))


def about(values, close):
    return {k: pytest.approx(v, **close) if isinstance(v, float) else v for k, v in values.items()}


def assert_rows_match_single_runs(spec, epochs, grid, tolerance=1e-9):
    task = finish(sweep(spec, epochs, grid))
    rows = sent(task)["results"]
    for index, row in enumerate(rows):
        alone = single(spec, row["params"], epochs)
        expected = alone.results() | {"status": alone.status}
        close = {"rel": tolerance, "abs": tolerance}
        assert flat(row["theta"]) == pytest.approx(flat(expected.pop("theta")), **close)
        for found, layer in zip(row["layers"], expected.pop("layers"), strict=True):
            assert found == about(layer, close)
        assert {name: row[name] for name in expected} == about(expected, close)
        opened = restore(task.snapshot(index), Limits())
        assert opened.problem.spec == alone.run.problem.spec
        assert (opened.step, opened.diverged) == (alone.run.step, alone.run.diverged)
        assert (opened.theta == flat(row["theta"])).all()
        assert opened.state == pytest.approx(alone.run.state, **close)
    return rows


@pytest.mark.parametrize("seed", range(24))
def test_each_row_agrees_with_its_single_run(seed):
    grid = [
        {"seed": [0, 7], "training.learning_rate": [0.003, 0.01]},
        {"training.l2": [0, 2], "training.l1": [0, 0.5]},
        {"data.seed": [1, 2], "data.noise": [0, 0.2], "seed": [3, 4]},
        {"data.seed": [1, 2], "network.init": ["he", "constant"], "network.init_scale": [0.1]},
        {"network.hidden": [[], [3]], "training.batch_size": [7, "full"], "data.seed": [0, 5]},
    ][seed % 5]
    assert_rows_match_single_runs(random_spec(seed), 2, grid)


@pytest.mark.parametrize(
    ("spec", "grid"),
    [
        ({"data": {"size": 700}}, {"seed": [1, 2], "training.learning_rate": [None, 0.2]}),
        ({}, {"data.builtin": ["xor", "iris", "wave", "moons", "circle"]}),
        (SMALL, {"training.optimizer": ["sgd", "adam"], "network": [{}, {"hidden": [2]}]}),
        (
            {"data": {"x": [[0], [1], [2]], "y": [[1], [3], [4]]}, "training": {"batch_size": 2}},
            {"network.theta": [[[[0, 1]]], [[[2, 3]]]], "data.shuffle": [False, True]},
        ),
    ],
)
def test_any_field_can_be_swept(spec, grid):
    assert_rows_match_single_runs(spec, 1, grid)


def test_float32_and_no_epochs():
    spec = SMALL | {"training": {"precision": "float32"}}
    assert_rows_match_single_runs(spec, 2, {"training.l2": [0, 1]}, tolerance=1e-5)
    assert_rows_match_single_runs(spec, 0, {"seed": [0, 1]}, tolerance=1e-5)


def test_the_last_field_changes_fastest():
    rows = sent(sweep(SMALL, 0, {"seed": [5, 6], "network.hidden": [[1], [2]]}))["results"]
    assert [(*row["params"].values(), len(row["theta"][0])) for row in rows] == [
        (5, [1], 1),
        (5, [2], 2),
        (6, [1], 1),
        (6, [2], 2),
    ]


def test_a_row_that_diverges_stops_where_its_single_run_does_and_leaves_the_rest_alone():
    grid = {"training.learning_rate": [0.01, 0.4, 0.02, 1e30]}
    rows = assert_rows_match_single_runs(EXPLODING, 60, grid)
    assert [row["status"] for row in rows] == ["done", "diverged", "done", "diverged"]
    calm = sent(finish(sweep(EXPLODING, 60, {"training.learning_rate": [0.01, 0.02]})))
    assert calm["results"] == rows[::2]


def test_a_sweep_ends_once_every_row_has_diverged():
    task = finish(sweep(EXPLODING, 10_000_000, {"training.learning_rate": [5, 50]}))
    assert (task.status, task.progress) == ("done", 1)
    assert {row["status"] for row in sent(task)["results"]} == {"diverged"}


def test_saving_between_any_two_steps_changes_nothing_and_every_report_is_valid():
    spec = EXPLODING | {"data": {"builtin": "plane", "size": 40}}
    arguments = spec, 6, {"training.learning_rate": [0.01, 1e20], "network.hidden": [[], [2]]}
    task, progress = sweep(*arguments), [0]
    while not task.finished:
        task.work(0)
        sent(task)
        assert all(np.isfinite(curve["train_loss"]).all() for curve in task.histories())
        restore(task.snapshot(2), Limits())
        progress.append(task.progress)
        task = sweep(*arguments, task.save())
    whole = finish(sweep(*arguments))
    assert (sent(task), task.histories()) == (sent(whole), whole.histories())
    assert progress == sorted(progress)
    assert len(progress) > 20


def test_a_large_sweep_is_split_into_stacks_without_mixing_up_its_rows():
    spec = {"network": {"hidden": [100, 100]}, **SMALL}
    assert len(assert_rows_match_single_runs(spec, 1, {"seed": list(range(11))})) == 11


def test_histories_are_short_and_run_from_start_to_end():
    spec = {"data": {"builtin": "xor"}}
    task = finish(sweep(spec, 1234, {"seed": [0, 1]}))
    curve, alone = task.histories()[1], single(spec, {"seed": 1}, 1234).history()
    assert (curve["epochs"][0], curve["epochs"][-1], curve["test_loss"]) == (0, 1234, None)
    assert 50 < len(curve["epochs"]) <= 200
    assert curve["train_loss"] == pytest.approx([alone[e]["train_loss"] for e in curve["epochs"]])


def test_results_as_csv():
    task = finish(sweep(SMALL, 1, {"network.hidden": [[2, 3]], "seed": [0, 1]}))
    rows = list(csv.DictReader(StringIO(task.results_csv())))
    assert [(row["network.hidden"], row["seed"], row["status"]) for row in rows] == [
        ("[2,3]", "0", "done"),
        ("[2,3]", "1", "done"),
    ]
    assert float(rows[1]["test_loss"]) == task.report()["results"][1]["test_loss"]


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ({"training.rate": [1]}, "training.rate: there is no such field"),
        ({"seed.low": [1]}, "low: there is no such field"),
        ({"nothing.here": [1]}, "nothing: there is no such field"),
        ({"seed": [0, -1]}, "with seed = -1: seed: "),
        ({"seed": [10**30]}, "seed: "),
        ({"seed": [[1]]}, "seed: "),
        ({"network.output": ["sigmoid", "softmax"]}, '"softmax": network.output: softmax over'),
        ({"network": [{}], "network.init": ["he"]}, "network.init is part of network"),
        ({"network.init_scale": [1, 1e308]}, "with network.init_scale = 1e.?308: .* overflows"),
    ],
)
def test_a_bad_combination_is_refused_by_name(grid, cause):
    with pytest.raises(RefusedError, match=f"^grid: .*{cause}"):
        sweep({}, 1, grid)


@pytest.mark.parametrize(
    ("spec", "grid", "cause"),
    [
        ({}, {"seed": [0] * 10_000, "training.l2": [0] * 10_000}, "combinations"),
        ({}, {"data.seed": list(range(1001))}, "combinations of data.seed"),
        ({}, {"network.hidden": [[2], [5000]]}, "units in a layer"),
        ({"network": {"hidden": [900, 900]}}, {"seed": list(range(100))}, "weights"),
        ({"data": {"size": 100_000}}, {"seed": list(range(1000))}, "networks × examples"),
    ],
)
def test_a_sweep_past_a_limit_is_refused(spec, grid, cause):
    with pytest.raises(OverLimitError, match=cause):
        sweep(spec, 1, grid)


@pytest.mark.parametrize("index", [-1, 2])
def test_there_is_no_snapshot_of_a_row_that_does_not_exist(index):
    with pytest.raises(RefusedError, match="rows 0 to 1"):
        sweep(SMALL, 0, {"seed": [0, 1]}).snapshot(index)
