import csv
import json
from io import StringIO

import pytest

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import to_json
from backprop_lab.data.tables.table import no_tables
from backprop_lab.experiments.reports import RunReport
from backprop_lab.experiments.requests import RunRequest
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.runs.limits import Limits
from tests.support.runs import EXPLODING, finish, run_of
from tests.support.specs import random_spec

XOR = {"data": {"builtin": "xor"}, "network": {"hidden": [2]}}


def task_of(spec, epochs, saved=None):
    request = RunRequest.model_validate({"spec": spec, "epochs": epochs})
    return SingleRun(request, Limits(), no_tables, saved)


def sent(task):
    text = to_json(task.report())
    assert RunReport.model_validate_json(text).model_dump() == json.loads(text)
    return json.loads(text)


OVERFLOWING = EXPLODING | {"training": {"learning_rate": 1e9}}


@pytest.mark.parametrize("spec", [*map(random_spec, range(6)), OVERFLOWING])
def test_saving_after_every_step_gives_the_bits_of_a_plain_run(spec):
    task = task_of(spec, 2)
    while not task.finished:
        assert 0 <= task.progress < 1
        task.work(0)
        sent(task)
        task = task_of(spec, 2, task.save())
    run = run_of(spec, 2)
    assert task.run.state.tobytes() == run.state.tobytes()
    assert task.run.history.records() == run.history.records()
    assert (task.status, task.progress) == ("diverged" if spec is OVERFLOWING else "done", 1)


def test_no_epochs_only_evaluates():
    task = task_of({"data": {"builtin": "wave"}}, 0)
    report = sent(task)
    assert (task.status, report["step"], report["train_accuracy"]) == ("done", 0, None)
    assert report["spec"]["network"]["output"] == "linear"


@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_the_cost_is_that_of_a_full_batch(reduction):
    task = finish(task_of(XOR | {"training": {"l2": 1, "reduction": reduction}}, 3))
    assert task.report()["cost"] == pytest.approx(task.run.look().trace.cost)


def test_a_finished_run_continues_for_more_epochs():
    longer = finish(task_of(XOR, 700, finish(task_of(XOR, 400)).save()))
    whole = finish(task_of(XOR, 700))
    assert (sent(longer), longer.history()) == (sent(whole), whole.history())


def test_every_epoch_is_kept_up_to_ten_thousand():
    task = finish(task_of(XOR, 10_000))
    assert [row["epoch"] for row in task.history()] == list(range(10_001))
    longer = finish(task_of(XOR, 10_100, task.save()))
    worst = max(row["train_loss"] for row in task.history())
    assert max(row["train_loss"] for row in longer.history()) == worst


def test_history_as_csv():
    task = finish(task_of(XOR, 3))
    rows = list(csv.DictReader(StringIO(task.history_csv())))
    assert [float(row["train_loss"]) for row in rows] == [r["train_loss"] for r in task.history()]
    assert {row["test_loss"] for row in rows} == {""}


def test_a_bad_spec_is_refused_at_once():
    with pytest.raises(RefusedError, match=r"^network\.output"):
        task_of({"network": {"output": "softmax"}}, 1)
