"""Mistakes that are in no catalogue."""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import backprop_lab as lab
from backprop_lab.teaching.diagnosis.search.formulas import Scope, parse
from backprop_lab.teaching.diagnosis.search.program import Program, Style
from tests.support.learners import LEARNERS, Learner
from tests.support.mutation import arrays_of, every_mutant, returned, spec_for
from tests.support.runs import flat, problem_of
from tests.support.textbook import random_case, textbook

# Model-written and model-labelled. Each says where the bug was reported, if it was.
CASES = json.loads((Path(__file__).parents[1] / "fixtures/wrong_gradients.json").read_text("utf-8"))
COURSE = LEARNERS["course"]
SPEC = spec_for(COURSE)


@pytest.fixture(autouse=True)
def without_pytorch(monkeypatch):
    """These learners write NumPy, and `check` would hand them tensors after a test of PyTorch."""
    monkeypatch.delitem(sys.modules, "torch", raising=False)


def changed(learner, *edits):
    source = learner.source
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return Learner(source, learner.problem)


def pasted(learner, *edits, **options):
    spec, learner = spec_for(learner), changed(learner, *edits)
    paste = repr(returned(learner, spec))
    return lab.diagnose(spec, paste, handout=learner.problem["layout"], **options)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reported_bugs_are_placed(case):
    best = lab.diagnose(case["spec"], case["gradient"]).mistakes[0]
    assert best.pieces
    assert set(best.pieces) <= set(case["pieces_any_of"])


@pytest.mark.parametrize(
    ("how", "share", "spacing"),
    [
        ("pasted", 0.85, 17),
        ("checked", 0.9, 37),
        pytest.param("pasted", 0.85, 2, marks=pytest.mark.slow),
        pytest.param("checked", 0.95, 3, marks=pytest.mark.slow),
    ],
)
def test_code_with_one_wrong_token_is_placed(how, share, spacing):
    mutants = every_mutant()[::spacing]
    outcomes = Counter(mutant.outcome(getattr(mutant, how)()) for mutant in mutants)
    assert len(every_mutant()) >= 1000
    assert outcomes.keys() <= {"placed", "unknown", "wrong"}
    assert outcomes["placed"] >= share * len(mutants), outcomes
    assert outcomes["wrong"] < 0.01 * len(mutants), outcomes


@pytest.mark.parametrize("name", LEARNERS)
def test_right_code_is_correct_in_every_layout(name):
    learner = LEARNERS[name]
    for seed in range(8):
        spec = spec_for(learner, seed)
        assert lab.diagnose(spec, repr(returned(learner, spec)), handout=learner.problem["layout"])
        assert lab.check(learner.backward, **learner.problem, seed=seed)


