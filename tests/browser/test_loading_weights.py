"""Another library's weights, opened on the page."""

import pickle

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import softmax

import backprop_lab
from backprop_lab.data.builtin import BUNDLED
from tests.support.classes import TEACHER_KEY, Classroom
from tests.support.server import Server
from tests.support.weights import keras_list, logits, npz, random_layers, safetensors, state_dict

IRIS = np.loadtxt(BUNDLED / "iris.csv", delimiter=",", skiprows=1)[:, :4]
SMALL = safetensors(**state_dict(random_layers(2, 3, 1)))


def answer(lab, **answers):
    for label, choice in answers.items():
        dialog = lab.page.locator("#weights")
        dialog.get_by_role("combobox", name=label.replace("_", " ")).select_option(choice)


def load(lab):
    lab.press("Load the weights")
    expect(lab.page.locator("#weights")).to_be_hidden()


def predict(lab, rows, tmp_path):
    (path := tmp_path / "run.json").write_bytes(lab.export("Save this run"))
    run = backprop_lab.load(path)
    assert run.step == 0
    return run.predict(rows)


def test_a_model_with_its_own_scaler_predicts_as_it_did(visit, tmp_path):
    lab, layers = visit("data=iris&biases=none"), random_layers(4, 5, 3)
    lab.choose_file("iris.safetensors", safetensors(**state_dict(layers)))
    dialog = lab.page.locator("#weights")
    expect(dialog).to_contain_text("Its classes, in order: setosa, versicolor, virginica.")
    answer(lab, Activation="tanh")
    expect(lab.button("Load the weights")).to_be_disabled()
    answer(lab, Scaling="given")
    lab.field("Mean of the inputs").fill("array([5.8, 3. , 3.7])")
    for spread, fault in [("", "Spread of the inputs: it is empty"), ("2", "each of 4 columns")]:
        lab.field("Spread of the inputs").fill(spread)
        lab.press("Load the weights")
        expect(dialog.get_by_role("alert")).to_contain_text(fault)
    assert not lab.accessibility_faults("#weights")
    lab.field("Mean of the inputs").fill("[5.8 3.  3.7 1.2]")
    load(lab)
    loss = lab.text("train-loss")
    lab.page.reload()
    lab.expect_moment(0, loss)
    expected = softmax(logits(layers, (IRIS - [5.8, 3, 3.7, 1.2]) / 2), axis=1)
    np.testing.assert_allclose(predict(lab, IRIS, tmp_path).outputs, expected, atol=1e-12)


def test_the_mean_of_pixels_is_of_those_from_0_to_1(visit, tmp_path):
    lab, layers = visit("data=digits20&size=50"), random_layers(400, 10, scale=0.05)
    lab.choose_file("digits.npz", npz(*keras_list(layers)))
    answer(lab, Scaling="given")
    lab.field("Mean of the inputs").fill("(0.1307,)")
    lab.field("Spread of the inputs").fill("0.3081")
    load(lab)
    pixels = np.random.default_rng(0).integers(0, 256, (3, 400))
    expected = softmax(logits(layers, (pixels / 255 - 0.1307) / 0.3081), axis=1)
    np.testing.assert_allclose(predict(lab, pixels, tmp_path).outputs, expected, atol=1e-12)


def test_a_regression_on_a_table_asks_about_its_targets(visit, tmp_path):
    lab, layers = visit(), random_layers(3, 4, 1)
    table = "a,b,c,target\n" + "\n".join(",".join(map(str, row)) for row in IRIS)
    lab.choose_file("iris.csv", table.encode())
    lab.field("Kind of target").select_option("regression")
    lab.press("Train on this")
    expect(lab.button("Data set: Your table")).to_be_visible()
    lab.choose_file("model.npz", npz(*keras_list(layers)))
    answer(lab, Activation="tanh", Scaling_of_the_inputs="none")
    expect(lab.button("Load the weights")).to_be_disabled()
    answer(lab, Scaling_of_the_targets="none")
    load(lab)
    got = predict(lab, IRIS[:, :3], tmp_path).predictions
    np.testing.assert_allclose(got, logits(layers, IRIS[:, :3])[:, 0], atol=1e-12)


def test_square_matrices_are_asked_about_while_playing_and_again(visit, tmp_path):
    lab, layers = visit("pace=1000"), random_layers(2, 2, 2)
    expected = softmax(logits(layers, IRIS[:, :2]), axis=1)[:, 1:]
    lab.press("Play")
    expect(lab.epoch).not_to_have_text("0")
    for way, data in [
        ("inputs_by_units", npz(*keras_list(layers))),
        ("units_by_inputs", npz(**state_dict(layers))),
    ]:
        lab.choose_file("square.npz", data)
        answer(lab, Activation="tanh")
        expect(lab.button("Load the weights")).to_be_disabled()
        answer(lab, Which_way_round=way)
        load(lab)
        lab.expect_moment(0, lab.text("train-loss"))
        np.testing.assert_allclose(predict(lab, IRIS[:, :2], tmp_path).outputs, expected)


def test_what_cannot_be_loaded_says_why(visit):
    lab = visit("data=iris")
    dialog = lab.page.locator("#weights")
    lab.choose_file("small.safetensors", SMALL)
    expect(dialog).to_contain_text("2 inputs and 1 output, but the data that is open has 4 inputs")
    expect(lab.button("Load the weights")).to_be_disabled()
    lab.press("Cancel")
    lab.choose_file("<b>.pkl", pickle.dumps({}))
    expect(lab.field("Python that converts it")).to_have_value(
        "import joblib, numpy; m = joblib.load('<b>.pkl'); "
        'numpy.savez("weights.npz", *m.coefs_, *m.intercepts_)'
    )
    assert not lab.accessibility_faults("#weights")
    lab.press("Close")
    lab.choose_file("conv.npz", npz(**{"0.weight": np.ones((8, 1, 3, 3)), "0.bias": np.ones(8)}))
    expect(dialog.get_by_role("alert")).to_contain_text("“0.weight” (8 × 1 × 3 × 3) is neither")
    lab.press("Read it as a table")
    expect(lab.page.locator("#upload")).to_be_visible()
    expect(dialog).to_be_hidden()


@pytest.mark.parametrize("data", [npz(X=IRIS, y=IRIS[:, 0]), npz(IRIS, IRIS[:, 0])], ids=range(2))
def test_a_table_in_the_same_format_is_still_a_table(visit, data):
    lab = visit()
    lab.choose_file("table.npz", data)
    expect(lab.page.locator("#upload")).to_contain_text("150 rows, 5 columns")


@pytest.mark.slow
def test_a_teachers_lock_and_pause_hold(visit):
    env = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}
    with Server(env=env) as server, Classroom(server.url) as room:
        room.do("PUT", "/setup", spec={"network": {"hidden": [3]}}, locked=["weights"])
        cookies = [
            {"name": name, "value": value, "url": server.url}
            for name, value in room.join("Ada").cookies.items()
        ]
        lab = visit(at=server, storage_state={"cookies": cookies})
        expect(lab.neuron(2, 3)).to_have_count(0)
        loss, fault = lab.text("train-loss"), lab.page.locator("#weights").get_by_role("alert")
        lab.choose_file("small.safetensors", SMALL)
        answer(lab, Activation="tanh")
        lab.press("Load the weights")
        expect(fault).to_contain_text("Your teacher has locked this")
        room.do("DELETE", "/setup")
        room.change(paused=True)
        expect(lab.page.get_by_text("paused").first).to_be_visible()
        lab.press("Load the weights")
        expect(fault).to_contain_text("paused")
        lab.expect_moment(0, loss)
