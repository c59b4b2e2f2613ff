import json
from urllib.parse import parse_qs

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.page import assert_prints


def open_checker(visit, **options):
    checker = visit(path="/check", ready=False, **options)
    expect(checker.page.locator("pre")).to_contain_text("Theta2")
    return checker


def textbook_gradient(code):
    given = {}
    exec(code, given)
    a1 = np.r_[1, given["x"]]
    a2 = np.r_[1, 1 / (1 + np.exp(-given["Theta1"] @ a1))]
    d3 = 1 / (1 + np.exp(-given["Theta2"] @ a2)) - given["y"]
    return [np.outer((given["Theta2"].T @ d3 * a2 * (1 - a2))[1:], a1), np.outer(d3, a2)]


def check(checker, printed):
    checker.field("What your code printed").fill(str(printed))
    checker.field("What your code printed").press("Control+Enter")
    return checker.page.locator("#verdict")


def test_the_three_verdicts(visit):
    checker = open_checker(visit, permissions=["clipboard-read"])
    checker.press("Copy")
    first, second = textbook_gradient(checker.page.evaluate("navigator.clipboard.readText()"))
    verdict = check(checker, [first, second])
    expect(verdict).to_contain_text("Your gradient is correct")
    expect(verdict).to_be_focused()
    expect(check(checker, [first * 7, second])).to_contain_text("is 7 times what it should be")
    noise = np.random.default_rng(0).normal(size=first.shape)
    expect(check(checker, [noise, second])).to_contain_text("also print da2 and delta2")
    expect(check(checker, [first * [0, 1, 1], second * [0, 1, 1]])).to_contain_text("One mistake")
    expect(verdict.locator(".yours .bias mark")).to_have_count(3)
    expect(verdict.locator(".yours mark")).to_have_count(3)
    link = parse_qs(verdict.get_by_role("link").get_attribute("href").partition("#")[2])
    assert json.loads(link["spec"][0])["training"]["mistakes"] == ["zero_bias_gradient"]


def test_the_right_formula_is_in_the_chosen_notation(visit):
    checker = open_checker(visit)
    given = {}
    exec(checker.page.locator("pre").inner_text(), given)
    first, second = textbook_gradient(checker.page.locator("pre").inner_text())
    slope = 0.25 / np.cosh(given["Theta1"] @ np.r_[1, given["x"]] / 2) ** 2
    first /= slope[:, None]
    verdict = check(checker, [first, second])
    expect(verdict.locator("code")).to_have_text(["delta2 = da2", "delta2 = da2 * (a2 * (1 - a2))"])
    checker.field("Notation").select_option("rows")
    expect(verdict).to_be_hidden()
    expect(checker.page.locator("pre")).to_contain_text("a column for each unit")
    check(checker, [first[:, 1:].T, first[:, 0], second[:, 1:].T, second[:, 0]])
    expect(verdict.locator("code")).to_have_text(["dZ1 = dA1", "dZ1 = dA1 * (A1 * (1 - A1))"])
    shown = verdict.get_by_role("group", name="Yours, matrix 1").locator("td").all_inner_texts()
    for text, value in zip(shown, np.r_[first[:, 1:].T.ravel(), first[:, 0]], strict=True):
        assert_prints(text.split()[0], value)


def test_another_convention_is_named_and_can_be_checked_against(visit):
    checker = open_checker(visit)
    gradient = textbook_gradient(checker.page.locator("pre").inner_text())
    verdict = check(checker, [-0.5 * matrix for matrix in gradient])
    expect(verdict).to_contain_text("It is right, but by another convention")
    verdict.get_by_role("button", name="I meant the update").click()
    expect(verdict).to_contain_text("Your gradient is correct")
    expect(verdict).to_contain_text("It was checked against the update")
    checker.page.reload()
    checker.press("Use the problem's own cost", "Check my gradient")
    expect(verdict).to_contain_text("by another convention")


def test_the_notebook_is_for_the_problem_that_was_chosen(visit):
    checker = open_checker(visit)
    checker.field("Biases").select_option("none")
    checker.field("Notation").select_option("rows")
    with checker.page.expect_download() as download:
        checker.press("Download a notebook")
    call = json.loads(download.value.path().read_text("utf-8"))["cells"][-1]["source"]
    assert "biases='none'" in call
    assert "layout='rows'" in call


def test_a_transposed_matrix_is_never_called_correct(visit):
    checker = open_checker(visit)
    first, second = textbook_gradient(checker.page.locator("pre").inner_text())
    checker.field("Notation").select_option("columns")
    paste = {"dW1": first[:, 1:].T, "db1": first[:, 0], "dW2": second[:, 1:], "db2": second[:, 0]}
    verdict = check(checker, paste)
    expect(verdict).to_contain_text("Transposed gradient")
    shown = verdict.get_by_role("group", name="Your dW1").locator("td").all_inner_texts()
    for text, value in zip(shown, paste["dW1"].ravel(), strict=True):
        assert_prints(text, value)

    unrolled = np.concatenate([values.ravel() for values in paste.values()])
    expect(check(checker, unrolled)).to_contain_text("could be right, or transposed")
    checker.press("Give me a problem with no square matrix")
    expect(checker.page.locator("pre")).to_contain_text("A 3-2-1 network")


def test_choices_change_the_problem(visit):
    checker = open_checker(visit)
    checker.type("Hidden layer sizes", "3, 2")
    checker.field("Output activation").select_option("softmax")
    checker.field("Notation").select_option("columns")
    checker.press("JavaScript")
    expect(checker.page.locator("pre")).to_contain_text("const W3")
    expect(checker.page.locator("pre")).to_contain_text("-3-2-3 network")


def test_an_own_spec_and_bad_input(visit):
    checker = open_checker(visit)
    check(checker, "[nan]")
    expect(checker.page.get_by_role("alert")).to_contain_text("NaN")
    expect(checker.field("What your code printed")).to_have_value("[nan]")
    checker.press("I have my own", "Check my gradient")
    expect(checker.page.get_by_role("alert")).to_contain_text("not JSON")
    spec = {"data": {"x": [[2]], "y": [[1]]}, "network": {"theta": [[[0, 0]]]}}
    checker.field("Your spec as JSON").fill(json.dumps(spec))
    expect(check(checker, "-0.5000 -1.0000")).to_contain_text("Your gradient is correct")


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_accessible_on_a_phone(visit, scheme):
    checker = open_checker(visit, width=390, color_scheme=scheme)
    gradient = textbook_gradient(checker.page.locator("pre").inner_text())
    expect(check(checker, [-matrix for matrix in gradient])).to_contain_text("One mistake")
    assert checker.page.evaluate("document.documentElement.scrollWidth") == 390
    assert checker.accessibility_faults() == []


def test_the_language_outlasts_a_reload(visit):
    checker = open_checker(visit)
    checker.page.get_by_text("MATLAB/Octave", exact=True).click()
    checker.page.reload()
    expect(checker.page.locator("pre")).to_contain_text("format long")
