"""The numbers in each line of working must come to the engine's result."""

import math
import random

import pytest

from backprop_lab.engine.activations import HIDDEN
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.explain.check_study import multiplications
from backprop_lab.explain.subject import ShownStep, Subject
from backprop_lab.explain.tables import tables
from backprop_lab.explain.tokens import WorkingPrinter
from backprop_lab.explain.working import working
from backprop_lab.runs.example import Follower
from backprop_lab.runs.phases import phases, revealed
from tests.support.runs import problem_of, run_of
from tests.support.specs import evaluate, random_spec


def text_of(tokens):
    def text(token):
        if isinstance(token, str):
            return token.replace("≥", ">=").replace("≤", "<=")
        return f"**({text_of(token['power'])})" if "power" in token else f"({token['value']!r})"

    return "".join(map(text, tokens))


def step_of(run, phase="all", row=None, unfold=False):
    moment, layers = run.look(), len(run.problem.architecture.sizes)
    return ShownStep(
        run, moment, Follower(run).follow(moment, row), revealed(layers, phase), unfold
    )


def subjects(sizes):
    yield Subject(kind="cost")
    for layer, units in enumerate(sizes, 1):
        yield Subject(layer=layer, unit=units - 1)
        for column in {0, sizes[layer - 2]} if layer > 1 else ():
            yield Subject(kind="weight", layer=layer, unit=units - 1, column=column)


@pytest.mark.parametrize("seed", range(len(HIDDEN) * len(OPTIMISERS) * 2))
def test_every_line_comes_to_the_result(seed):
    run = run_of(random_spec(seed), 1)
    step = step_of(run, row=random.Random(seed).choice([None, 3, 39]), unfold=seed % 3 == 0)
    rows = [row for s in subjects(run.problem.architecture.sizes) for row in working(step, s)]
    lines = [(line, row["value"]) for row in rows for line in row["lines"]]
    assert len(lines) > 8
    for line, value in lines:
        assert math.isclose(evaluate(text_of(line)), value, rel_tol=1e-8, abs_tol=1e-13), line


def test_no_number_comes_before_its_phase():
    run = run_of({"training": {"optimizer": "adam"}})
    for index, phase in enumerate(phases(4)):
        step = step_of(run, phase)
        for row in (row for subject in subjects((2, 4, 4, 1)) for row in working(step, subject)):
            assert ("value" in row) == ("lines" in row) == (phases(4).index(row["phase"]) <= index)
        assert ("delta" in tables(step, Subject(layer=3), 1)) == (index >= 6)


def test_an_optimisers_memory_is_marked_as_such():
    step = step_of(run_of({"training": {"optimizer": "adam"}}))
    rows = working(step, Subject(kind="weight", layer=2))
    assert [row["name"]["q"] for row in rows if row["name"].get("memory")] == ["v", "s"]


def test_a_long_sum_folds():
    step = step_of(run_of({"data": {"builtin": "digits20"}}))
    (line,) = working(step, Subject(layer=2))[0]["lines"]
    assert line[-1]["fold"] == 396


def test_outer_products_add_up_to_the_matrix_product():
    step, subject = step_of(run_of({})), Subject(layer=3)
    found = [tables(step, subject, added) for added in range(1, 11)]
    total = found[0]["accumulated"].values
    assert sum(each["outer"].values for each in found) == pytest.approx(total)
    assert found[-1]["running"].values == pytest.approx(total)


def test_only_the_output_layer_has_targets_and_only_a_hidden_one_has_deltas_returned():
    step = step_of(run_of({}))
    hidden, output = (tables(step, Subject(layer=layer), 1).keys() for layer in (3, 4))
    assert (hidden - output, output - hidden) == ({"returned"}, {"y"})


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("log(1 + exp(-abs(z)))", "log(1 + exp(−abs(Z)))"),
        ("z / (sqrt(z) + 1e-10)", "Z / (√(Z) + 1e−10)"),
        ("0 if z < 0 else (z if z <= 6 else 6)", "0 if Z < 0 else (Z if Z ≤ 6 else 6)"),
        ("2 * (1 if z >= 0 else -1)", "2 · (1 if Z ≥ 0 else −1)"),
    ],
)
def test_ordinary_formulas_keep_their_meaning(formula, text):
    assert "".join(WorkingPrinter({"z": "Z"})(formula)) == text


def test_multiplications():
    counts = multiplications(problem_of({"network": {"hidden": [2]}}).architecture)
    assert [list(layer.values()) for layer in counts] == [[4, 4, 4], [2, 0, 2]]


def test_the_gradient_is_squared_as_a_whole():
    step = step_of(run_of({"training": {"optimizer": "rmsprop"}}))
    *_, memory, _ = working(step, Subject(kind="weight", layer=2))
    opening, gradient, closing, power = memory["symbols"][-4:]
    assert (opening, gradient["q"], closing, power) == ("(", "gradient", ")", {"power": ["2"]})
