from itertools import combinations

import numpy as np
import pytest
from pydantic import ValidationError

from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.experiments.layers import layer_statistics
from backprop_lab.experiments.stack import Stack, StackState, stackable
from backprop_lab.runs.reports import checker_for
from backprop_lab.runs.spec import Spec
from tests.support.runs import flat, problem_of, run_of
from tests.support.textbook import random_case, textbook


def spec_with(*ids, **training):
    needs_squared = {"missing_output_slope", "squared_error_factor"} & set(ids)
    loss = "squared" if needs_squared else "log"
    return {
        "data": {"size": 40},
        "network": {"init": "uniform"},
        "training": {"mistakes": list(ids), "loss": loss, "l2": 1, **training},
    }


@pytest.mark.parametrize("seed", range(12))
def test_singles_and_pairs_give_what_a_learners_code_gives(seed):
    case = random_case(seed)
    problem = problem_of(case)
    names = [n for n, m in MISTAKES.items() if m.applies(problem.architecture, problem.objective)]
    pairs = [(a, b) for a, b in combinations(names, 2) if MISTAKES[a].piece != MISTAKES[b].piece]
    for ids in [(), *zip(names), *pairs[seed % 4 :: 4]]:
        run = run_of(case | {"training": case["training"] | {"mistakes": list(ids)}})
        gradient = run.look().trace.network.gradient
        np.testing.assert_allclose(gradient, flat(textbook(case, *ids)), atol=1e-12, err_msg=ids)


@pytest.mark.parametrize("name", MISTAKES)
def test_the_gradient_check_catches_it(name):
    assert not checker_for(run_of(spec_with(name), epochs=1)).check().passed


@pytest.mark.parametrize("name", MISTAKES)
def test_a_stack_makes_it_as_a_single_run_does(name):
    specs = [spec_with(name, learning_rate=r, l2=l2) for r, l2 in [(0.1, 1), (0.03, 0.2)]]
    problems = list(map(problem_of, specs))
    progress = StackState.start(problems)
    Stack(problems, 1, progress).advance(100)
    np.testing.assert_allclose(progress.state[0], [run_of(spec, 1).theta for spec in specs])


def test_sweeps_keep_right_and_wrong_networks_apart():
    problems = [problem_of(spec_with()), problem_of(spec_with("missing_hidden_slope"))]
    assert len(list(stackable(problems))) == 2
    [right], [wrong] = (layer_statistics([p], StackState.start([p]).state[0]) for p in problems)
    assert right[0] != wrong[0]


def test_an_edited_learning_rate_reaches_the_early_update():
    slow, fast = (problem_of(spec_with("updated_weights", learning_rate=r)) for r in (0.1, 2))
    x, y = (array.T for array in slow.arrays)
    before, edited, fresh = (
        problem.trainer(problem.initial_state(), tuning).trace(x, y, 0).network.gradient
        for problem, tuning in [(slow, slow.tuning), (slow, fast.tuning), (fast, fast.tuning)]
    )
    assert np.array_equal(edited, fresh)
    assert not np.allclose(edited, before)


def test_the_spec_names_mistakes_only_when_there_are_some():
    assert "mistakes" not in problem_of({}).spec.model_dump()["training"]
    dumped = problem_of(spec_with("missing_penalty", l2=0)).spec.model_dump()
    assert dumped["training"]["mistakes"] == ["missing_penalty"]


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        (["missing_penalty", "penalty_halved"], "replace the same step"),
        (["flipped_sign", "flipped_sign"], "given twice"),
        (["flipped_sign", "missing_penalty", "missing_average"], "at most 2"),
        (["typo"], "extra_output_slope"),
    ],
)
def test_bad_lists_are_refused(ids, cause):
    with pytest.raises(ValidationError, match=cause):
        Spec.model_validate({"training": {"mistakes": ids}})


def test_a_mistake_that_cannot_apply_is_refused():
    with pytest.raises(RefusedError, match="missing_output_slope needs a squared loss"):
        problem_of(spec_with("missing_output_slope", loss="log"))
