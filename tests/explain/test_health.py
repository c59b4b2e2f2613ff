import json
from dataclasses import asdict

import numpy as np
import pytest

from backprop_lab.engine.mistakes import backprop_with
from backprop_lab.explain.health import Examiner
from backprop_lab.explain.statistics import histogram, rms, std
from backprop_lab.runs.edits import Change
from backprop_lab.runs.presets import PRESETS
from tests.support.runs import EXPLODING, WORKED, run_of

EPOCHS = {"xor": 5000, "moons": 3000, "digits20": 40, "digits28": 15}
MEMORISING = {
    "data": {"builtin": "circle", "size": 40, "noise": 0.3},
    "network": {"hidden": [32, 32]},
}


def examine(spec, epochs=0):
    return Examiner(run_of(spec, epochs))


def notices(spec, epochs=0):
    return {notice.kind: notice for notice in examine(spec, epochs).notices()}


@pytest.mark.parametrize(
    "name", [name for name in PRESETS if "x" not in PRESETS[name].spec.get("data", {})]
)
def test_a_preset_is_healthy_from_the_start_until_it_has_learned(name):
    run = run_of(PRESETS[name].spec)
    examiner = Examiner(run)
    for epoch in [0, *np.geomspace(1, EPOCHS.get(name, 300), 40).astype(int).tolist()]:
        run.advance(run.timeline.first_step(epoch))
        assert examiner.notices() == [], epoch
    assert run.look().figures.train_loss < run.history.records()[0].train_loss / 4


@pytest.mark.parametrize("name", WORKED)
def test_a_worked_example_starts_healthy(name):
    assert notices(WORKED[name]["spec"]) == {}


@pytest.mark.parametrize("init", ["constant", "zeros"])
@pytest.mark.parametrize("epochs", [0, 10])
def test_equal_weights_keep_units_identical(init, epochs):
    notice = notices({"network": {"init": init, "init_scale": 0.3}}, epochs)["identical"]
    assert notice.layers == [2, 3]
    assert notice.neurons == [(layer, unit) for layer in (2, 3) for unit in range(4)]


def test_units_that_are_about_to_part_are_not_identical():
    hidden = [[0.1, 0.2, 0.3], [0.1, 0.3, 0.2], [0.1, 0.2, 0.3]]
    assert notices({"network": {"theta": [hidden, [[0, 1, 1, 2]]]}}) == {}
    twins = notices({"network": {"theta": [hidden, [[0, 1, 1, 1]]]}})["identical"]
    assert twins.neurons == [(2, 0), (2, 2)]


def test_a_notice_names_at_most_64_neurons():
    notice = notices({"network": {"hidden": [50, 50], "init": "zeros"}})["identical"]
    assert (notice.layers, len(notice.neurons)) == ([2, 3], 64)


def test_too_high_a_rate_kills_relus():
    spec = {"network": {"activation": "relu", "hidden": [8, 8]}}
    assert notices(spec, 10) == {}
    run = run_of(spec | {"training": {"learning_rate": 2}}, 10)
    examiner = Examiner(run)
    [notice] = examiner.notices()
    assert notice.kind == "dead"
    layers = run.look().trace.network.layers
    assert not any(layers[layer - 2].a[unit].any() for layer, unit in notice.neurons)
    assert examiner.layers()[notice.layers[0] - 2].dead_share > 0.25
    assert examiner.layers()[-1].dead_share is None


@pytest.mark.parametrize("activation", ["sigmoid", "tanh"])
def test_large_weights_saturate(activation):
    found = notices({"network": {"activation": activation, "init_scale": 10}})
    assert list(found) == ["saturated"]
    assert found["saturated"].neurons


def test_a_saturated_output_matters_only_to_a_squared_loss():
    spec = {"data": {"x": [[1]], "y": [[0]]}, "network": {"theta": [[[2, 2]]]}}
    assert notices(spec) == {}
    assert notices(spec | {"training": {"loss": "half_squared"}})["saturated"].neurons == [(2, 0)]


def test_gradients_vanish_through_eight_sigmoid_layers():
    found = notices({"network": {"activation": "sigmoid", "hidden": [4] * 8}}, 3)
    assert list(found) == ["vanishing"]
    assert 2 in found["vanishing"].layers
    assert 9 not in found["vanishing"].layers