@pytest.mark.parametrize("trials", [12, pytest.param(120, marks=pytest.mark.slow)])
def test_random_numbers_are_never_explained(trials):
    """In place of all of the gradient, of one layer's, or of one array."""
    for seed in range(trials):
        random, learner = np.random.default_rng(seed), [*LEARNERS.values()][seed % len(LEARNERS)]
        spec = spec_for(learner, seed)
        arrays = arrays_of(returned(learner, spec))
        start = random.integers(len(arrays))
        for at in [range(len(arrays)), range(start // 2 * 2, len(arrays))[:2], [start]][
            seed // 6 % 3
        ]:
            arrays[at] = random.normal(0, 10 ** random.uniform(-2, 0), arrays[at].shape)
        gradient = [np.atleast_1d(a).round(random.choice([4, 8, 15])) for a in arrays]
        found = lab.diagnose(spec, gradient, handout=learner.problem["layout"])
        assert found.verdict == "unknown", (seed, str(found))


def test_every_spelling_of_every_line_gives_the_textbooks_gradient():
    for seed in range(60):
        case = random_case(seed)
        for style in Style(), Style(averages_delta=True), Style(slope_from_z=True):
            program = Program(problem_of(case), (), style)
            np.testing.assert_allclose(program.gradient, flat(textbook(case)), atol=1e-12)
            for key, line in program.lines.items():
                scope = Scope(program.right, key[1], program.most)
                for text in line.spellings:
                    np.testing.assert_allclose(scope[parse(text)], program.right[key], atol=1e-11)


@pytest.mark.parametrize(
    ("name", "old", "new", "does", "yours", "right"),
    [
        (
            "course",
            "db1 = 1 / m * ",
            "db1 = ",
            "Your db1 is not divided by m.",
            "db1 = sum(dZ1, axis=1)",
            "db1 = sum(dZ1, axis=1) / m",
        ),
        (
            "vision",
            "dW2 = hidden.T",
            "dW2 = pre.T",
            "Your dW2 uses Z1 where it needs A1.",
            "dW2 = Z1.T @ dZ2 / m + lam / m * W2",
            "dW2 = A1.T @ dZ2 / m + lam / m * W2",
        ),
        (
            "loop",
            "a * (1 - a)",
            "a * (1 + a)",
            "For l = 1 and 2, your dZ[l] adds, giving 1 + A[l] where it needs 1 - A[l].",
            "dZ[l] = dA[l] * A[l] * (1 + A[l])",
            "dZ[l] = dA[l] * A[l] * (1 - A[l])",
        ),
        (
            "theta",
            "d3 = a3 - Y",
            "d3 = z3 - Y",
            "Your delta3 uses z3 where it needs a3.",
            "delta3 = z3 - Y",
            "delta3 = a3 - Y",
        ),
    ],
)
def test_the_formula_is_in_the_learners_own_layout(name, old, new, does, yours, right):
    parts = [mistake.parts[0] for mistake in pasted(LEARNERS[name], (old, new)).mistakes]
    assert (does, yours, right) in [(part.does, part.yours, part.right) for part in parts]


def test_two_unrelated_mistakes_are_both_found():
    edits = ("dZ2, A1.T", "dZ2, Z1.T"), ("np.power(A1, 2)", "A1")
    (found,) = pasted(COURSE, *edits).mistakes
    assert (found.pieces, found.layers) == (["slope", "weight_gradient"], [1, 2])


def test_one_layer_that_is_not_averaged_is_not_blamed_on_its_delta_first():
    best = pasted(COURSE, ("dW1 = 1 / m * ", "dW1 = "), ("db1 = 1 / m * ", "db1 = ")).mistakes[0]
    assert (best.pieces, best.layers) == (["weight_gradient", "bias_gradient"], [1])


def test_a_wrong_shape_is_a_finding():
    found = pasted(COURSE, ("np.sum(dZ1, axis=1, keepdims=True)", "np.sum(dZ1)"))
    assert "Your db1 is a single number, where it needs the shape (3, 1)." in str(found).replace(
        "\n", " "
    )
    assert [each["rows"] for each in found.pasted if each["name"] == "db1"] == [
        [[pytest.approx(returned(COURSE, SPEC)["db1"].sum())]]
    ]

    (mistake,) = pasted(COURSE, ("dW1=dW1", "dW1=np.ones((4, 4)) / 7")).mistakes
    assert (mistake.parts[0].id, mistake.pieces) == ("wrong_shape", ["weight_gradient"])


def test_a_paste_for_another_network_or_without_its_biases_is_refused():
    with pytest.raises(ValueError, match="2-3-1 network has 13 parameters"):
        lab.diagnose(SPEC, "dW1 = [[1,2,3,4,5]] db1 = [1,2] dW2 = [1,2] db2 = [1,2]")
    with pytest.raises(ValueError, match="choose a problem with no biases"):
        pasted(COURSE, ("db1=db1, dW2=dW2, db2=db2", "dW2=dW2"))


@pytest.mark.parametrize(
    "line",
    [
        "Loss: 0.71",
        "cost = 0.71",
        "J =\n\n  0.7100\n",
        "Cost after iteration 0: 0.71",
        "loss tensor(0.71)",
    ],
)
def test_a_cost_before_unlabelled_arrays_names_only_itself(line):
    arrays = arrays_of(returned(COURSE, SPEC))
    for paste in "\n".join(map(str, arrays)), "\n".join(map(str, flat(arrays))):
        found = lab.diagnose(SPEC, f"{line}\n{paste}", handout="columns")
        assert found.verdict == "correct"
        assert "it is 0.71, and J is" in found.notes[0]


STRANGE = "dA1 * (1 - np.power(A1, 2))", "dA1 * np.cos(A1) ** 3"


def test_working_narrows_down_a_mistake_that_no_formula_fits():
    alone = pasted(COURSE, STRANGE)
    assert (alone.verdict, alone.unknown["print_next"]) == ("unknown", ["dA1", "dZ1"])
    for scale in "", " / m":
        shown = "dict(dW1", f"dict(Z1=Z1, A1=A1, dA1=dA1{scale}, dZ1=dZ1{scale}, dW1"
        (found,) = pasted(COURSE, STRANGE, shown).mistakes
        assert (found.pieces, found.layers) == (["slope"], [1])


def test_working_tells_rivals_apart():
    negated = "np.dot(W2.T, dZ2)", "-np.dot(W2.T, dZ2)"
    assert ["slope"] in [each.pieces for each in pasted(COURSE, negated).mistakes]
    found = pasted(COURSE, negated, ("dict(dW1", "dict(dA1=dA1, dW1"))
    assert [each.pieces for each in found.mistakes] == [["send_back"]]


def test_working_is_read_as_the_course_with_theta_numbers_it():
    edits = (
        ("h * (1 - h)", "np.cos(h) ** 3"),
        ("return {", "return {'a2': a2, 'z3': z3, 'da2': back, "),
    )
    edits += (("'z3'", "'delta2': d2, 'z3'"),)
    assert [each.pieces for each in pasted(LEARNERS["theta"], *edits).mistakes] == [["slope"]]


def test_working_in_another_convention_blames_nothing():
    shown = "dict(dW1", "dict(dZ2=-dZ2, dA1=-dA1, Z1=2 * Z1, dW1"
    assert pasted(COURSE, shown).verdict == "correct"
    assert pasted(COURSE, STRANGE, shown).unknown["pieces"] == [
        "send_back",
        "slope",
        "weight_gradient",
    ]


def test_a_right_cost_clears_the_forward_pass():
    wrong = "dZ2 = A2 - Y", "dZ2 = np.cos(A2) ** 3 - Y"
    cost = "dict(dW1", "dict(cost=-np.mean(Y * np.log(A2) + (1 - Y) * np.log(1 - A2)), dW1"
    assert "forward" in pasted(COURSE, wrong).unknown["pieces"]
    assert pasted(COURSE, wrong, cost).unknown["pieces"] == ["output_delta", "weight_gradient"]


@pytest.mark.parametrize(
    ("edits", "names"),
    [
        ([("Y) / N", "Y)")], ["sum"]),
        ([("Y) / N", "Y) / N / 3")], ["mean_over_outputs"]),
        ([("l2 / N", "2 * l2")], ["lambda"]),
        ([("l2 / N", "l2")], ["half_lambda"]),
        ([("Y) / N", "Y)"), ("l2 / N", "2 * l2")], ["sum", "lambda"]),
        ([(f"={d}", f"=-0.5 * {d}") for d in ("dW1", "db1", "dW2", "db2")], ["update"]),
        ([(f"=d{p}", f"={p} - 0.5 * d{p}") for p in ("W1", "b1", "W2", "b2")], ["new_weights"]),
    ],
)
def test_a_convention_is_said_and_can_be_checked_against(edits, names):
    vision = LEARNERS["vision"]
    assert sorted(each.id for each in pasted(vision, *edits).mistakes[0].conventions) == sorted(
        names
    )
    assert pasted(vision, *edits, conventions=names).verdict == "correct"
    assert lab.check(changed(vision, *edits).backward, **vision.problem, conventions=names)
    wrong = pasted(vision, *edits, ("pre > 0", "pre < 0"), conventions=names)
    assert wrong.mistakes[0].pieces == ["slope"]


def test_a_row_of_examples_times_a_column_of_them_is_never_worked_out():
    """With 60,000 examples, that would take 29 GB."""
    x = np.random.default_rng(0).normal(size=(60_000, 1))
    spec = {"data": {"x": x, "y": x > 0}, "network": {"theta": [[[0.1, 0.2]], [[0.3, 0.4]]]}}
    assert lab.diagnose(spec, [0.123456, 0.654321, 0.314159, 0.271828]).verdict == "unknown"
