import numpy as np
import pytest

from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.data.tables.reading import ReadOptions, read_table
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.predictions import predict
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.spec import Spec
from tests.support.runs import run_of


def rent(area, town):
    return 10 * area + (300 if town == "Bath" else 0)


@pytest.fixture(scope="module")
def rents():
    flats = [(20 + n, ["Bath", "Hull", "Hull"][n % 3]) for n in range(60)]
    text = "id,area,town,rent\n" + "".join(f"{a},{a},{t},{rent(a, t)}\n" for a, t in flats)
    table = read_table(text.encode(), "rents", ReadOptions(), 100, 10**5).table
    spec = Spec.model_validate({"data": {"upload": "id"}, "network": {"hidden": []}})
    run = Run(resolve(spec, Limits(max_examples=100), lambda _: table))
    run.advance(2000)
    return run


def test_predictions_are_in_the_users_units(rents):
    rows = [{"area": 50, "town": "Bath", "id": 1}, ["50,0", " BATH "], ["1e2", "Hull"]]
    reply = predict(rents, rows)
    assert reply["predictions"] == pytest.approx([800, 800, 1000], abs=0.01)
    assert (reply["classes"], reply["notes"]) == (None, [])


def test_missing_values_are_filled_as_in_training(rents):
    dataset = rents.problem.dataset
    mean = dataset.coordinates[: dataset.train, 0].mean()
    reply = predict(rents, [[None, "NA"], {"rent": 5}, ["?", ""]])
    assert reply["predictions"] == pytest.approx([rent(mean, "Hull")] * 3, abs=0.01)
    assert "3 missing cells of “area”" in reply["notes"][0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([50, "York"], "rows.1.town: the table has no category “York”"),
        (["big", "Bath"], "rows.1.area: “big” is not a number"),
        (["1,200", "Bath"], "could be 1.2 or 1200"),
        ([[1], "Bath"], "a number, text or null"),
        ([10**400, "Bath"], "too large"),
        ([float("inf"), "Bath"], "infinite"),
        ([1e308, "Bath"], "rows.1: its numbers overflow"),
        ([50], "it has 1 value, but the inputs are area and town"),
        ({"aera": 50, "town": "Bath"}, "no column “aera”"),
    ],
)
def test_a_refusal_names_the_row_and_its_cause(rents, row, message):
    with pytest.raises(RefusedError, match=message):
        predict(rents, [[50, "Bath"], row])


def test_the_number_of_rows_is_limited(rents):
    with pytest.raises(OverLimitError):
        predict(rents, [[50, "Bath"]] * 101)


@pytest.mark.parametrize(
    ("data", "names"),
    [
        ({"builtin": "circle", "features": ["x1^2", "x2^2", "x1*x2"]}, ["x1", "x2"]),
        ({"builtin": "wave"}, ["x1"]),
        (
            {"builtin": "iris", "features": ["petal_width", "sepal_width"]},
            ["petal_width", "sepal_width"],
        ),
        ({"builtin": "digits20", "size": 3000}, []),
        ({"x": [[1], [2], [4]], "y": [[5, 1], [7, 2], [9, 9]], "standardise": True}, ["x1"]),
    ],
)
def test_the_datas_own_rows_get_the_outputs_that_were_scored(data, names):
    run = run_of({"data": data}, epochs=1)
    run.look()
    dataset, scored = run.problem.dataset, run.scorer.evaluator.outputs
    rows = dataset.coordinates.tolist()
    reply = predict(run, [dict(zip(names, row, strict=True)) for row in rows] if names else rows)
    np.testing.assert_allclose(reply["outputs"], scored.T, atol=1e-12)
    if dataset.task != "regression":
        assert reply["predictions"] == [dataset.outputs[k] for k in dataset.classify(scored)]
