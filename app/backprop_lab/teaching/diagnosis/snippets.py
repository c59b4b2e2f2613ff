"""A hand-out as code to paste above a learner's own backward pass."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.activations import ACTIVATIONS
from backprop_lab.engine.losses import loss_for
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import Problem, resolve
from backprop_lab.runs.spec import Spec
from backprop_lab.teaching.diagnosis.notations import NOTATIONS, LayoutName, Notation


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


def _torch_array(name: str, array: Array) -> str:
    return _nested(f"{name} = torch.tensor(", array, ", dtype=torch.float64)")


def _print_dict(names: list[str]) -> str:
    return f"print(dict({', '.join(f'{name}={name}' for name in names)}))"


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
    has_vectors: bool = True
    """Whether an array can be neither a row nor a column."""
    has_columns: bool = True
    """Whether anyone would keep an example in a column."""


LANGUAGES = {
    "numpy": Language(
        "#",
        ["import numpy as np", ""],
        _numpy_array,
        "{} = {}",
        "lam",
        _print_dict,
    ),
    "pytorch": Language(
        "#",
        ["import torch", "", "torch.set_printoptions(precision=10)", ""],
        _torch_array,
        "{} = {}",
        "lam",
        _print_dict,
    ),
    "octave": Language(
        "%",
        [],
        _octave_array,
        "{} = {};",
        "lambda",
        lambda names: f"format long, {', '.join(names)}",
        has_vectors=False,
    ),
    "javascript": Language(
        "//",
        [],
        lambda name, array: _nested(f"const {name} = ", array, ";"),
        "const {} = {};",
        "lambda",
        lambda names: f"console.log(JSON.stringify({{ {', '.join(names)} }}));",
        has_columns=False,
    ),
}


def _shape(array: Array) -> str:
    return " x ".join(map(str, array.shape)) if array.ndim == 2 else f"length {len(array)}"


def description(problem: Problem, notation: Notation, penalty: str, count: str) -> list[str]:
    """In ASCII, which every editor and terminal can take. `count` follows the name m."""
    architecture, objective = problem.architecture, problem.objective
    (*hidden, output), has_biases = architecture.activations, architecture.biases != "none"
    cost = loss_for(objective.loss, output).formula.replace(" ** ", "^")
    if architecture.sizes[-1] > 1:
        cost += ", summed over the outputs"
    lines = [
        f"A {'-'.join(map(str, architecture.sizes))} network{' with no biases' * (not has_biases)}."
    ]
    for role, names in (("Hidden", hidden), ("Output", [output])):
        units = [ACTIVATIONS[name] for name in dict.fromkeys(names)]
        lines += [f"{role} units: {unit.label}, a = {unit.formula}" for unit in units]
    lines.append(f"Cost: J = {cost}")
    if objective.examples > 1:
        total = "averaged" if objective.reduction == "mean" else "summed"
        lines.append(f"  {total} over the m{count} examples")
    if problem.tuning.l2:
        divisor = "(2 * m)" if objective.reduction == "mean" else "2"
        letter = "Theta" if notation.is_theta else "W"
        lines.append(
            f"  plus {penalty} / {divisor} * sum({letter}^2)"
            + ", leaving out the biases" * has_biases
        )
    return lines


def _arrays(
    problem: Problem, notation: Notation, language: Language
) -> list[tuple[str, Array, str]]:
    """Each array that is handed out, with its name and what to say of it."""
    x, y = notation.examples(problem).values()
    # A lone example is a plain vector, unless the layout needs it to be a row.
    is_vector = (
        problem.objective.examples == 1
        and notation.units_in_rows
        and (notation.is_theta or not notation.examples_in_rows or not language.has_columns)
    )
    if is_vector:
        found = [("x", x.ravel(), "the example's inputs"), ("y", y.ravel(), "its target")]
    else:
        each = f"a {'row' if notation.examples_in_rows else 'column'} for each example"
        found = [("X", x, each), ("Y", y, "the targets, likewise")]
    about = f"a {'row' if notation.units_in_rows else 'column'} for each unit"
    if notation.is_theta and problem.architecture.biases != "none":
        about += ", with its bias first"
    for name, array in notation.parameters(problem).items():
        if name.startswith("b"):
            # Biases take the shape of z, so that adding them never broadcasts to a square.
            array = (
                array.ravel()
                if is_vector
                else array
                if language.has_vectors
                else np.atleast_2d(array)
            )
        found.append((name, array, "the biases" if name.startswith("b") else about))
    return found


def _snippet(problem: Problem, layout: LayoutName, language: Language) -> str:
    note, examples = language.comment, problem.objective.examples
    notation = NOTATIONS["torch" if layout == "columns" and not language.has_columns else layout]
    single, about = (
        examples == 1,
        description(problem, notation, language.penalty, f" = {examples}"),
    )
    lines = [*(f"{note} {line}" for line in about), "", *language.preamble]
    for name, array, meaning in _arrays(problem, notation, language):
        lines += [f"{note} {_shape(array)}: {meaning}", language.array(name, array)]
    lines.append("")
    if problem.tuning.l2 or not single:
        lines.append(language.number.format("m", problem.objective.examples))
    if problem.tuning.l2:
        lines.append(language.number.format(language.penalty, problem.tuning.l2))
    rate = language.number.format("alpha", problem.tuning.learning_rate)
    gradients = list(map(notation.gradient_name, notation.parameters(problem)))
    lines += [
        f"{rate}  {note} the learning rate, if your code needs one",
        "",
        f"{note} Run your own code here, then print the gradient of J:",
        f"{note} {language.show(gradients)}",
    ]
    return "\n".join(lines) + "\n"


def snippets(spec: Spec, layout: LayoutName) -> dict[str, str]:
    """The problem in each language. The spec is a hand-out: it has its own `theta`."""
    problem = resolve(spec, Limits())
    return {name: _snippet(problem, layout, language) for name, language in LANGUAGES.items()}
