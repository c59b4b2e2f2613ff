"""Every listing is run in its own language, and must make the step that the engine makes."""

import json
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from itertools import cycle, product
from typing import get_args

import numpy as np
import pytest

from backprop_lab.engine.activations import HIDDEN, OUTPUT
from backprop_lab.engine.architecture import Biases
from backprop_lab.engine.losses import LOG_LOSSES, LOSS_LABELS
from backprop_lab.engine.objective import Reduction
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.explain.code.formulas import translate
from backprop_lab.explain.code.listing import Language, Notation, listing
from backprop_lab.explain.code.variables import variables
from backprop_lab.runs.phases import phases
from tests.support.runs import problem_of, run_of

ENDINGS = [(o, loss) for o in OUTPUT for loss in LOSS_LABELS if loss != "log" or o in LOG_LOSSES]
SETTINGS = list(product(OPTIMISERS, get_args(Biases), get_args(Reduction), (0, 0.3), (0, 0.2)))
CASES = list(product(range(len(SETTINGS)), get_args(Notation)))


@cache
def specs():
    """Every combination of the settings, with the networks dealt out among them."""
    random, hidden, endings, made = np.random.default_rng(0), cycle(HIDDEN), cycle(ENDINGS), []
    for seed, (optimiser, biases, reduction, l2, l1) in enumerate(SETTINGS):
        (output, loss), depth = next(endings), random.integers(4)
        inputs, outputs = random.integers(1, 4), random.integers(1 + (output == "softmax"), 4)
        y = random.dirichlet(np.ones(outputs), 7) if outputs > 1 else random.random((7, 1))
        network = {
            "hidden": random.integers(1, 5, depth).tolist(),
            "activation": [next(hidden) for _ in range(depth)] or "tanh",
            "output": output,
            "biases": biases,
            "init": "uniform",
        }
        training = {"optimizer": optimiser, "loss": loss, "reduction": reduction, "l2": l2}
        training |= {"l1": l1, "learning_rate": 0.01, "batch_size": int(random.choice([1, 3, 5]))}
        data = {"x": random.normal(size=(7, inputs)).tolist(), "y": y.tolist()}
        made.append({"data": data, "network": network, "training": training, "seed": seed})
    return made


@dataclass
class Case:
    subject: tuple
    notation: str
    given: dict
    expected: dict

    def lines(self, language):
        return listing(*self.subject, language, self.notation)

    def code(self, language):
        return "\n".join(line.text for line in self.lines(language))

    def laid_out(self):
        """What is given, with examples and biases as columns where the notation is W and b."""
        turned = r"[XY]|[a-z]*b\d+" if self.notation == "wb" else ""
        return {
            name: np.atleast_2d(value).T if re.fullmatch(turned, name) else np.array(value)
            for name, value in self.given.items()
        }

    def check(self, results, language):
        for (name, expected), result in zip(self.expected.items(), results, strict=True):
            message = f"{name} in\n{self.code(language)}"
            np.testing.assert_allclose(
                np.squeeze(result).astype(float), np.squeeze(expected), 1e-9, 1e-12, err_msg=message
            )


def part_of(parameter, matrices):
    matrix = matrices[parameter.matrix]
    return {"theta": matrix, "weights": matrix[:, 1:], "biases": matrix[:, 0]}[parameter.part]


def arrays_of(parameters):
    return [name for parameter in parameters for name in (parameter.name, *parameter.memory)]


@cache
def case_of(index, notation):
    run = run_of(specs()[index], epochs=2)
    problem, trace = run.problem, run.look().trace
    objective, matrices = problem.objective, problem.architecture.matrices
    subject = problem.architecture, objective, problem.spec.training.optimizer
    names = variables(*subject, notation)

    def named(state):
        return {
            name: part_of(parameter, matrices(row))
            for parameter in names.parameters
            for name, row in zip((parameter.name, *parameter.memory), state, strict=False)
        }

    known = named(run.state) | {"X": trace.network.layers[0].source[1:].T, "Y": trace.network.y.T}
    known |= {"alpha": problem.tuning.learning_rate, "t": run.step + 1, "m": objective.examples}
    known |= {"lambda2": objective.l2, "lambda1": objective.l1}
    expected = {"J": trace.cost} | named(trace.next_state)
    expected |= {p.gradient: part_of(p, matrices(trace.network.gradient)) for p in names.trained}
    if notation == "theta":
        sums = matrices(trace.network.accumulated)
        expected |= {f"Delta{n}": matrix for n, matrix in enumerate(sums, 1)}
    reads = ["X", "Y", *arrays_of(names.parameters), *names.settings, *names.penalties]
    reads += ["m"] if names.penalties else []
    given = {name: np.array(known[name]).tolist() for name in reads}
    return Case(subject, notation, given, expected)


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_specs_cover_every_table_entry():
    problems = [problem_of(spec) for spec in specs()]
    assert {g for p in problems for g in p.architecture.activations[:-1]} == set(HIDDEN)
    assert {(p.architecture.activations[-1], p.objective.loss) for p in problems} == set(ENDINGS)
    assert {len(p.architecture.sizes) for p in problems} == {2, 3, 4, 5}


