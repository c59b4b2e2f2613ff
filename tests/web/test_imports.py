"""A model's file, fitted to some data, predicts in the lab what the model did."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from backprop_lab.data.builtin import BUNDLED
from tests.support.classes import ok
from tests.support.weights import keras_list, logits, npz, random_layers, state_dict

IRIS = np.loadtxt(BUNDLED / "iris.csv", delimiter=",", skiprows=1)[:, :4]
SCALINGS = [
    ("none", 0, 1),
    ("standard", IRIS.mean(0), IRIS.std(0)),
    ("range", IRIS.min(0), np.ptp(IRIS, axis=0)),
    ({"mean": [5, 3, 4, 1], "spread": [2]}, [5, 3, 4, 1], 2),
]


def fit(http, layers, data, output, **scalings):
    files = {"file": ("model.npz", npz(*keras_list(layers)))}
    network = {"theta": ok(http.post("/api/imports/weights", files=files))["theta"]}
    spec = {"data": data, "network": network | {"output": output}}
    return http.post("/api/imports/weights/fit", json={"spec": spec, **scalings})


def predictions(http, data, fitted, rows):
    body = {"spec": {"data": data, "network": ok(fitted)}, "epochs": 0}
    run = http.post("/api/runs?wait=true", json=body).json()["id"]
    return ok(http.post(f"/api/runs/{run}/predict", json={"rows": rows.tolist()}))


@pytest.mark.parametrize(("inputs", "mean", "spread"), SCALINGS)
def test_each_scaling_of_the_inputs(http, inputs, mean, spread):
    layers, data = random_layers(4, 5, 3), {"builtin": "iris"}
    got = predictions(http, data, fit(http, layers, data, "softmax", inputs=inputs), IRIS)
    expected = softmax(logits(layers, (IRIS - mean) / spread), axis=1)
    np.testing.assert_allclose(got["outputs"], expected, atol=1e-12)


@pytest.mark.parametrize("sizes", [(3, 5, 1), (3, 1)])
@pytest.mark.parametrize(
    ("targets", "mean", "spread"),
    [("none", 0, 1), ("standard", IRIS[:, 3].mean(), IRIS[:, 3].std())],
)
def test_a_regression_predicts_in_its_own_units(http, sizes, targets, mean, spread):
    table = "a,b,c,d\n" + "\n".join(",".join(map(str, row)) for row in IRIS)
    upload = http.post("/api/datasets", files={"file": table.encode()}).json()["id"]
    layers, data = random_layers(*sizes), {"upload": upload, "target": "d", "task": "regression"}
    fitted = fit(http, layers, data, "linear", inputs="none", targets=targets)
    got = predictions(http, data, fitted, IRIS[:, :3])["predictions"]
    np.testing.assert_allclose(got, logits(layers, IRIS[:, :3])[:, 0] * spread + mean, atol=1e-12)
    refused = fit(http, layers, data, "tanh", targets=targets)
    assert "which a tanh output cannot make up for" in refused.json()["detail"]


def test_pixels_and_features(http):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 400))
    layers, data = random_layers(400, 3, 10, scale=0.001), {"builtin": "digits20", "size": 50}
    got = predictions(http, data, fit(http, layers, data, "sigmoid", inputs="none"), pixels)
    np.testing.assert_allclose(got["outputs"], expit(logits(layers, pixels)), atol=1e-12)

    layers, data = random_layers(2, 3, 1), {"features": ["x1", "x2^2"]}
    fitted = fit(http, layers, data, "sigmoid", inputs={"mean": [1], "spread": [2, 3]})
    got = predictions(http, data, fitted, np.array([[0.5, 3]]))
    np.testing.assert_allclose(got["outputs"], expit(logits(layers, np.array([[-0.25, 8 / 3]]))))


def test_a_softmax_over_two_classes_becomes_one_sigmoid(http):
    layers, rows = random_layers(2, 3, 2), IRIS[:9, :2]
    got = predictions(http, {}, fit(http, layers, {}, "softmax"), rows)
    np.testing.assert_allclose(got["outputs"], softmax(logits(layers, rows), axis=1)[:, 1:])
    assert "only a softmax's two" in fit(http, layers, {}, "sigmoid").json()["detail"]


def test_weights_that_were_trained_here_stay_as_they_are(http):
    layers = random_layers(4, 5, 3)
    theta = ok(fit(http, layers, {"builtin": "iris"}, "softmax"))["theta"]
    assert theta == [np.column_stack([bias, weight]).tolist() for weight, bias in layers]


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"mean": [1, 2, 3], "spread": [1]}, "inputs.mean: give one number, or one for each of 2"),
        ({"mean": [1], "spread": [0]}, "inputs.spread.0"),
        ({"mean": [1e300], "spread": [1e-300]}, "overflow"),
        ("minmax", "inputs: "),
    ],
)
def test_a_bad_scaling_is_refused(http, inputs, cause):
    refused = fit(http, random_layers(2, 3, 1), {}, "sigmoid", inputs=inputs)
    assert (refused.status_code, cause in refused.json()["detail"]) == (422, True), refused.text


def test_square_matrices_need_their_orientation(http):
    layers = random_layers(2, 2, 2)
    files = {"file": npz(**state_dict(layers))}
    assert http.post("/api/imports/weights", files=files).json()["detail"].startswith("orientation")
    reply = ok(http.post("/api/imports/weights?orientation=inputs_by_units", files=files))
    assert np.array_equal(np.array(reply["theta"][0])[:, 1:], layers[0][0].T)
