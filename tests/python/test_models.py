"""Real PyTorch and scikit-learn models give their own predictions in the lab."""

import copy
import re
import subprocess
import sys
from importlib import import_module
from io import BytesIO

import numpy as np
import pytest
from scipy.sparse import csr_array

import backprop_lab as lab
from backprop_lab.base.errors import RefusedError
from backprop_lab.exports.loading.reading import read_weights
from backprop_lab.runs.limits import Limits
from tests.support.runs import ROOT, flat

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Stochastic Optimizer")]

RANDOM = np.random.default_rng(0)
X, NEW = RANDOM.normal(3, 2, (60, 4)), RANDOM.normal(3, 2, (25, 4))
THREE, TWO = X[:, :3].argmax(axis=1), (X[:, 0] > 3).astype(int)
AMOUNTS = 100 + 10 * X[:, :3]


# The libraries are imported only as a test runs, so the quick suite can be collected without them.
@pytest.fixture
def torch():
    torch = import_module("torch")
    torch.manual_seed(0)
    return torch


@pytest.fixture
def nn(torch):
    return torch.nn


@pytest.fixture
def sklearn():
    return import_module("sklearn.neural_network")


def sequential(nn, layers):
    return eval(f"Sequential({layers})", dict(vars(nn))).double()


def called(model, x):
    return model.eval()(import_module("torch").tensor(x)).detach()


def assert_close(got, expected):
    np.testing.assert_allclose(got, np.reshape(np.asarray(expected), got.shape), atol=1e-12)


