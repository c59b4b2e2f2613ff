import json

import numpy as np
import pytest
from pydantic import ValidationError

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.table import Column, Table, no_tables
from backprop_lab.exports.run_file import RunFile, make_run_file
from backprop_lab.runs.edits import Change
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.snapshot import take_snapshot
from backprop_lab.runs.spec import Spec
from tests.support.run_files import open_run_file
from tests.support.runs import run_of

TABLE = Table(
    (Column("size", np.sin(np.arange(20))), Column("kind", np.arange(20.0) % 2, ("a", "b")))
)
TABLES = {"mine": TABLE}.get


def table_run():
    spec = Spec.model_validate({"data": {"upload": "mine", "target": "kind"}})
    return Run(resolve(spec, Limits(), TABLES))


def saved(run, view=None):
    return json.loads(make_run_file(take_snapshot(run), TABLES, view or {}).model_dump_json())


@pytest.mark.parametrize(("make", "table"), [(lambda: run_of({}), None), (table_run, TABLE)])
def test_a_run_opens_without_a_store_and_goes_on_with_the_same_bits(make, table):
    run = make()
    run.advance(7)
    run.edit(Change(learning_rate=0.2))
    file = RunFile.model_validate_json(json.dumps(saved(run, {"neuron": [2, 1]})))
    opened, found = open_run_file(file)
    run.advance(40)
    opened.advance(40)
    assert (opened.state == run.state).all()
    assert (found, file.view) == (table, {"neuron": [2, 1]})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2, "more": 1}, "newer Backprop Lab"),
        ({"format": "other"}, "not a run saved by"),
        ({"view": {"a": "x" * 70_000}}, "at most 65,536"),
        ({"view": {"a": float("nan")}}, "view"),
    ],
)
def test_other_files_are_refused(change, cause):
    with pytest.raises(ValidationError, match=cause):
        RunFile.model_validate(saved(run_of({})) | change)


@pytest.mark.parametrize("table", [None, "abc", "é", "AAAA"])
def test_a_missing_or_damaged_table_is_refused(table):
    file = RunFile.model_validate(saved(table_run()) | {"table": table})
    with pytest.raises(RefusedError, match=r"^table: "):
        open_run_file(file)


def test_a_run_whose_table_has_gone_cannot_be_saved():
    with pytest.raises(RefusedError, match=r"^data\.upload: "):
        make_run_file(take_snapshot(table_run()), no_tables, {})
