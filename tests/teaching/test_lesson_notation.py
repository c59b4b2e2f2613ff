"""A lesson is written once, and read with Θ or with W and b."""

import json
import re

import pytest

from backprop_lab.runs.limits import Limits
from backprop_lab.teaching.lessons.lesson import Lesson
from backprop_lab.teaching.lessons.library import load_library
from backprop_lab.teaching.lessons.marking import mark, present
from backprop_lab.teaching.lessons.notation import written_in
from backprop_lab.teaching.lessons.oversights import oversights


def lesson_with(text, **fields):
    steps = [{"heading": "δ⁽³⁾", "text": text}]
    return Lesson.model_validate({"id": "a", "title": "A", "summary": "A", "steps": steps} | fields)


@pytest.mark.parametrize(
    ("theta", "w"),
    [
        ("δ⁽³⁾₁ in layer 3", "δ⁽²⁾₁ in layer 2"),
        ("Θ⁽²⁾₁₂, Θ⁽²⁾₁₀ and Δ⁽¹⁾₂₀", "W⁽²⁾₁₂, b⁽²⁾₁ and Δb⁽¹⁾₂"),
        ("Θ⁽¹⁾₁₂,₀ and Θ⁽¹⁾₁,₁₀", "b⁽¹⁾₁₂ and W⁽¹⁾₁,₁₀"),
        ("a⁽¹⁾₂, but a₀ and a cat", "x₂, but a₀ and a cat"),
        ("δ⁽ˡ⁾ = (Θ⁽ˡ⁾)ᵀδ⁽ˡ⁺¹⁾ after Θ⁽ᴸ⁻¹⁾", "δ⁽ˡ⁾ = (W⁽ˡ⁺¹⁾)ᵀδ⁽ˡ⁺¹⁾ after W⁽ᴸ⁾"),
        (
            r"$\partial\Theta^{(2)}_{1,0} / z_1^{(3)} a^2$",
            r"$\partial b^{[2]}_{1} / z^{[2]}_{1} a^2$",
        ),
        ("X = [[1, 2], [3, 4]]", "X = [[1, 2], [3, 4]]"),
    ],
)
def test_symbols_are_renamed_and_renumbered(theta, w):
    assert (written_in("theta", theta), written_in("wb", theta)) == (theta, w)


def test_each_reader_gets_their_own_wording():
    text = "[[1]] and [[column 0 of Θ || b⁽²⁾ of layer 2]]."
    assert written_in("theta", text) == "[[1]] and column 0 of Θ."
    assert written_in("wb", text) == "[[1]] and b⁽²⁾ of layer 2."


@pytest.mark.parametrize("lesson", load_library().values(), ids=lambda lesson: lesson.id)
def test_no_built_in_lesson_has_a_theta_left_with_w_and_b(lesson):
    assert lesson.notation == "either"
    for step in lesson.steps:
        text = written_in("wb", json.dumps(step.model_dump(), ensure_ascii=False))
        assert not re.search(r"Θ|\|\||column 0|bias unit", text)
        assert step.panels


def test_a_lesson_that_names_no_notation_is_left_as_it_was_written():
    shown = present(lesson_with("δ⁽³⁾ [[a||b]] from $5 to $10"), 0, 0, Limits())
    assert (shown["notation"], shown["html"]) == ("theta", "<p>δ⁽³⁾ [[a||b]] from $5 to $10</p>\n")
    assert (shown["scene"]["panels"], shown["scene"]["reach"]) == ([], None)
    assert "wb" not in shown


def test_latex_becomes_mathml_with_its_numbers_filled_in():
    lesson = lesson_with(r"$\frac{{{ 1 + 2 }}}{\delta^{(3)}}$", notation="either")
    shown = present(lesson, 0, 0, Limits())
    for texts, formula in (shown, "3δ(3)"), (shown["wb"], "3δ[2]"):
        assert "<mfrac>" in texts["html"]
        assert re.sub("<[^>]*>", "", texts["html"]).strip() == formula
    assert shown["wb"]["heading"] == "δ⁽²⁾"
    assert list(oversights(lesson, Limits())) == []


def test_latex_cannot_bring_markup_and_a_slip_in_it_is_reported():
    lesson = lesson_with(r"$\text{<img src=x>} \href{javascript:x}{y}$ and $\frak<b>$ $\nosuch$")
    html = present(lesson, 0, 0, Limits())["html"]
    assert not re.search("<img|<b>|javascript", html)
    assert "“\\nosuch” cannot be read as LaTeX" in "".join(oversights(lesson, Limits()))


def test_a_gradient_is_marked_in_the_layout_that_was_handed_out():
    lesson = load_library()["backward"]
    assert "W1 = " in present(lesson, 5, 0, Limits())["wb"]["question"]["code"]["numpy"]
    first, second = json.loads(mark(lesson, 5, 0, None, Limits())["answer"])
    arrays = [
        [row[part] for row in m] for m in (first, second) for part in (slice(1, None), slice(1))
    ]
    assert mark(lesson, 5, 0, "\n".join(map(str, arrays)), Limits(), "wb")["correct"]
