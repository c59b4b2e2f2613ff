"""`lab.check`, as a learner meets it."""

import json
from collections import namedtuple
from dataclasses import make_dataclass
from types import SimpleNamespace

import numpy as np
import pytest

import backprop_lab as lab
from tests.support.learners import LEARNERS

COURSE = LEARNERS["course"]
right = COURSE.backward


def checked(backward, **more):
    return lab.check(backward, **COURSE.problem | more)


def after(change):
    def backward(x, y, parameters):
        gradients = right(x, y, parameters)
        return change(gradients, x, parameters) or gradients

    return backward


def test_the_result_serves_in_an_assert_and_reads_well():
    assert repr(checked(right)) == "Your gradient is correct."
    found = checked(after(lambda g, x, p: g | {"db1": g["db1"] / x.shape[1]}))
    assert not found
    assert "Your db1 is divided by m twice." in repr(found)
    assert "<pre>Yours: db1 = sum(dZ1, axis=1) / m / m\nRight: " in found._repr_html_()


def test_a_number_that_is_right_only_for_the_first_problem_is_found():
    found = checked(after(lambda g, x, p: g | {"dW2": g["dW2"] * x.shape[1] / 5}))
    assert (found.verdict, found.mistakes[0].pieces) == ("mistake", ["weight_gradient"])


def test_a_mistake_with_no_formula_is_still_placed():
    (found,) = checked(after(lambda g, x, p: g | {"db1": np.cos(g["db1"]) ** 3})).mistakes
    assert (found.pieces, found.layers, found.parts[0].yours) == (["bias_gradient"], [1], None)


def test_an_exception_is_told_with_its_line_and_the_shapes():
    def backward(x, y, parameters):
        return parameters["W1"] @ x.T

    found = checked(backward)
    assert (found.verdict, bool(found), found.mistakes) == ("error", False, [])
    for words in (
        "raised ValueError",
        'return parameters["W1"] @ x.T',
        "X (2, 5), Y (1, 5), W1 (3, 2)",
    ):
        assert words in found.fault


def test_the_learners_text_stays_text_in_a_notebook():
    def backward(x, y, parameters):
        raise ValueError("<img src=x>")

    assert "<img" not in checked(backward)._repr_html_()


def update(gradients, x, parameters):
    parameters["W2"] -= gradients["dW2"]


def shift(gradients, x, parameters):
    x += 1


@pytest.mark.parametrize(
    ("backward", "words"),
    [
        (lambda x, y: None, "cannot be called as backward(X, Y, parameters)"),
        (lambda x, y, parameters: None, "returned None"),
        (lambda x, y, parameters: "done", "not an array of numbers"),
        (lambda x, y, parameters: {}, "should return a dict of dW1 (3, 2), db1 (3, 1), dW2"),
        (after(lambda g, x, p: {"dW1": g["dW1"]}), "It gave dW1 (3, 2)."),
        (after(lambda g, x, p: g | {"db2": ...}), "Your db2 is still ..."),
        (after(lambda g, x, p: g | {"dW2": np.log(-abs(g["dW2"]))}), "Your dW2 holds NaN"),
        (after(lambda g, x, p: g | {"dW2": g["dW2"] / 0}), "Your dW2 holds infinity"),
        (after(lambda g, x, p: g | {"dW1": g["dW1"][None]}), "has the shape (1, 3, 2)"),
        (after(update), "changes its argument W2"),
        (after(shift), "changes its argument X"),
        (after(lambda g, x, p: x.reshape(2, 5) is None), "It was given X (2, 7)"),
    ],
)
def test_each_fault_is_told_in_plain_words(backward, words):
    found = checked(backward)
    assert not found
    assert words in found.fault


def test_what_is_left_over_from_an_earlier_call_is_told():
    totals = {}

    def add_up(gradients, x, parameters):
        for name, value in gradients.items():
            totals[name] = totals.get(name, 0) + value
        return totals

    assert "keeps something from an earlier call" in checked(after(add_up)).fault


def test_a_global_variable_that_is_read_in_place_of_an_argument_is_told():
    earlier = np.array([[0.3, -0.8, 0.6]])
    found = checked(lambda x, y, parameters: right(x, y, parameters | {"W2": earlier}))
    assert not found
    assert found.notes[0].startswith("Your answer stays the same when W2 is changed")


def test_a_function_is_asked_to_return_its_working_and_not_to_print_it():
    found = checked(after(lambda g, x, p: {name: np.cos(a) ** 3 for name, a in g.items()}))
    assert "also return Z1" in found.unknown["text"]
    assert not found.notes