@pytest.mark.parametrize(
    ("layers", "y"),
    [
        *[
            (f"Linear(4, 5), {name}(), Linear(5, 3)", AMOUNTS)
            for name in ("Sigmoid", "Tanh", "ReLU", "LeakyReLU", "ELU", "SiLU", "Identity")
        ],
        ("Linear(4, 1), Flatten(0)", AMOUNTS[:, 0]),
        ("Linear(4, 1)", X[:, 0] / 100 + 0.5),
        ("Linear(4, 5), Dropout(), ReLU(), Linear(5, 1), Sigmoid()", TWO),
        ("Linear(4, 5), Linear(5, 1), Tanh()", 2 * TWO - 1),
        ("Sequential(Linear(4, 5, False), ELU()), Linear(5, 3), Softmax(1)", THREE),
        (
            "Linear(4, 5), (same := Tanh()), Linear(5, 5), same, Linear(5, 3), Sigmoid()",
            X[:, :3] > 3,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sequential_gives_its_own_outputs(nn, layers, y):
    model = sequential(nn, layers)
    run = lab.from_model(model, X, y)
    assert run.step == 0
    assert_close(run.predict(NEW).outputs, called(model, NEW))


@pytest.mark.parametrize(
    ("last", "y"),
    [
        ("Linear(5, 3)", THREE),
        ("Linear(5, 3)", np.eye(3)[THREE]),
        ("Linear(5, 2)", TWO),
        ("Linear(5, 3), LogSoftmax(1)", THREE),
    ],
    ids=range(4),
)
def test_logits_give_their_probabilities_and_their_gradient(torch, nn, last, y):
    model = sequential(nn, f"Linear(4, 5), Tanh(), {last}")
    run = lab.from_model(model, torch.tensor(X, requires_grad=True), torch.tensor(y))
    result, logits = run.predict(torch.tensor(NEW)), called(model, NEW)
    assert_close(result.outputs, logits.softmax(1))
    assert result.predictions.tolist() == result.labels.tolist() == logits.argmax(1).tolist()
    loss = nn.functional.cross_entropy(model(torch.tensor(X)), torch.tensor(y))
    loss.backward()
    assert run.cost == pytest.approx(loss.item())
    assert_close(run.trace().gradient[0][:, 1:], model[0].weight.grad)
    assert_close(
        lab.from_model(model[:3], X, y, output="linear").predict(NEW).outputs,
        called(model[:3], NEW),
    )


@pytest.mark.parametrize("y", [TWO, X[:, :3] > 3], ids=["one", "several"])
def test_logits_of_yes_or_no_get_a_sigmoid(nn, y):
    model = sequential(nn, f"Linear(4, {y[0].size})")
    result, logits = lab.from_model(model, X, y).predict(NEW), called(model, NEW)
    assert_close(result.outputs, logits.sigmoid())
    assert_close(result.predictions, logits > 0)


def test_pictures_are_flattened_and_the_model_is_left_alone(torch, nn):
    model = sequential(nn, "Flatten(), Linear(4, 3, False), Softmax(-1)").bfloat16()
    before = model[1].weight.clone()
    run = lab.from_model(model, X.reshape(-1, 1, 2, 2), THREE, training={"learning_rate": 0.01})
    pictures = NEW.reshape(-1, 1, 2, 2)
    assert_close(run.predict(pictures).outputs, called(copy.deepcopy(model).double(), pictures))
    assert run.train_loss > run.train(5).train_loss
    assert not run.theta[0][:, 0].any()
    assert model.training
    assert torch.equal(model[1].weight, before)


@pytest.mark.parametrize(
    ("layers", "cause"),
    [
        ("Linear(4, 3), Sequential(ReLU(), BatchNorm1d(3))", r"model\[1\]\[1\]: .* BatchNorm1d"),
        ("Conv1d(1, 1, 1), Linear(4, 3)", r"model\[0\]: .* Conv1d"),
        ("Linear(4, 3), GELU(), Linear(3, 3)", "GELU"),
        ("Linear(4, 3), ReLU6(), Linear(3, 3)", "ReLU6"),
        (
            "Linear(4, 3), LeakyReLU(0.2), Linear(3, 3)",
            "negative_slope is 0.2, and the lab's is 0.01",
        ),
        ("Linear(4, 3), ELU(2), Linear(3, 3)", "alpha is 2"),
        ("Linear(4, 3), Softmax(0)", "dim is 0"),
        ("Linear(4, 3), Softmax(1), Linear(3, 3)", "only come last"),
        ("Linear(4, 3), ReLU()", "ReLU: the lab's outputs are"),
        ("Linear(4, 3), Tanh(), Sigmoid()", "Sigmoid: an activation must follow"),
        ("Tanh(), Linear(4, 3)", "Tanh: an activation must follow"),
        ("Flatten(0), Linear(4, 3)", "one row of each example"),
        ("Linear(4, 5), Linear(4, 3)", "takes 4 inputs, but is given 5"),
        ("LazyLinear(3)", "no weights until"),
        ("utils.spectral_norm(Linear(4, 3))", "a hook works out its weights"),
        ("", "no Linear layer"),
        ("Linear(5, 3)", r"x: its shape is \(60, 4\), but the model takes rows of 5"),
        ("Linear(4, 2)", "y: it has 2, but the model's classes are 0 and 1"),
    ],
)
def test_what_cannot_be_taken_is_named(nn, layers, cause):
    with pytest.raises(ValueError, match=cause):
        lab.from_model(sequential(nn, layers), X, THREE)


def test_a_subclass_is_taken_unless_it_has_its_own_forward(nn):
    class Plain(nn.Sequential):
        pass

    class Residual(nn.Sequential):
        def forward(self, x):
            return x + super().forward(x)

    assert lab.from_model(Plain(nn.Linear(4, 4)), X, X).theta[0].shape == (4, 5)
    with pytest.raises(ValueError, match="cannot take this Residual"):
        lab.from_model(Residual(nn.Linear(4, 4)), X, X)


@pytest.mark.parametrize(
    ("activation", "y"),
    [
        ("logistic", TWO),
        ("identity", TWO == 1),
        ("relu", np.array(["yes", "no"])[TWO]),
        ("tanh", np.array([30, -1, 7])[THREE]),
        ("relu", np.array(["oak", "elm", "ash"], object)[THREE]),
        ("tanh", (X[:, :3] > 3).astype(int)),
        ("tanh", np.eye(3, dtype=int)[THREE]),
    ],
    ids=range(7),
)
def test_a_classifier_gives_its_own_labels(sklearn, activation, y):
    model = sklearn.MLPClassifier((6, 5), activation, learning_rate_init=0.02, random_state=0)
    run = lab.from_model(model.fit(X, y), csr_array(X), y)
    for result in run.predict(NEW), copy.deepcopy(run).predict(NEW):
        assert result.predictions.tolist() == model.predict(NEW).tolist()
        assert_close(result.outputs, model.predict_proba(NEW)[:, -result.outputs.shape[1] :])
    if y.ndim == 1:
        assert run.train_accuracy == pytest.approx(model.score(X, y))


@pytest.mark.parametrize("y", [AMOUNTS, AMOUNTS[:, 0], TWO, X[:, 0] / 100 + 0.5], ids=range(4))
@pytest.mark.parametrize("hidden", [(), (5,)])
def test_a_regressor_gives_its_own_numbers(sklearn, hidden, y, tmp_path):
    model = sklearn.MLPRegressor(hidden_layer_sizes=hidden, max_iter=20, random_state=0).fit(X, y)
    run = lab.from_model(model, X, y)
    np.testing.assert_allclose(run.predict(NEW).predictions, model.predict(NEW), strict=True)
    run.save(tmp_path / "run.json")
    assert_close(lab.load(tmp_path / "run.json").predict(NEW).outputs, model.predict(NEW))


def test_other_estimators_are_refused(sklearn):
    pipeline = import_module("sklearn.pipeline").make_pipeline(sklearn.MLPClassifier())
    for model, cause in [
        (sklearn.MLPClassifier(), "until it has been fitted"),
        (sklearn.MLPRegressor(loss="poisson", max_iter=1).fit(X, TWO), "its output is exp"),
        (sklearn.BernoulliRBM(), "cannot take this BernoulliRBM"),
        (pipeline, r"give it model\[-1\]"),
    ]:
        with pytest.raises(ValueError, match=cause):
            lab.from_model(model, X, TWO)


def test_the_manuals_example_prints_what_it_says(capsys):
    (code,) = re.findall(r"```py\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print.*  # (.*)", code, re.M)


def test_neither_library_is_imported():
    code = "import sys, backprop_lab as lab; lab.from_model; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "sklearn"} & {*modules}


def converted(path, monkeypatch):
    """Runs the line of code that the file is answered with."""
    monkeypatch.chdir(path.parent)
    with pytest.raises(RefusedError) as caught:
        read_weights(path.read_bytes(), Limits(), path.name)
    exec(caught.value.cause.split("\n")[1], {})
    return flat(read_weights(path.with_name("weights.npz").read_bytes(), Limits()).theta)


@pytest.mark.parametrize("precision", ["float64", "float32", "float16", "bfloat16"])
def test_pytorchs_own_files(torch, nn, precision, tmp_path, monkeypatch):
    model = sequential(nn, "Linear(4, 5), Tanh(), Linear(5, 3)").to(getattr(torch, precision))
    theta = flat(lab.from_model(model, X, THREE).theta)
    data = import_module("safetensors.torch").save(model.state_dict())
    assert np.array_equal(flat(read_weights(data, Limits()).theta), theta)
    for is_archive in (True, False):
        path = tmp_path / "model.pt"
        torch.save(model.state_dict(), path, _use_new_zipfile_serialization=is_archive)
        assert np.array_equal(converted(path, monkeypatch), theta)
    np.savez(file := BytesIO(), **model.double().state_dict())
    assert np.array_equal(flat(read_weights(file.getvalue(), Limits()).theta), theta)


@pytest.mark.parametrize("compress", [0, 3])
def test_scikit_learns_own_files(sklearn, compress, tmp_path, monkeypatch):
    model = sklearn.MLPClassifier((5,), max_iter=1, random_state=0).fit(X, THREE)
    import_module("joblib").dump(model, path := tmp_path / "model.joblib", compress)
    assert np.array_equal(converted(path, monkeypatch), flat(lab.from_model(model, X, THREE).theta))
