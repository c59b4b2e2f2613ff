import json
from itertools import product

import numpy as np
import pytest

from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.spec import Spec
from backprop_lab.server.web.diagnose import EXAMPLE
from backprop_lab.teaching.diagnosis.diagnose import (
    DiagnoseRequest,
    diagnose,
    diagnose_body,
    examine,
)
from backprop_lab.teaching.diagnosis.explanation import Diagnosis
from backprop_lab.teaching.diagnosis.handout import HandoutRequest, handout
from tests.support.runs import flat, problem_of
from tests.support.textbook import G_PRIME, HEADS, random_case, textbook

slow = pytest.mark.slow
RICH = {"inputs": 3, "hidden": [3, 3], "outputs": 2, "penalty": True, "batch": True}


def handed_out(**request):
    return handout(HandoutRequest(**request)).model_dump()


CASE = handed_out(**RICH, activation="tanh")


def ask(case, gradient, decimals=None, handout=None):
    if not isinstance(gradient, str):
        gradient = [np.array(part, float) for part in gradient]
        gradient = [(p if decimals is None else p.round(decimals)).tolist() for p in gradient]
    request = DiagnoseRequest(spec=Spec.model_validate(case), gradient=gradient, handout=handout)
    return examine(request, Limits()).model_dump(mode="json")


def named(reply):
    return [mistake["ids"] for mistake in reply["mistakes"]]


def applicable(case):
    problem = problem_of(case)
    return [n for n, m in MISTAKES.items() if m.applies(problem.architecture, problem.objective)]


@slow
def test_every_mistake_is_listed_or_said_to_be_hidden():
    listed = {None: set(), 4: set()}
    for case in map(random_case, range(30)):
        for name, decimals in product(applicable(case), listed):
            reply = ask(case, textbook(case, name), decimals)
            if [name] in named(reply):
                listed[decimals].add(name)
            else:
                assert name in reply["hidden"], (name, decimals, case)
    assert listed[None] == listed[4] == set(MISTAKES)


def assert_tells_apart(case):
    """Returns the mistakes that change nothing, and the groups that give the same gradient."""
    right, unseen, twins = flat(textbook(case)), set(), set()
    wrong = {name: textbook(case, name) for name in applicable(case)}
    for name, gradient in wrong.items():
        reply = ask(case, gradient, 4)
        if np.allclose(flat(gradient), right, 0, 1e-12):
            assert reply["verdict"] == "correct"
            unseen.add(name)
            continue
        same = [
            n for n, other in wrong.items() if np.allclose(flat(other), flat(gradient), 0, 1e-12)
        ]
        assert named(reply) == [[n] for n in same], (name, case)
        if len(same) > 1:
            twins.add(tuple(same))
    assert set(ask(case, textbook(case), 4)["hidden"]) == unseen
    return unseen, twins


@pytest.mark.parametrize("seed", range(5))
def test_on_a_handout_the_true_mistake_is_the_only_one_listed(seed):
    for activation, loss in [("tanh", "log"), ("sigmoid", "squared")]:
        case = handed_out(**RICH, activation=activation, loss=loss, seed=seed)
        assert assert_tells_apart(case) == (set(), set())
    unseen, twins = assert_tells_apart(handed_out(seed=seed))
    assert not twins
    averaging = {"missing_average", "averaged_twice", "last_example_only"}
    assert unseen == averaging | {n for n, m in MISTAKES.items() if m.piece == "add_penalty"}


@slow
@pytest.mark.parametrize("activation", G_PRIME)
def test_every_kind_of_handout_tells_apart_whatever_differs(activation):
    kinds = product([[2], [3, 2], [2, 2, 2], [6, 6, 6]], HEADS, [False, True])
    # Each activation takes a quarter of the kinds, so that every kind meets two of them.
    order = np.random.default_rng(0).permutation(4 * len(HEADS) * 2)
    own = set(order[[*G_PRIME].index(activation) % 4 :: 4])
    for seed, (hidden, (output, loss), batch) in enumerate(kinds):
        if seed not in own:
            continue
        outputs = 1 + (output == "softmax" or seed % 5 == 0)
        request = {"hidden": hidden, "output": output, "loss": loss, "outputs": outputs}
        request |= {"activation": activation, "batch": batch, "penalty": seed % 3 == 0}
        _, twins = assert_tells_apart(handed_out(**request, seed=seed))
        assert not twins


