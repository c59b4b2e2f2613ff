import numpy as np
import pytest

from backprop_lab.engine.activations import HIDDEN
from backprop_lab.engine.backprop import Backprop
from backprop_lab.engine.gradient_check import TOLERANCE, Checker, relative_difference
from backprop_lab.engine.mistakes import MISTAKES, backprop_with
from backprop_lab.explain.check_study import EPSILONS
from backprop_lab.runs.reports import checker_for
from tests.support.runs import WORKED, run_of


def check(spec, epochs=0, backprop=Backprop):
    c = checker_for(run_of(spec, epochs))
    return Checker(c.architecture, c.objective, c.theta, c.x, c.y, backprop).check()


def test_the_coursera_network_is_within_its_published_bound():
    assert check(WORKED["coursera_gradcheck_lambda3"]["spec"]).relative_difference < 1e-9


@pytest.mark.parametrize("activation", HIDDEN)
@pytest.mark.parametrize("epochs", [0, 150])
def test_right_gradients_pass_before_and_after_convergence(activation, epochs):
    for seed, (data, l1) in enumerate([("circle", 0), ("iris", 0.1), ("wave", 0), ("blobs", 0)]):
        spec = {
            "data": {"builtin": data, "size": 100},
            "network": {"activation": activation},
            "training": {"l1": l1, "optimizer": "adam", "learning_rate": 0.02},
            "seed": seed,
        }
        assert check(spec, epochs).passed, spec


def test_a_right_gradient_passes_on_the_join_of_elu():
    assert check({"data": {"builtin": "xor"}, "network": {"activation": "elu"}}).passed


@pytest.mark.parametrize("name", MISTAKES)
def test_no_mistake_passes_at_any_epsilon(name):
    caught = 0
    for activation, loss, penalty in [
        ("tanh", "log", {"l2": 0.5}),
        ("sigmoid", "squared", {"l2": 0.002}),
        ("relu", "half_squared", {"l1": 0.5}),
    ]:
        network = {"hidden": [3, 3], "activation": activation}
        spec = {"data": {"builtin": "circle", "size": 40}, "network": network}
        right = run_of(spec | {"training": {"loss": loss} | penalty}, 1)
        c = checker_for(right)
        if not MISTAKES[name].applies(c.architecture, c.objective):
            continue
        wrong = Checker(c.architecture, c.objective, c.theta, c.x, c.y, backprop_with([name], 0.5))
        if relative_difference(wrong.network.gradient, c.network.gradient) > 2 * TOLERANCE:
            caught += wrong.check().outcome == "failed"
            assert not [e for e in EPSILONS if wrong.check(e).passed], activation
    assert caught


def test_a_wide_nudge_cannot_pass_by_leaving_the_wrong_weights_out():
    spec = {
        "data": {"builtin": "plane"},
        "network": {"theta": [[[0.1, 0.2, -0.3]]]},
        "training": {"l1": 5, "mistakes": ["missing_penalty"]},
    }
    (layer,) = checker_for(run_of(spec)).check(1).layers
    assert (layer.verdict, layer.checked) == ("epsilon too large", 1)


def test_a_right_gradient_fails_at_no_epsilon():
    spec = {
        "data": {"builtin": "wave", "size": 100},
        "network": {"activation": "sin", "hidden": [3]},
        "training": {"optimizer": "adam", "learning_rate": 0.02},
    }
    checker = checker_for(run_of(spec, 150))
    assert {checker.check(e).outcome for e in EPSILONS} == {"passed", "inconclusive"}


def test_a_sample_includes_biases():
    spec = {"network": {"hidden": [300, 300]}, "training": {"mistakes": ["zero_bias_gradient"]}}
    layers = checker_for(run_of(spec)).check(budget=1e8).layers
    assert [layer.verdict for layer in layers] == ["failed"] * 3


def test_a_converged_xor_passes():
    result = check(WORKED["xor_nine_parameters"]["spec"], 20_000)
    assert [layer.verdict for layer in result.layers] == ["passed", "passed"]


def test_a_wrong_first_layer_fails_even_where_its_gradient_is_tiny():
    class SlightlyWrong(Backprop):
        def accumulate(self, layer):
            return super().accumulate(layer) * (1.05 if layer is self.layers[0] else 1)

    spec = {"network": {"hidden": [4] * 6, "activation": "sigmoid"}}
    result = check(spec, backprop=SlightlyWrong)
    assert [layer.verdict for layer in result.layers] == ["failed"] + ["passed"] * 6
    assert result.relative_difference < 1e-4
    assert not result.passed


def test_parameters_at_a_kink_are_left_out_and_reported():
    result = check({"data": {"builtin": "xor"}, "network": {"hidden": [3], "activation": "relu"}})
    assert result.passed
    assert np.flatnonzero(result.at_kink).tolist() == [0, 3, 6]
    assert np.isnan(result.numerical[result.at_kink]).all()


def test_a_weight_at_zero_is_a_kink_of_l1():
    spec = {"network": {"hidden": [], "theta": [[[0, 0.00005, 0.5]]]}, "training": {"l1": 5}}
    result = check(spec)
    assert result.passed
    assert result.at_kink.tolist() == [False, True, False]


def test_frozen_biases_are_not_checked():
    result = check(WORKED["mazur"]["spec"])
    assert result.passed
    assert [layer.checked for layer in result.layers] == [4, 4]


def test_all_zero_xor_is_too_small_to_check():
    result = check({"data": {"builtin": "xor"}, "network": {"hidden": [2], "init": "zeros"}})
    assert result.outcome == "inconclusive"
    assert {layer.verdict for layer in result.layers} == {"too small to check"}


def test_float32_runs_are_checked_in_float64():
    assert check({"training": {"precision": "float32"}}).relative_difference < 1e-7


def test_a_large_network_is_sampled_in_every_layer():
    result = check({"network": {"hidden": [300, 300]}})
    assert result.sampled
    assert [layer.verdict for layer in result.layers] == ["passed"] * 3
