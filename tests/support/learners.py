"""Backward passes as people write them, and every way of getting one token of them wrong.

Nothing here comes from the lab. The comment on each line names the piece that it belongs to.
"""

import io
import tokenize
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

COURSE = """
def backward(X, Y, parameters):
    W1, b1, W2, b2 = (parameters[name] for name in ("W1", "b1", "W2", "b2"))
    m = X.shape[1]
    Z1 = np.dot(W1, X) + b1  # forward
    A1 = np.tanh(Z1)  # forward
    Z2 = np.dot(W2, A1) + b2  # forward
    A2 = 1 / (1 + np.exp(-Z2))  # forward
    dZ2 = A2 - Y  # output_delta
    dW2 = 1 / m * np.dot(dZ2, A1.T)  # weight_gradient
    db2 = 1 / m * np.sum(dZ2, axis=1, keepdims=True)  # bias_gradient
    dA1 = np.dot(W2.T, dZ2)  # send_back
    dZ1 = dA1 * (1 - np.power(A1, 2))  # slope
    dW1 = 1 / m * np.dot(dZ1, X.T)  # weight_gradient
    db1 = 1 / m * np.sum(dZ1, axis=1, keepdims=True)  # bias_gradient
    return dict(dW1=dW1, db1=db1, dW2=dW2, db2=db2)
"""
VISION = """
def backward(X, Y, parameters, l2):
    W1, b1, W2, b2 = (parameters[name] for name in ("W1", "b1", "W2", "b2"))
    N = len(X)
    pre = X @ W1 + b1  # forward
    hidden = np.maximum(0, pre)  # forward
    scores = hidden @ W2 + b2  # forward
    powers = np.exp(scores)  # forward
    probs = powers / powers.sum(axis=1, keepdims=True)  # forward
    dscores = (probs - Y) / N  # output_delta
    dW2 = hidden.T @ dscores  # weight_gradient
    db2 = dscores.sum(axis=0)  # bias_gradient
    dhidden = dscores @ W2.T  # send_back
    dpre = dhidden * (pre > 0)  # slope
    dW1 = X.T @ dpre  # weight_gradient
    db1 = dpre.sum(axis=0)  # bias_gradient
    dW2 += l2 / N * W2  # penalty
    dW1 += l2 / N * W1  # penalty
    return dict(W1=dW1, b1=db1, W2=dW2, b2=db2)
"""
LOOP = """
def backward(X, Y, parameters):
    m, acts, grads = len(X), [X], {}
    for k in (1, 2, 3):
        W, b, a = parameters[f"W{k}"], parameters[f"b{k}"], acts[-1]
        z = a @ W.T + b  # forward
        out = 1 / (1 + np.exp(-z))  # forward
        acts.append(out)
    delta = 2 * (out - Y) * out * (1 - out)  # output_delta
    for k in (3, 2, 1):
        W, b, a = parameters[f"W{k}"], parameters[f"b{k}"], acts[k - 1]
        dW = delta.T @ a / m  # weight_gradient
        db = delta.mean(axis=0)  # bias_gradient
        grads[f"dW{k}"], grads[f"db{k}"] = dW, db
        if k > 1:
            back = delta @ W  # send_back
            delta = back * a * (1 - a)  # slope
    return grads
"""
TUTORIAL = """
def backward(X, Y, parameters):
    W1, W2 = parameters["W1"], parameters["W2"]
    first = 1 / (1 + np.exp(-(X @ W1)))  # forward
    second = 1 / (1 + np.exp(-(first @ W2)))  # forward
    error = second - Y  # output_delta
    outer = error * (second * (1 - second))  # output_delta
    back = outer @ W2.T  # send_back
    inner = back * (first * (1 - first))  # slope
    dW2 = first.T @ outer  # weight_gradient
    dW1 = X.T @ inner  # weight_gradient
    return dW1, dW2
"""
THETA = """
def backward(X, Y, parameters, l2):
    Theta1, Theta2, m = parameters["Theta1"], parameters["Theta2"], len(X)
    a1 = np.c_[np.ones(m), X]
    z2 = a1 @ Theta1.T  # forward
    h = 1 / (1 + np.exp(-z2))  # forward
    a2 = np.c_[np.ones(m), h]
    z3 = a2 @ Theta2.T  # forward
    a3 = 1 / (1 + np.exp(-z3))  # forward
    d3 = a3 - Y  # output_delta
    back = d3 @ Theta2  # send_back
    back = back[:, 1:]
    d2 = back * h * (1 - h)  # slope
    G1 = d2.T @ a1 / m  # weight_gradient
    G2 = d3.T @ a2 / m  # weight_gradient
    P1 = l2 / m * Theta1  # penalty
    P2 = l2 / m * Theta2  # penalty
    G1[:, 1:] += P1[:, 1:]
    G2[:, 1:] += P2[:, 1:]
    return {"Theta1_grad": G1, "Theta2_grad": G2}
"""


