"""A hand-out as code to paste above a learner's own backward pass."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.activations import ACTIVATIONS
from backprop_lab.engine.losses import loss_for
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import Problem, resolve
from backprop_lab.runs.spec import Spec

Notation = Literal["theta", "wb"]


def _row(values: Array) -> str:
    return ", ".join(repr(float(value)).removesuffix(".0") for value in values)


def _nested(opening: str, array: Array, closing: str) -> str:
    if array.ndim == 1:
        return f"{opening}[{_row(array)}]{closing}"
    between = ",\n" + " " * (len(opening) + 1)
    return f"{opening}[{between.join(f'[{_row(row)}]' for row in array)}]{closing}"


def _numpy_array(name: str, array: Array) -> str:
    kind = ", dtype=float" if (array % 1 == 0).all() else ""
    return _nested(f"{name} = np.array(", array, f"{kind})")


def _octave_array(name: str, array: Array) -> str:
    between = "; " if array.ndim == 1 else ";\n" + " " * (len(name) + 4)
    return f"{name} = [{between.join(map(_row, array.reshape(len(array), -1)))}];"


@dataclass(frozen=True)
class Language:
    comment: str
    preamble: list[str]
    array: Callable[[str, Array], str]
    number: str
    penalty: str
    """The name of λ."""
    show: Callable[[list[str]], str]
    column_biases: bool = True


LANGUAGES = {
    "numpy": Language(
        "#",
        ["import numpy as np", ""],
        _numpy_array,
        "{} = {}",
        "lam",
        lambda names: f"print(dict({', '.join(f'{name}={name}' for name in names)}))",
    ),
    "octave": Language(
        "%",
        [],
        _octave_array,
        "{} = {};",
        "lambda",
        lambda names: f"format long, {', '.join(names)}",
    ),
    "javascript": Language(
        "//",
        [],
        lambda name, array: _nested(f"const {name} = ", array, ";"),
        "const {} = {};",
        "lambda",
        lambda names: f"console.log(JSON.stringify({{ {', '.join(names)} }}));",
        column_biases=False,
    ),
}


def _shape(array: Array) -> str:
    return " x ".join(map(str, array.shape)) if array.ndim == 2 else f"length {len(array)}"


def _description(problem: Problem, notation: Notation, penalty: str) -> list[str]:
    """In ASCII, which every editor and terminal can take."""
    architecture, objective = problem.architecture, problem.objective
    *hidden, output = architecture.activations
    cost = loss_for(objective.loss, output).formula.replace(" ** ", "^")
    if architecture.sizes[-1] > 1:
        cost += ", summed over the outputs"
    lines = [f"A {'-'.join(map(str, architecture.sizes))} network."]
    for role, names in (("Hidden", hidden), ("Output", [output])):
        units = [ACTIVATIONS[name] for name in dict.fromkeys(names)]
        lines += [f"{role} units: {unit.label}, a = {unit.formula}" for unit in units]
    lines.append(f"Cost: J = {cost}")
    if objective.examples > 1:
        total = "averaged" if objective.reduction == "mean" else "summed"
        lines.append(f"  {total} over the m = {objective.examples} examples")
    if problem.tuning.l2:
        divisor = "(2 * m)" if objective.reduction == "mean" else "2"
        letter = "W" if notation == "wb" else "Theta"
        lines.append(f"  plus {penalty} / {divisor} * sum({letter}^2), leaving out the biases")
    return lines


def _examples(problem: Problem, by_columns: bool) -> list[tuple[str, Array, str]]:
    with_ones, y = problem.arrays
    x = with_ones[:, 1:]
    if len(x) == 1:
        return [("x", x[0], "the example's inputs"), ("y", y[0], "its target")]
    if by_columns:
        return [("X", x.T, "a column for each example"), ("Y", y.T, "the targets, likewise")]
    return [("X", x, "a row for each example"), ("Y", y, "the targets, likewise")]


def _parameters(
    problem: Problem, notation: Notation, column_biases: bool
) -> list[tuple[str, Array, str]]:
    found = []
    for number, matrix in enumerate(map(np.array, problem.spec.network.theta or []), 1):
        if notation == "theta":
            found.append((f"Theta{number}", matrix, "a row for each unit, with its bias first"))
        else:
            biases = matrix[:, :1] if column_biases else matrix[:, 0]
            found.append((f"W{number}", matrix[:, 1:], "a row for each unit"))
            found.append((f"b{number}", biases, "the biases"))
    return found


def _snippet(problem: Problem, notation: Notation, language: Language) -> str:
    note, single = language.comment, problem.objective.examples == 1
    columns = notation == "wb" and language.column_biases
    # Biases take the shape of z, so that adding them never broadcasts to a square.
    parameters = _parameters(problem, notation, columns and not single)
    lines = [f"{note} {line}" for line in _description(problem, notation, language.penalty)]
    lines += ["", *language.preamble]
    for name, array, about in _examples(problem, columns) + parameters:
        lines += [f"{note} {_shape(array)}: {about}", language.array(name, array)]
    lines.append("")
    if problem.tuning.l2 or not single:
        lines.append(language.number.format("m", problem.objective.examples))
    if problem.tuning.l2:
        lines.append(language.number.format(language.penalty, problem.tuning.l2))
    rate = language.number.format("alpha", problem.tuning.learning_rate)
    gradients = [f"d{name}" if notation == "wb" else f"{name}_grad" for name, _, _ in parameters]
    lines += [
        f"{rate}  {note} the learning rate, if your code needs one",
        "",
        f"{note} Run your own code here, then print the gradient of J:",
        f"{note} {language.show(gradients)}",
    ]
    return "\n".join(lines) + "\n"


def snippets(spec: Spec, notation: Notation) -> dict[str, str]:
    """The problem in each language. The spec is a hand-out: it has its own `theta`."""
    problem = resolve(spec, Limits())
    return {name: _snippet(problem, notation, language) for name, language in LANGUAGES.items()}