def test_a_handout_is_tidy_and_follows_its_seed():
    assert handed_out(seed=1) == handed_out(seed=1) != handed_out(seed=2)
    numbers = flat([*CASE["network"]["theta"], CASE["data"]["x"]])
    assert np.array_equal(numbers, numbers.round(2))


@pytest.mark.parametrize("trials", [6, pytest.param(60, marks=slow)])
def test_right_is_never_a_mistake_and_noise_is_never_named(trials):
    for seed in range(trials):
        case, random = random_case(seed), np.random.default_rng(seed)
        right, single = textbook(case), textbook(case, dtype=np.float32)
        for gradient, decimals in product((right, single), (None, 8, 4, 2)):
            # Nothing but zeros is read as having four decimals.
            vanished = decimals == 2 and not flat(gradient).round(2).any()
            allowed = {"correct", "unknown"} if vanished else {"correct"}
            assert ask(case, gradient, decimals)["verdict"] in allowed, (seed, decimals)
        for digits in (3, 6):
            text = " ".join(f"{value:.{digits}g}" for value in flat(right))
            assert ask(case, text)["verdict"] == "correct", (seed, text)
        for centre, decimals in product((0, 1), (None, 4, 1)):
            spread = 10 ** random.uniform(-4, 0)
            noise = [centre * part + random.normal(0, spread, part.shape) for part in right]
            assert not named(ask(case, noise, decimals)), (seed, centre, decimals)


def test_two_mistakes_together():
    reply = ask(CASE, textbook(CASE, "missing_hidden_slope", "regularised_bias"), 4)
    assert named(reply) == [["missing_hidden_slope", "regularised_bias"]]
    assert reply["mistakes"][0]["phase"] == "backward:3"


def test_it_says_which_entries_and_which_phase():
    (bias,) = ask(CASE, textbook(CASE, "zero_bias_gradient"))["mistakes"]
    assert bias["entries"] == [[k, row, 0] for k, n in enumerate((3, 3, 2)) for row in range(n)]
    for name, phase in [("untransposed_weights", "backward:2"), ("flipped_sign", "backward:4")]:
        assert ask(CASE, textbook(CASE, name))["mistakes"][0]["phase"] == phase


def printed(blocks):
    return "\n".join(f"{name} = {np.round(values, 4)!r}" for name, values in blocks)


LAYOUTS = [
    ("by rows", flat),
    ("by columns", lambda g: flat([m.T for m in g])),
    ("transposed", lambda g: [m.T for m in g]),
    ("from the last layer", lambda g: g[::-1]),
    ("each after", lambda g: [p for m in g for p in (m[:, 1:], m[:, 0])]),
    ("each after", lambda g: flat([p for m in g for p in (m[:, 1:].T, m[:, 0])])),
    ("before all", lambda g: [m[:, :1] for m in g] + [m[:, 1:] for m in g]),
    (
        "by name",
        lambda g: printed([("J", 0.7), *((f"Theta{k + 1}_grad", g[k]) for k in (1, 0, 2))]),
    ),
    (
        "by name",
        lambda g: printed(
            [(f"db{k + 1}", g[k][:, 0]) for k in (2, 0, 1)]
            + [(f"dW{k + 1}", g[k][:, 1:].T) for k in (1, 0, 2)]
        ),
    ),
    (
        "by name",
        lambda g: printed(
            [(f"{2 * k}.weight", g[k][:, 1:]) for k in (1, 0, 2)]
            + [(f"{2 * k}.bias", g[k][:, 0]) for k in (0, 1, 2)]
        ),
    ),
]


@pytest.mark.parametrize(("words", "arrange"), LAYOUTS)
def test_a_layout_is_recognised_and_is_no_mistake(words, arrange):
    case = handed_out(**RICH | {"inputs": 2, "hidden": [4, 3]}, activation="tanh")
    for bugs in [], ["dropped_wrong_column"], ["zero_bias_gradient"]:
        gradient = textbook(case, *bugs)
        reply = ask(case, arrange(gradient))
        assert reply["verdict"] == ("mistake" if bugs else "correct")
        assert named(reply) == ([bugs] if bugs else [])
        assert words in reply["layout"]
        np.testing.assert_allclose(flat(reply["given"]), flat(gradient), atol=5e-5)