@dataclass(frozen=True)
class Learner:
    source: str
    problem: dict
    piece: str | None = None
    line: str = ""

    @property
    def backward(self):
        names = {"np": np}
        exec(self.source, names)
        return names["backward"]


BATCH = {"batch": True, "hidden": [3]}
LEARNERS = {
    "course": Learner(COURSE, BATCH | {"layout": "columns", "activation": "tanh"}),
    "square": Learner(
        COURSE, {"batch": True, "layout": "columns", "activation": "tanh", "outputs": 2}
    ),
    "vision": Learner(
        VISION,
        {"batch": True, "layout": "rows", "activation": "relu", "hidden": [4], "inputs": 3}
        | {"outputs": 3, "output": "softmax", "penalty": True},
    ),
    "loop": Learner(
        LOOP, {"batch": True, "layout": "torch", "hidden": [3, 3], "outputs": 2, "loss": "squared"}
    ),
    "tutorial": Learner(
        TUTORIAL,
        {"layout": "rows", "inputs": 3, "hidden": [4], "biases": "none", "loss": "half_squared"},
    ),
    "theta": Learner(THETA, BATCH | {"layout": "theta", "outputs": 2, "penalty": True}),
}
OPERATORS = ["+", "-", "*", "/", "@"]
ALIKE = [
    OPERATORS,
    ["+=", "-=", "*=", "="],
    [">", "<"],
    ["sum", "mean", "max"],
    ["maximum", "minimum"],
    ["tanh", "exp", "sin"],
    ["dot", "multiply"],
    ["0", "1", "2", "0.5"],
]


def _replacements(token, before, variables):
    if token.string in variables and before.string != ".":
        return [*variables, f"{token.string}.T"]
    if token.string == "T":
        return ["real"]
    if token.string == "-" and before.string == "(":
        return ["+"]
    return [] if token.string == "=" else next((k for k in ALIKE if token.string in k), [])


def mutants(learner):
    """Most of them will not run."""
    lines, found = learner.source.splitlines(), []
    variables = [v for v in learner.backward.__code__.co_varnames if v not in ("parameters", "k")]
    for number, line in enumerate(lines):
        code, _, piece = line.partition("  # ")
        tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))[1:] if piece else []
        for before, token in pairwise(tokens):
            for new in sorted({*_replacements(token, before, variables)} - {token.string}):
                changed = code[: token.start[1]] + new + code[token.end[1] :]
                source = "\n".join([*lines[:number], changed, *lines[number + 1 :]])
                found.append(Learner(source, learner.problem, piece, changed.strip()))
    return found


def handed(spec, layout):
    """The arguments for a hand-out's spec."""
    x, y = (np.array(spec["data"][name]) for name in "xy")
    parameters, has_biases = {}, spec["network"]["biases"] != "none"
    for k, theta in enumerate(map(np.array, spec["network"]["theta"]), 1):
        if layout == "theta":
            parameters[f"Theta{k}"] = theta[:, 1 - has_biases :]
            continue
        parameters[f"W{k}"] = theta[:, 1:].T if layout == "rows" else theta[:, 1:]
        if has_biases:
            parameters[f"b{k}"] = theta[:, :1] if layout == "columns" else theta[:, 0]
    penalty = [spec["training"]["l2"]] * bool(spec["training"]["l2"])
    return *((x.T, y.T) if layout == "columns" else (x, y)), parameters, *penalty