@pytest.mark.parametrize("activation", ["relu", "linear"])
def test_gradients_explode_through_large_weights(activation):
    network = {"activation": activation, "hidden": [8] * 6, "init_scale": 3}
    assert 2 in notices({"network": network})["exploding"].layers


def test_too_high_a_rate_is_noticed_before_it_diverges():
    run = run_of(EXPLODING)
    examiner = Examiner(run)
    assert examiner.notices() == []
    run.advance(20)
    assert [notice.kind for notice in examiner.notices()] == ["exploding"]
    assert not run.diverged


def test_overfitting_is_judged_by_the_history_up_to_the_current_step():
    run = run_of(MEMORISING, 400)
    examiner = Examiner(run)
    assert [notice.kind for notice in examiner.notices()] == ["overfitting"]
    run.seek(2)
    assert examiner.notices() == []


def test_there_is_no_overfitting_without_test_examples():
    assert notices(MEMORISING | {"data": MEMORISING["data"] | {"test_fraction": 0}}, 400) == {}


@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_the_statistics_are_those_of_a_full_batch(reduction):
    run = run_of({"training": {"batch_size": "full", "l2": 3, "reduction": reduction}}, 1)
    examiner = Examiner(run)
    layers = run.look().trace.network.layers
    for layer, found, drawn in zip(layers, examiner.layers(), examiner.histograms(), strict=True):
        expected = (
            layer.z.std(),
            layer.a.std(),
            layer.delta.std(),
            np.mean(layer.gradient**2) ** 0.5,
        )
        assert list(asdict(found).values())[:4] == pytest.approx(expected)
        counts, edges = np.histogram(layer.gradient, 24)
        assert drawn.gradient.counts == counts.tolist()
        assert (drawn.gradient.low, drawn.gradient.high) == pytest.approx(edges[[0, -1]])
        assert sum(drawn.activations.counts) == layer.a.size


def test_it_follows_edits_and_replaced_pieces():
    run = run_of({})
    examiner = Examiner(run)
    before = examiner.layers()
    run.edit(Change(l2=1000))
    assert examiner.layers()[0].gradient_rms > 5 * before[0].gradient_rms
    run.trainer = run.problem.trainer(run.state, run.stretch.tuning)
    run.trainer.backprop = backprop_with(["missing_penalty"], 0)
    assert examiner.layers() == before


def test_examining_changes_nothing():
    run = run_of({})
    examiner = Examiner(run)
    for step in range(0, 101, 10):
        run.advance(step)
        examiner.histograms()
    unwatched = run_of({}, 4)
    assert np.array_equal(run.state, unwatched.state)
    assert run.history.records() == unwatched.history.records()


@pytest.mark.parametrize("activation", ["relu", "linear", "tanh"])
@pytest.mark.parametrize(("precision", "factor"), [("float64", 1e200), ("float32", 1e30)])
def test_huge_weights_give_finite_figures(activation, precision, factor):
    run = run_of({"network": {"activation": activation}, "training": {"precision": precision}})
    run.theta *= factor
    examiner = Examiner(run)
    json.dumps([*map(asdict, examiner.layers() + examiner.histograms())], allow_nan=False)
    assert examiner.layers()[0].z_std > factor / 10
    assert examiner.notices()


@pytest.mark.parametrize("size", [1e-300, 1, 1.7e308])
def test_summaries_at_any_size(size):
    values = np.array([-size, size])
    with np.errstate(all="ignore"):
        assert std(values) == rms(values) == size
    assert histogram(values).counts == [1, *[0] * 22, 1]


@pytest.mark.parametrize("value", [0, -3, 0.5, np.inf, np.nan])
def test_a_histogram_of_one_value_has_a_width(value):
    drawn = histogram(np.full(5, value))
    assert drawn.low < drawn.high
    assert max(drawn.counts) == 5


@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu"])
@pytest.mark.parametrize("epochs", [0, 1])
def test_zero_weights_with_no_twin_are_not_called_vanishing(activation, epochs):
    network = {"hidden": [1], "init": "zeros", "activation": activation}
    assert list(notices({"data": {"builtin": "xor"}, "network": network}, epochs)) == ["zero"]