def apart(gradient, *turned):
    """As dW1, db1 and so on, with those layers' dW transposed."""
    blocks = []
    for k, matrix in enumerate(gradient):
        weights = matrix[:, 1:].T if k in turned else matrix[:, 1:]
        blocks += [(f"dW{k + 1}", weights), (f"db{k + 1}", matrix[:, :1])]
    return blocks


def parts(reply):
    return [[part["id"] for part in mistake["parts"]] for mistake in reply["mistakes"]]


@pytest.mark.parametrize("handout", [None, "columns"])
@pytest.mark.parametrize(
    ("sizes", "turned"),
    [({}, 0), ({}, 1), ({"inputs": 3}, 0), ({"outputs": 2}, 0), ({"outputs": 2}, 1)],
)
def test_one_transposed_matrix_is_a_mistake_and_is_shown_as_pasted(sizes, turned, handout):
    case = handed_out(batch=True, **sizes)
    blocks = apart(textbook(case), turned)
    for paste in printed(blocks), [values for _, values in blocks]:
        reply = ask(case, paste, 4, handout)
        assert (reply["verdict"], parts(reply)) == ("mistake", [["transposed_gradient"]])
        assert reply["transposed"] == [turned]
        assert [each["rows"] for each in reply["pasted"]] == [
            v.round(4).tolist() for _, v in blocks
        ]


def test_transposing_every_matrix_is_a_convention_only_without_a_handout():
    for outputs, own_spec in (1, "correct"), (2, "ambiguous"):
        case = handed_out(batch=True, outputs=outputs)
        paste = printed(apart(textbook(case), 0, 1))
        assert ask(case, paste)["verdict"] == own_spec
        assert parts(ask(case, paste, handout="columns")) == [["transposed_gradient"]]


def test_a_column_for_a_row_of_weights_is_transposed_only_under_its_name():
    case = handed_out(hidden=[], batch=True)
    blocks = apart(textbook(case), 0)
    assert parts(ask(case, printed(blocks), handout="columns")) == [["transposed_gradient"]]
    one_a_line = "\n".join(map(str, flat(textbook(case))))
    assert ask(case, one_a_line, handout="theta")["verdict"] == "correct"


def test_transposing_is_named_beside_another_mistake():
    case = handed_out(batch=True)
    reply = ask(case, printed(apart(textbook(case, "missing_average"), 0)))
    assert parts(reply) == [["missing_average", "transposed_gradient"]]
    assert named(reply) == [["missing_average"]]


def test_a_square_matrix_unrolled_by_columns_could_be_either():
    case = handed_out(batch=True)
    by_columns = flat([matrix.T for matrix in textbook(case)])
    # Θ is 2 × 3, but the W inside it is square.
    assert ask(case, by_columns, handout="theta")["verdict"] == "correct"
    assert ask(case, by_columns, handout="columns")["verdict"] == "ambiguous"
    assert ask(case, flat([v for _, v in apart(textbook(case), 0)]))["verdict"] == "ambiguous"

    square = handed_out(batch=True, hidden=[3])
    paste = str(flat([matrix.T for matrix in textbook(square)]).tolist())
    with pytest.raises(RefusedError, match="with its rows"):
        diagnose(Spec.model_validate(square), paste, Limits())


def test_an_unknown_mistake_is_located():
    gradient = textbook(CASE)
    gradient[0] += np.random.default_rng(0).normal(size=(3, 4))
    gradient[1] *= 3
    unknown = ask(CASE, flat([m.T for m in gradient]), 4)["unknown"]
    assert (unknown["last_right_layer"], unknown["first_wrong_layer"]) == (3, 2)
    assert unknown["entries"] == [
        [i, *at] for i in (0, 1) for at in np.argwhere(gradient[i]).tolist()
    ]
    assert unknown["pieces"] == ["send_back", "slope", "weight_gradient", "penalty"]
    assert unknown["print_next"] == ["da3", "delta3"]

    gradient = textbook(CASE)
    gradient[2][:, 0] += [0.1, 0.37]
    unknown = ask(CASE, gradient, 4)["unknown"]
    assert (unknown["only_bias"], unknown["entries"]) == (True, [[2, 0, 0], [2, 1, 0]])
    assert (unknown["pieces"], unknown["print_next"]) == (["bias_gradient"], [])
    assert "forward" not in unknown["text"]


