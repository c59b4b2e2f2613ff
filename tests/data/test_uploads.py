"""Training on a table."""

import json

import numpy as np
import pytest

from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.data.tables.encoding import table_dataset
from backprop_lab.data.tables.reading import ReadOptions, TableError, read_table
from backprop_lab.data.tables.table import Column, Table
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.spec import Spec
from tests.support.runs import outside


def read(data):
    return read_table(data, "table", ReadOptions(), 10_000, 10**7)


def people():
    yield ",CustomerID,remark,site,height,sex,pay,group"
    for n in range(40):
        height, sex = ("NA", "") if n == 5 else (150 + n * 7 % 31, "female" if n % 3 else "male")
        group = "?" if n >= 36 else "abc"[n % 4 % 3]
        yield f"{n},{900 + n * 3},note {n},here,{height},{sex},{1000.5 + n * n},{group}"


PEOPLE = read("\n".join(people()).encode())


def problem_of(table=PEOPLE.table, limits=None, **data):
    spec = Spec.model_validate({"data": {"upload": "id", **data}})
    return resolve(spec, limits or Limits(), {"id": table}.get)


def test_columns_that_are_no_inputs_start_unselected():
    reasons = [column["reason"] for column in PEOPLE.describe()["columns"]]
    assert reasons == ["row numbers", "an identifier", "free text", "one value", *[None] * 4]


def test_the_spec_is_filled_in_and_resolves_to_itself():
    problem = problem_of()
    assert problem.spec.data.model_dump() == {
        "upload": "id",
        "target": "group",
        "features": ["height", "sex", "pay"],
        "task": "classes",
        "test_fraction": 0.25,
        "seed": 0,
    }
    again = resolve(problem.spec, Limits(), lambda _: Table.from_bytes(PEOPLE.table.to_bytes()))
    assert again.spec == problem.spec
    assert again.dataset is problem.dataset


def test_inputs_are_encoded_from_the_training_rows_alone():
    dataset = problem_of().dataset
    assert dataset.axes == ("height", "sex = female", "sex = male", "pay")
    x = dataset.encode(dataset.coordinates)[: dataset.train]
    np.testing.assert_allclose(x[:, [0, 3]].mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(x[:, [0, 3]].std(axis=0), 1)
    assert (x[:, 1] + x[:, 2] == 1).all()
    (gap,) = dataset.coordinates[dataset.coordinates[:, 3] == 1025.5]
    assert gap[:3] == pytest.approx([dataset.coordinates[: dataset.train, 0].mean(), 1, 0])
    assert "Left out 4 rows with no “group”." in dataset.notes
    assert sum(note.startswith("Filled 1 missing cell") for note in dataset.notes) == 2


def test_the_split_is_stratified_and_seeded():
    first, second = (problem_of(seed=seed, test_fraction=1 / 3).dataset for seed in (0, 1))
    assert np.bincount(first.labels[first.train :]).tolist() == [6, 3, 3]
    assert not np.array_equal(first.coordinates, second.coordinates)


def test_a_regression_target_is_standardised():
    dataset = problem_of(target="pay").dataset
    training = dataset.y[: dataset.train]
    assert (training.mean(), training.std()) == pytest.approx((0, 1))
    pay = np.sort(dataset.target_scale.undo(dataset.y)[:, 0])
    np.testing.assert_allclose(pay, 1000.5 + np.arange(40) ** 2)


def test_an_input_that_gives_the_target_away_is_pointed_out():
    table = read(b"code,x,kind\n" + b"1,.5,a\n2,.7,b\n1,.9,a\n" * 10).table
    assert "“code” gives the target away" in problem_of(table).dataset.notes[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"upload": "other"}, "data.upload: there is no such upload"),
        ({"target": "age"}, "data.target: there is no column 'age'"),
        ({"target": "site"}, "never varies"),
        ({"target": "remark"}, "free text"),
        ({"task": "regression"}, "data.task: regression needs numbers"),
        ({"features": ["group"]}, "is the target"),
        ({"features": ["age"]}, "there is no input 'age'"),
        ({"table": read(b"a,b\n1e308,1\n-1e308,0\n1e308,1\n").table}, "“a” are too large"),
        ({"table": read(b"a,b\n,1\n,0\n").table, "features": ["a"]}, "empty in every training"),
    ],
)
def test_a_refusal_names_its_cause(data, message):
    with pytest.raises(RefusedError, match=message):
        problem_of(**data)


def test_one_hot_columns_count_towards_the_limit():
    limits = Limits(max_table_values=1000)
    assert problem_of(limits=limits).dataset.size == 36
    with pytest.raises(OverLimitError):
        problem_of(limits=limits, features=["remark"])


@pytest.mark.slow
def test_other_peoples_tables_read_as_expected_and_train():
    accuracy = {}
    for case in json.loads(outside("tables/expected.json").read_text()):
        data = outside(f"tables/{case['file']}").read_bytes()
        if "DAMAGED" in case["watch_for"]:
            with pytest.raises(TableError, match=r"line 1 .* padded with commas"):
                read(data)
            continue
        reading = read(data)
        table = reading.table
        assert (table.rows, len(table.columns)) == (case["rows"], case["n_columns"])
        assert bool(reading.options.header_row) == case["has_header"]
        named = {
            c.name.replace("unnamed 1", "") if case["has_header"] else f"col{place}": c
            for place, c in enumerate(table.columns)
        }
        assert {n: c.missing for n, c in named.items() if c.missing} == case["missing_by_column"]
        sums = {name: np.nansum(named[name].values) for name in case["numeric_column_sums"]}
        assert sums == pytest.approx(case["numeric_column_sums"])
        assert reading.describe()["target"] == table.columns[case["target_index"]].name

        run = Run(problem_of(table))
        dataset, before = run.problem.dataset, run.look().figures
        if "class_counts" in case:
            counts = dict(zip(dataset.outputs, np.bincount(dataset.labels), strict=True))
            assert counts == case["class_counts"]
        run.advance(run.timeline.first_step(100))
        assert run.look().figures.train_loss < before.train_loss * 0.7
        accuracy[case["file"]] = run.look().figures.test_accuracy
    assert accuracy["penguins.csv"] > 0.95
    assert accuracy["titanic.csv"] > 0.75


@pytest.mark.parametrize("seed", range(5))
def test_a_gap_is_standardised_to_exactly_zero(seed):
    values = np.random.default_rng(seed).normal(170, 9, 60)
    values[::7] = np.nan
    table = Table((Column("x", values), Column("y", np.arange(60.0) % 2)))
    x, _ = table_dataset(table, "y", ("x",), "classes", 0.25, 0).arrays("float64")
    assert np.count_nonzero(x[:, 1] == 0) == 9
