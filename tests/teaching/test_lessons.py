import json
import re
from itertools import product
from typing import get_args

import pytest

from app.runs.errors import RefusedError
from app.runs.limits import Limits
from app.runs.phases import revealed
from app.teaching.lessons.expressions import Calculator, written
from app.teaching.lessons.lesson import Control
from app.teaching.lessons.library import load_library
from app.teaching.lessons.marking import mark, present, scene_of
from app.teaching.lessons.readings import READINGS
from app.teaching.lessons.tolerance import typed_number
from app.teaching.lessons.vetting import faults
from tests.support.runs import ROOT, run_of

LIMITS, LESSONS = Limits(), load_library()
TRAIN_LONG = {"backward", "symmetry", "depth", "regularisation", "digits"}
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
    assert list(faults(lesson, LIMITS)) == []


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
    for seed in range(len(lesson.seeds)):
        shown = present(lesson, index, seed, LIMITS)
        assert set(shown["question"]["code"]) == {"numpy", "octave", "javascript"}
        answer = mark(lesson, index, seed, None, LIMITS)["answer"]
        assert mark(lesson, index, seed, answer, LIMITS)["correct"]
        assert not mark(lesson, index, seed, re.sub(r"[\d.]+(e-\d+)?", "0", answer), LIMITS)[
            "correct"
        ]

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
    with pytest.raises(RefusedError, match="type one number"):
        typed_number(text)


def test_numbers_are_written_as_in_a_textbook():
    texts = [written(100), written(-1e-9), written(-0.25, "term"), written(3e-9, ".0e")]
    assert texts == ["100", "0", "(−0.25)", "3 × 10⁻⁹"]


def test_lessons_and_the_page_name_the_same_controls():
    buttons, fields = (
        set(re.findall(r"(?m)^  (\w+): ", (ROOT / "static/js/run" / name).read_text()))
        for name in ("controls.js", "fields.js")
    )
    assert buttons <= set(get_args(Control)) <= buttons | fields