def test_few_digits_hide_mistakes_and_zeros_are_not_called_correct():
    case = handed_out()
    reasons = {e["id"]: e["reason"] for e in ask(case, textbook(case), 1)["hidden_reasons"]}
    assert (reasons["slope_of_activation"], reasons["missing_penalty"]) == ("digits", "case")
    assert not named(ask(case, textbook(case, "slope_of_activation"), 1))
    assert ask(case, [0] * 9)["verdict"] == ask(case, "0 " * 9)["verdict"] == "unknown"


@pytest.mark.parametrize("gradient", [EXAMPLE["gradient"], [1e308, -1e308, 5e-324], [[[0, 1, 2]]]])
def test_the_reply_matches_its_model(gradient):
    body = json.dumps(EXAMPLE | {"gradient": gradient}).encode()
    reply = Diagnosis.model_validate_json(diagnose_body(body, Limits(), None))
    assert [m.ids for m in reply.mistakes] == ([["flipped_sign"]] if "dW1" in gradient else [])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"spec": {}}, "network.theta: give the weights"),
        ({"gradient": [1, 2]}, "3 parameters .* 2 numbers"),
        ({"gradient": []}, "gradient"),
        ({"gradient": None}, "gradient"),
        ({"gradient": [[[1, 2], [3]]]}, "row 2 has 1 values"),
        ({"gradient": "0.1 nan 0.3"}, "(?i)nan"),
        ({"gradient": "loss = 0.3"}, "0 numbers"),
        ({"spec": {"network": {"hidden": [200, 200], "theta": [[[0]]]}}}, "limit of 20,000"),
    ],
)
def test_refusals(change, cause):
    with pytest.raises(RefusedError, match=cause):
        diagnose_body(json.dumps(EXAMPLE | change).encode(), Limits(), None)


def printed_apart(line, keep=slice(None)):
    """A hand-out, and a line for each array of its right gradient, with W and b apart."""
    case = handed_out(hidden=[3], batch=True)
    right = ask(case, case["network"]["theta"])["expected"]
    lines = [
        line.format(name=f"{letter}{n}", g=np.array(g)[:, part], w=np.array(w)[:, part])
        for n, (g, w) in enumerate(zip(right, case["network"]["theta"], strict=True), 1)
        for letter, part in [("W", np.s_[1:]), ("b", np.s_[:1])]
    ]
    return case, "\n".join(lines[keep])


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("", "d{name} {g.shape}\n{g}", ""),
        ("", "d{name} shape: {g.shape}\n{g}", ""),
        ("", "d{name}.shape = {g.shape}\nd{name} = {g}", ""),
        ("", "{name} = {w}\nd{name} = {g}", ""),
        ("", "{name}.grad {g}\n{name} {w}", ""),
        ("Epoch 1/10, Loss: 0.71\n", "{g}", ""),
        ("", "{g}", "\n\nProcess finished with exit code 0"),
    ],
)
def test_what_people_print_around_a_right_gradient_leaves_it_right(before, line, after):
    case, text = printed_apart(line)
    assert ask(case, before + text + after, handout="columns")["verdict"] == "correct"


@pytest.mark.parametrize(
    ("line", "keep", "after", "words"),
    [
        ("d{name} = {g}", slice(3), "", "db1 3, dW2 1 × 3, db2 1), but this has 12 numbers (dW1 3"),
        ("d{name} = {g}\nd{name} = {g}", slice(4), "", "printed more than once"),
        ("{g}", slice(4), "\n0.71", "put “cost =” before it"),
    ],
)
def test_a_wrong_count_is_told_in_the_hand_outs_names(line, keep, after, words):
    case, text = printed_apart(line, keep)
    with pytest.raises(RefusedError) as refusal:
        ask(case, text + after, handout="columns")
    assert words in str(refusal.value)
