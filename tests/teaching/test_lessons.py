import json
import re
from itertools import product
from typing import get_args

import pytest

from backprop_lab.base.errors import RefusedError
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.phases import revealed
from backprop_lab.teaching.lessons.expressions import Calculator, written
from backprop_lab.teaching.lessons.lesson import Control, Lesson
from backprop_lab.teaching.lessons.library import load_library
from backprop_lab.teaching.lessons.marking import mark, present, scene_of
from backprop_lab.teaching.lessons.oversights import oversights
from backprop_lab.teaching.lessons.readings import READINGS
from backprop_lab.teaching.lessons.vetting import faults
from tests.support.runs import ROOT, run_of

LIMITS, LESSONS = Limits(), load_library()
TRAIN_LONG = {"symmetry", "depth", "regularisation", "digits"}
EACH = [
    pytest.param(lesson, id=name, marks=[pytest.mark.slow] if name in TRAIN_LONG else [])
    for name, lesson in LESSONS.items()
]


def steps_with(kind):
    return [
        pytest.param(lesson, index, id=f"{lesson.id}-{index}")
        for lesson in LESSONS.values()
        for index, step in enumerate(lesson.steps)
        if getattr(step, kind)
    ]


def test_there_are_eleven_short_lessons_and_three_end_with_code():
    lessons = list(LESSONS.values())
    assert len(lessons) == 11
    assert all(4 <= len(lesson.steps) <= 7 and len(lesson.seeds) >= 6 for lesson in lessons)
    assert [n for n, lesson in enumerate(lessons, 1) if lesson.steps[-1].code] == [2, 3, 8]


@pytest.mark.parametrize("lesson", EACH)
def test_claims_hold_and_wrong_answers_are_told_apart_for_every_seed(lesson):
    assert [*faults(lesson, LIMITS), *oversights(lesson, LIMITS)] == []


@pytest.mark.parametrize(("lesson", "index"), steps_with("number"))
def test_any_answer_from_the_digits_on_screen_is_accepted(lesson, index):
    question = lesson.steps[index].number
    # Without its explanation, marking does no training.
    brief = lesson.steps[index].model_copy(
        update={"number": question.model_copy(update={"explanation": "Yes."})}
    )
    alone = lesson.model_copy(update={"steps": [brief]})
    for seed in range(len(lesson.seeds)):
        calculator, typed = Calculator(scene_of(alone, 0, seed, LIMITS)), set()
        for of_weights, of_others in product((0, -1), repeat=2):

            def read(call, value, places=(of_others, of_weights)):
                shown = READINGS[call[0]]
                return round(value, shown[places[call[0] == "theta"]]) if shown else value

            value = calculator.value(question.answer, read)
            typed |= {str(value)} if question.exact else {f"{value:.1e}", f"{value:.6f}"}
        assert [t for t in typed if not mark(alone, 0, seed, t, LIMITS)["correct"]] == []


@pytest.mark.parametrize(("lesson", "index"), steps_with("number"))
def test_a_scene_stops_short_of_the_phase_that_it_reveals(lesson, index):
    step = lesson.steps[index]
    shown = present(lesson, index, 0, LIMITS)
    assert set(shown["question"]) == {"kind", "html"}
    if step.number.reveal and step.number.reveal.epoch is None:
        layers = len(shown["scene"]["spec"]["network"]["hidden"]) + 2
        assert step.number.reveal.phase not in revealed(layers, step.phase)


@pytest.mark.parametrize(("lesson", "index"), steps_with("code"))
def test_code_steps_accept_the_gradient_and_name_a_bug(lesson, index):
    for seed in range(0, len(lesson.seeds), 3):
        shown = present(lesson, index, seed, LIMITS)
        assert set(shown["question"]["code"]) == {"numpy", "pytorch", "octave", "javascript"}
        answer = mark(lesson, index, seed, None, LIMITS)["answer"]
        assert mark(lesson, index, seed, answer, LIMITS)["correct"]
        zeros = re.sub(r"[\d.]+(e-\d+)?", "0", answer)
        assert not mark(lesson, index, seed, zeros, LIMITS)["correct"]

        spec = shown["scene"]["spec"]
        spec["training"]["mistakes"] = ["flipped_sign"]
        layers = run_of(spec).look().trace.network.layers
        pasted = json.dumps([layer.gradient.round(4).tolist() for layer in layers])
        reply = mark(lesson, index, seed, pasted, LIMITS)
        assert (reply["correct"], reply["answer"], reply["reveal"]) == (False, None, None)
        assert [found["ids"] for found in reply["diagnosis"]["mistakes"]] == [["flipped_sign"]]


def test_an_answer_rounded_to_one_digit_or_a_little_off_is_refused():
    depth = LESSONS["depth"]
    accepted = [mark(depth, 3, 0, t, LIMITS)["correct"] for t in ("0,0625", ".063", ".06", ".064")]
    assert accepted == [True, True, False, False]
    assert mark(depth, 3, 0, "−0.0625", LIMITS)["mistake"] == "wrong sign"


