"""The right code for one problem, a line for each quantity, in the ways that people write it.

How a line is spelled decides which slips are near it: one sign away from `1 / m * x` is
`1 + m * x`, which is far from `x / m`.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.activations import ACTIVATIONS, HIDDEN
from backprop_lab.engine.losses import SQUARED_LOSSES
from backprop_lab.runs.problem import Problem
from backprop_lab.teaching.diagnosis.conventions import Conventions, cost_of
from backprop_lab.teaching.diagnosis.search.formulas import Formula, Key, Scope, parse, reads

Values = dict[Key, Array]
Formulas = Mapping[Key, Formula]

# ∂loss/∂a of the two log losses, for code that does not cancel the output's slope.
LOG_ERRORS = {"sigmoid": "-(Y / A - (1 - Y) / (1 - A))", "softmax": "(-Y / A)"}
OTHER_FORWARDS = {
    "relu": ["Z * (Z > 0)"],
    "leaky_relu": ["where(Z > 0, Z, 0.01 * Z)"],
    "softmax": ["exp(Z - max_units(Z)) / sum(exp(Z - max_units(Z)))"],
}
OTHER_SLOPES = {
    "sigmoid": ["dA * (A - A ** 2)"],
    "tanh": ["dA * (1 - A * A)"],
    "relu": ["dA * (A > 0)", "where(Z > 0, dA, 0)"],
    "leaky_relu": ["where(Z > 0, dA, 0.01 * dA)"],
    "elu": ["dA * where(Z > 0, 1, exp(Z))", "dA * where(Z > 0, 1, A + 1)"],
}


@dataclass(frozen=True)
class Line:
    piece: str
    spellings: tuple[str, ...]
    """They all give the same. The first is the one that the program runs."""
    neighbours: tuple[tuple[str, str], ...] = ()
    """Lines from other networks' code, and what they do. `c` is any number."""


@dataclass(frozen=True)
class Style:
    """Ways of writing that give the same gradient, until there is a mistake further up."""

    averages_delta: bool = False
    """Whether the output delta is divided by m, as in CS231n, and not each gradient."""
    slope_from_z: bool = False


def _line(piece: str, spellings: Iterable[str], *neighbours: tuple[str, str]) -> Line:
    return Line(piece, tuple(dict.fromkeys(spellings)), neighbours)


def _times_slope(error: str, name: str) -> list[str]:
    slope = ACTIVATIONS[name].slope_formula
    if name == "softmax":
        return [f"A * ({error} - sum(A * {error}))"]
    if slope == "1":
        return [error]
    # Brackets around a product change nothing, until one of its signs is wrong.
    is_product = isinstance(tree := parse(slope), tuple) and tree[0] == "*"
    from_z = re.sub(r"\ba\b", f"{name}(z)", slope)
    slopes = [slope] * is_product + [f"({slope})", f"{name}_prime(Z)", f"({from_z})"]
    return [f"{error} * {each}" for each in slopes]


def _slope(name: str, style: Style) -> Line:
    spellings = [f"dA * {name}_prime(Z)"] * style.slope_from_z + _times_slope("dA", name)
    others = [
        (f"dA * ({g.slope_formula})", f"uses the formula for the slope of {g.label}")
        for other, g in HIDDEN.items()
        if other != name
    ]
    return _line("slope", spellings + OTHER_SLOPES.get(name, []), *others)


def _output_delta(loss: str, name: str, divided: str) -> Line:
    errors = {
        "(A - Y)": "A − Y",
        "2 * (A - Y)": "2(A − Y)",
        LOG_ERRORS["sigmoid"]: "the derivative of binary log loss",
        LOG_ERRORS["softmax"]: "the derivative of −Y·log A",
        f"({name}(A) - Y)": f"a loss that applies {name} a second time",
    }
    slopes = {
        "{}": "no slope",
        "{} * A * (1 - A)": "the slope A(1 − A)",
        "{} * (1 - A ** 2)": "the slope of tanh",
        "A * ({0} - sum(A * {0}))": "softmax's Jacobian",
    }
    others = [
        (f"({slope.format(error)}){divided}", f"is made from {errors[error]}, with {slopes[slope]}")
        for error, slope in product(errors, slopes)
    ]
    if loss in SQUARED_LOSSES:
        spellings = _times_slope(SQUARED_LOSSES[loss][2], name)
    else:
        spellings = ["(A - Y)", *_times_slope(LOG_ERRORS[name], name)[:2]]
    return _line("output_delta", [each + divided for each in spellings], *others)