@pytest.mark.parametrize(("index", "notation"), CASES)
def test_numpy_makes_the_engines_step(index, notation):
    case = case_of(index, notation)
    scope = {"np": np} | case.laid_out()
    exec(case.code("numpy"), scope)
    case.check([scope[name] for name in case.expected], "numpy")
    changed = {name for name, value in case.laid_out().items() if np.any(scope[name] != value)}
    assert changed <= set(arrays_of(variables(*case.subject, notation).trained))


@pytest.mark.slow
def test_javascript_makes_the_engines_step(tmp_path):
    cases, script = [case_of(*case) for case in CASES], []
    for case in cases:
        script += ["{", *(f"let {name} = {value};" for name, value in case.given.items())]
        script += [case.code("javascript")]
        script += [f"console.log(JSON.stringify([{', '.join(case.expected)}]));", "}"]
    (path := tmp_path / "steps.mjs").write_text("\n".join(script))
    for case, results in zip(cases, output_of("node", path), strict=True):
        case.check(results, "javascript")


@pytest.mark.slow
def test_octave_makes_the_engines_step(tmp_path):
    def literal(value):
        return str(value.tolist()).replace("], [", "]; [")

    cases, script = [case_of(*case) for case in CASES], []
    for case in cases:
        script += [
            "clear all;",
            *(f"{name} = {literal(v)};" for name, v in case.laid_out().items()),
        ]
        script += [case.code("octave")]
        # Each result is printed as its shape and then its rows, to the last digit.
        script += [
            f"""printf("[%d, %d%s]\\n", size({name}), sprintf(", %.17g", {name}'));"""
            for name in case.expected
        ]
    (path := tmp_path / "steps.m").write_text("\n".join(script) + "\n")
    printed = iter(output_of("octave", "--norc", "--no-history", "--quiet", path))
    for case in cases:
        rows = [next(printed) for _ in case.expected]
        case.check([np.reshape(row[2:], row[:2]) for row in rows], "octave")


@pytest.mark.parametrize("language", get_args(Language))
def test_every_phase_has_a_short_line_and_every_variable_a_use(language):
    for case in (case_of(*case) for case in CASES):
        lines = case.lines(language)
        layers = len(case.subject[0].sizes)
        assert {line.phase for line in lines} == {None, *phases(layers)}
        assert max(len(line.text) for line in lines) <= 95, case.code(language)
        body = "\n".join(line.text for line in lines if line.phase)
        assert all(name in body for name in case.given)


def test_the_plainest_listing_reads_like_the_textbook():
    problem = problem_of(
        {
            "data": {"x": [[0, 1], [1, 1]], "y": [[1], [0]]},
            "network": {"hidden": [2], "activation": "sigmoid"},
        }
    )
    lines = listing(problem.architecture, problem.objective, "sgd", "octave", "theta")
    assert [(line.phase, line.text) for line in lines if line.phase] == [
        ("input", "n = rows(X);"),
        ("input", "a1 = X;"),
        ("forward:2", "z2 = [ones(n, 1), a1] * Theta1';"),
        ("forward:2", "a2 = 1 ./ (1 + exp(-z2));"),
        ("forward:3", "z3 = [ones(n, 1), a2] * Theta2';"),
        ("forward:3", "a3 = 1 ./ (1 + exp(-z3));"),
        ("cost", "J = sum(sum(-Y .* log(a3) - (1 - Y) .* log(1 - a3))) / n;"),
        ("backward:3", "delta3 = a3 - Y;"),
        ("backward:2", "delta2 = (delta3 * Theta2(:, 2:end)) .* a2 .* (1 - a2);"),
        ("accumulate", "Delta1 = delta2' * [ones(n, 1), a1];"),
        ("accumulate", "Delta2 = delta3' * [ones(n, 1), a2];"),
        ("gradient", "grad1 = Delta1 / n;"),
        ("gradient", "grad2 = Delta2 / n;"),
        ("update", "Theta1 = Theta1 - alpha * grad1;"),
        ("update", "Theta2 = Theta2 - alpha * grad2;"),
    ]


@pytest.mark.parametrize(
    ("formula", "dialect", "code"),
    [
        ("z - (z - 1)", "numpy", "Z - (Z - 1)"),
        ("z * (1 if z > 0 else 0)", "numpy", "Z * (Z > 0)"),
        ("z * (2 * z)", "octave", "Z * 2 .* Z"),
        ("k ** z ** 2 / k", "octave", "k .^ (Z .^ 2) / k"),
        ("-z ** 2", "javascript", "each([Z], (z) => -(z ** 2))"),
        ("z + 1e-10", "octave", "Z + 1e-10"),
        (
            "(1 if z < 0 else 2) if k >= 1 else 3",
            "javascript",
            "each([Z], (z) => k >= 1 ? (z < 0 ? 1 : 2) : 3)",
        ),
        ("z / sqrt(t)", "torch", "Z / float(np.sqrt(t))"),
        ("2 * (z if t > 1 else 0)", "torch", "2 * (Z if t > 1 else 0)"),
        ("1 if z > 0 else 0.1", "torch", "torch.where(Z > 0, 1, torch.full_like(Z, 0.1))"),
        ("max(z, 0)", "torch", "torch.where(Z > 0, Z, 0)"),
    ],
)
def test_formulas_keep_their_meaning(formula, dialect, code):
    assert translate(formula, dialect, {"z": "Z"}) == code


def test_a_formula_that_cannot_be_printed_is_named():
    with pytest.raises(ValueError, match="z % 2"):
        translate("1 + z % 2", "numpy", {"z": "z"})