def test_a_count_is_exact_and_may_have_separators():
    typed = ["10285", "10,285", "10 285", "10.285", "10284", "1e4"]
    accepted = [mark(LESSONS["digits"], 0, 0, text, LIMITS)["correct"] for text in typed]
    assert accepted == [True] * 4 + [False] * 2


@pytest.mark.parametrize("text", ["", "abc", "nan", "inf", "1e999", "1,2,3", "9" * 400])
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(RefusedError, match=r"answer: .*a number,? such as"):
        mark(LESSONS["depth"], 3, 0, text, LIMITS)


def asking(answer, **question):
    """Marks answers to a question with that answer."""
    number = {"ask": "?", "answer": answer, "hint": "No.", "explanation": "Yes."} | question
    step = {"heading": "A", "text": "B", "number": number}
    lesson = Lesson.model_validate({"id": "a", "title": "A", "summary": "B", "steps": [step]})
    return lambda text: mark(lesson, 0, 0, text, LIMITS)


@pytest.mark.parametrize(
    ("lesson", "index", "right", "wrong"),
    [
        ("checking", 5, "101,070 101.070 100000 100,000 101000 101,770 1e5", "90000 110000 101"),
        ("regularisation", 3, "3/4 6/8 75% 0,75", "75 2/3"),
        ("depth", 3, "1/16 2/32 6.25%", "1/15"),
    ],
)
def test_estimates_separators_fractions_and_percentages_are_accepted(lesson, index, right, wrong):
    typed = f"{right} {wrong}".split()
    accepted = [text for text in typed if mark(LESSONS[lesson], index, 0, text, LIMITS)["correct"]]
    assert accepted == right.split()


def test_a_slip_is_recognised_from_an_estimate_of_it():
    assert mark(LESSONS["checking"], 5, 0, "50,000", LIMITS)["mistake"] == "one pass each"


def test_the_zeros_that_end_a_whole_number_are_rounding():
    typed = ["12300", "12000", "12300.0", "12400", "10000"]
    assert [text for text in typed if asking("12345")(text)["correct"]] == ["12300", "12000"]


def test_an_answer_with_too_few_digits_is_told_so():
    marked = asking("-0.0742")
    assert not marked("−0.07")["correct"]
    assert "one more digit" in marked("−0.07")["html"]
    assert {marked(text)["html"] for text in ("-0.08", "-0.070", "0")} == {"<p>No.</p>\n"}
    assert "without rounding" in asking("201216", exact=True)("201,000")["html"]


@pytest.mark.parametrize(("answer", "text"), [("1.25", "1,250"), ("1250", "1,250")])
def test_a_comma_is_read_the_way_that_gives_the_answer(answer, text):
    assert asking(answer)(text)["correct"]
    assert asking(answer, exact=True)(text)["correct"]


@pytest.mark.parametrize(
    ("answer", "slip", "text"),
    [("7", "8", "1,250"), ("1.25", "1250", "1,250"), ("16", "8", "16,000")],
)
def test_a_comma_that_leaves_the_verdict_in_doubt_is_asked_about(answer, slip, text):
    marked = asking(answer, wrong=[{"name": "slip", "answer": slip, "response": "Oh."}])
    with pytest.raises(RefusedError, match=f"does “{text}” mean"):
        marked(text)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("3^2", 9),
        ("1 + 2 * 3^2", 19),
        ("-3^2", -9),
        ("2^3^2", 512),
        ("0.5 ^ -2", 4),
        ("(1 < 2) ^ (2 < 3)", 0),
        ("(2 < 1) ^ (2 < 3)", 1),
    ],
)
def test_a_caret_is_a_power(expression, value):
    assert float(asking(expression)(None)["answer"]) == value


def test_numbers_are_written_as_in_a_textbook():
    texts = [written(100), written(-1e-9), written(-0.25, "term"), written(3e-9, ".0e")]
    assert texts == ["100", "0", "(−0.25)", "3 × 10⁻⁹"]


def test_a_percentage_is_rounded_as_the_lab_rounds_it():
    assert [written(share, ".0%") for share in (0.925, 0.996, 1)] == ["93%", "99.6%", "100%"]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_step_offers_each_control_that_it_speaks_of(lesson):
    needs = {"Play": "play", "Reset": "reset", "Drag along": "back", "Biases to": "biases"}
    needs |= {f"{tab} tab": tab.lower() for tab in ("Matrices", "Code", "Check", "Health")}
    for step in lesson.steps:
        said = step.text + (step.question.explanation if step.question else "")
        assert {control for words, control in needs.items() if words in said} <= set(step.show)


def test_lessons_and_the_page_name_the_same_controls():
    buttons, fields = (
        set(re.findall(r"(?m)^  (\w+): ", (ROOT / "static/js/run" / name).read_text()))
        for name in ("controls.js", "fields.js")
    )
    assert buttons <= set(get_args(Control)) <= buttons | fields