def test_a_flat_bias_gradient_would_broadcast_and_so_is_wrong():
    found = checked(after(lambda g, x, p: g | {"db1": g["db1"].ravel()}))
    assert found.mistakes[0].pieces == ["bias_gradient"]
    assert "Your db1 has the shape (3,), where it needs the shape (3, 1)." in str(found)


@pytest.mark.parametrize(
    "change",
    [
        lambda g, x, p: (0.7, g),
        lambda g, x, p: [*g.values()],
        lambda g, x, p: {"dW": [g["dW1"], g["dW2"]], "db": [g["db1"], g["db2"]]},
        lambda g, x, p: {name: value.tolist() for name, value in g.items()},
        lambda g, x, p: {name: value.astype("float32") for name, value in g.items()},
        lambda g, x, p: g | {"db2": g["db2"].item(), "H": x, "Z1": x},
        lambda g, x, p: p.update(cache=x),
        lambda g, x, p: g | {"dA0": None, "cost": np.nan, "cache": (x, "tanh", x[None])},
        lambda g, x, p: p | g,
        lambda g, x, p: g.values(),
        lambda g, x, p: (np.array([*g.values()], object),),
        lambda g, x, p: namedtuple("Gradients", "db2 dW1 db1 dW2")(**g),
        lambda g, x, p: make_dataclass("Gradients", g)(**g),
        lambda g, x, p: SimpleNamespace(**g),
        lambda g, x, p: p.update(W1=p["W1"] + 1e-4 - 2e-4 + 1e-4),
    ],
)
def test_right_code_may_return_its_gradient_in_other_ways(change):
    assert checked(after(change))


def guarded(epsilon):
    """ReLU layers, with the log loss's slope written so that it never divides by 0."""

    def backward(x, y, parameters):
        layers, a, found = range(1, len(parameters) // 2 + 1), [x], {}
        for n in layers:
            z = parameters[f"W{n}"] @ a[-1] + parameters[f"b{n}"]
            a.append(np.maximum(z, 0))
        p = 1 / (1 + np.exp(-z))
        dz = ((1 - y) / (1 - p + epsilon) - y / (p + epsilon)) * p * (1 - p) / x.shape[1]
        for n in reversed(layers):
            found |= {f"dW{n}": dz @ a[n - 1].T, f"db{n}": dz.sum(axis=1, keepdims=True)}
            dz = parameters[f"W{n}"].T @ dz * (a[n - 1] > 0)
        return found

    return backward


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("hidden", [[4], [5, 3], [6, 6, 6]])
def test_a_guard_against_dividing_by_0_is_no_mistake_unless_it_is_large(hidden, batch):
    problem = {"inputs": 4, "hidden": hidden, "activation": "relu", "batch": batch}
    assert lab.check(guarded(1e-8), **problem)
    assert lab.check(guarded(1e-7), **problem)
    assert not lab.check(guarded(1e-3), **problem)


def test_a_bad_problem_is_an_ordinary_error():
    with pytest.raises(ValueError, match="did you mean hidden"):
        lab.check(right, hiden=[3])
    with pytest.raises(TypeError, match="give the function itself"):
        lab.check({})


@pytest.mark.slow
def test_pytorch_code_is_given_tensors():
    import torch

    def backward(x, y, parameters, l2):
        w1, b1, w2, b2 = (value.requires_grad_() for value in parameters.values())
        z = torch.sigmoid(x @ w1.T + b1) @ w2.T + b2
        loss = torch.nn.functional.binary_cross_entropy_with_logits(z, y)
        (loss + l2 / 2 / len(x) * (w1.square().sum() + w2.square().sum())).backward()
        return {name: value.grad for name, value in parameters.items()}

    problem = {"layout": "torch", "batch": True, "penalty": True}
    assert lab.check(backward, **problem)
    (found,) = lab.check(backward, **problem, outputs=3).mistakes
    assert [each.id for each in found.conventions] == ["mean_over_outputs"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["course", "vision", "theta"])
def test_the_notebook_runs_from_top_to_bottom_before_and_after_it_is_filled_in(http, name):
    import nbformat
    from nbclient import NotebookClient

    learner = LEARNERS[name]
    reply = http.post("/api/handout/notebook", json=learner.problem).json()
    notebook = nbformat.reads(json.dumps(reply), 4)
    nbformat.validate(notebook)
    notebook.cells += [
        nbformat.v4.new_code_cell(text) for text in (learner.source, notebook.cells[-1].source)
    ]
    *_, blank, _, filled = NotebookClient(notebook, timeout=120).execute().cells
    assert "is still ..." in blank.outputs[0].data["text/html"]
    assert "Your gradient is correct." in filled.outputs[0].data["text/html"]