class Program:
    def __init__(self, problem: Problem, conventions: Conventions, style: Style) -> None:
        self.problem, self.style, self._cost = problem, style, cost_of(problem, conventions)
        self.depth = len(problem.architecture.shapes)
        self.lines = self._forward() | self._backward()
        self.formulas = {key: parse(line.spellings[0]) for key, line in self.lines.items()}
        """In the order in which they are worked out."""
        sizes, examples = problem.architecture.sizes, problem.objective.examples
        self.most = max(64, 2 * max(sizes) * examples, 2 * problem.architecture.parameters)
        """More numbers than any one quantity has."""

    def _forward(self) -> dict[Key, Line]:
        architecture, lines = self.problem.architecture, {}
        z = "W @ A_prev" + " + b" * (architecture.biases != "none")
        for layer, name in enumerate(architecture.activations, 1):
            spellings = [f"{name}(Z)", ACTIVATIONS[name].formula, *OTHER_FORWARDS.get(name, [])]
            lines["Z", layer], lines["A", layer] = (
                _line("forward", [z]),
                _line("forward", spellings),
            )
        return lines

    def _backward(self) -> dict[Key, Line]:
        architecture, loss = self.problem.architecture, self.problem.objective.loss
        *hidden, output = architecture.activations
        average = self._cost.average if self.style.averages_delta else ""
        divided = average and f" / {average}"
        error = SQUARED_LOSSES[loss][2] if loss in SQUARED_LOSSES else LOG_ERRORS[output]
        early = "(W_next - c * dW_next).T @ dZ_next", "uses weights that were already updated"
        lines = {}
        for layer in range(self.depth, 0, -1):
            if layer == self.depth:
                # Nothing reads it, unless by mistake.
                lines["dA", layer] = _line("output_delta", [error + divided])
                lines["dZ", layer] = _output_delta(loss, output, divided)
            else:
                lines["dA", layer] = _line("send_back", ["W_next.T @ dZ_next"], early)
                lines["dZ", layer] = _slope(hidden[layer - 1], self.style)
            lines["dW", layer] = self._weight_gradient()
            if architecture.biases == "trained":
                lines["db", layer] = self._bias_gradient()
        return lines

    def _averaged(self, total: str) -> list[str]:
        if not (average := "" if self.style.averages_delta else self._cost.average):
            return [total]
        alone = self.problem.objective.examples == 1 and average == "m"
        return [total] * alone + [f"{total} / {average}", f"1 / {average} * ({total})"]

    def _weight_gradient(self) -> Line:
        tuning, strength, spellings = self.problem.tuning, self._cost.strength, []
        if tuning.l2:
            spellings.append(f"{strength} * W")
        if tuning.l1:
            spellings.append(f"{cost_of(self.problem).strength.replace('lam', 'lam1')} * sign(W)")
        penalty = "".join(f" + {term}" for term in spellings)
        spellings = [total + penalty for total in self._averaged("dZ @ A_prev.T")]
        if penalty == " + lam / m * W" and "dZ @ A_prev.T / m" + penalty in spellings:
            spellings += ["(dZ @ A_prev.T + lam * W) / m", "dZ @ A_prev.T / m + lam * W / m"]
        means = "mean_examples(dZ) @ mean_examples(A_prev).T" + penalty
        return _line(
            "weight_gradient",
            [self._cost.form.format(gradient=each, old="W") for each in spellings],
            (means, "averages the deltas and the activations before it multiplies them"),
        )

    def _bias_gradient(self) -> Line:
        objective, strength = self.problem.objective, self._cost.strength
        spellings = ["dZ"] * (objective.examples == 1 and self._cost.average in ("m", ""))
        spellings += self._averaged("sum_examples(dZ)")
        if "sum_examples(dZ) / m" in spellings:
            spellings.append("mean_examples(dZ)")
        spellings = [self._cost.form.format(gradient=each, old="b") for each in spellings]
        penalised = [
            (f"{spellings[0]} + {strength}", "has the penalty's strength added to it"),
            (f"{spellings[0]} + {strength} * b", "has a penalty, which biases do not get"),
        ]
        return _line("bias_gradient", spellings, *penalised * bool(objective.l2))

    @cached_property
    def given(self) -> Values:
        """What the code is handed."""
        problem, tuning = self.problem, self.problem.tuning
        x, y = (array[: problem.dataset.train].T for array in problem.dataset.arrays("float64"))
        numbers = {"m": x.shape[1], "lam": tuning.l2, "lam1": tuning.l1}
        numbers |= {"alpha": tuning.learning_rate, "inputs": len(x) - 1, "outputs": len(y)}
        values = {(name, 0): np.full((1, 1), float(value)) for name, value in numbers.items()}
        values["A", 0], values["Y", 0] = x[1:], y
        theta = problem.initial_state()[0].astype(float)
        for layer, matrix in enumerate(problem.architecture.matrices(theta), 1):
            values["W", layer] = matrix[:, 1:]
            if problem.architecture.biases != "none":
                values["b", layer] = matrix[:, :1]
        return values

    @cached_property
    def right(self) -> Values:
        return self._run(self.given, self.formulas)

    def run(self, formulas: Formulas) -> Values:
        """A changed line may read one that comes later, and then finds the right value there."""
        return self._run(self.right, formulas)

    def _run(self, start: Values, formulas: Formulas) -> Values:
        values = dict(start)
        for key, formula in formulas.items():
            values[key] = Scope(values, key[1], self.most)[formula]
        return values

    @property
    def gradient(self) -> Array:
        """In the order of the engine's parameters."""
        architecture = self.problem.architecture
        flat = np.zeros(architecture.parameters)
        for layer, matrix in enumerate(architecture.matrices(flat), 1):
            matrix[:, 1:], matrix[:, :1] = self.right["dW", layer], self.right.get(("db", layer), 0)
        return flat


def sources(formulas: Formulas, keys: Iterable[Key]) -> set[Key]:
    """Those lines, and all that they are worked out from."""
    found = set(keys)
    for key in reversed(list(formulas)):
        if key in found:
            found |= reads(formulas[key], key[1])
    return found & formulas.keys()


def consequences(formulas: Formulas, keys: Iterable[Key]) -> set[Key]:
    """Those lines, and all that are worked out from them."""
    found = set(keys)
    for key, formula in formulas.items():
        if not found.isdisjoint(reads(formula, key[1])):
            found.add(key)
    return found
