"""What leaves the page is the moment that the page shows."""

import re
from io import BytesIO

import numpy as np
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.page import assert_prints


def open_solution(lab):
    lab.press("Export")
    lab.page.get_by_role("button", name="Worked solution").click()
    expect(lab.page.locator("#solution article")).to_be_visible()


def test_a_worked_solution_prints_whole(visit):
    lab = visit()
    open_solution(lab)
    results = lab.page.locator("#solution").get_by_test_id("result").all_inner_texts()
    pages = [page.extract_text() for page in PdfReader(BytesIO(lab.page.pdf(format="A4"))).pages]
    assert pages[0].startswith("Worked solution")
    printed = iter(re.findall(r"\d+\.\d+", " ".join(pages)))
    assert all(re.search(r"\d+\.\d+", result)[0] in printed for result in results)


def test_exports_of_a_mistake_say_so(visit):
    lab = visit("data=xor&hidden=2&mistakes=missing_average")
    assert b"wrong on purpose" in lab.export("Diagram as SVG")
    open_solution(lab)
    expect(lab.page.locator("#solution article")).to_contain_text("wrong on purpose")
    lab.press("LaTeX")
    assert "some will not add up" in lab.field("LaTeX").input_value()


@pytest.mark.parametrize("phase", ["Cost", "Update"])
def test_exported_weights_are_those_on_the_edges(visit, phase):
    lab = visit("data=xor&hidden=2&rate=30")
    lab.go_to(phase)
    theta = np.load(BytesIO(lab.export("Weights for NumPy")))["Theta1"]
    assert_prints(lab.page.locator('[data-edge="1.0.1"]').inner_text(), theta[0, 1])


def make_link(lab):
    lab.press("Share")
    lab.button("Make a short link").dblclick()
    link = lab.field("Link to this moment").input_value().partition("#")[2]
    lab.page.keyboard.press("Escape")
    return link


def test_a_link_is_made_once_while_playing(visit):
    lab, made = visit(), []
    lab.page.on("request", lambda request: made.append(request.url.endswith("/api/links")))
    lab.press("Play")
    expect(lab.epoch).not_to_have_text("0")
    link = make_link(lab)
    assert sum(made) == 1
    expect(visit(link).epoch).not_to_have_text("0")


def test_a_link_follows_the_example_on_show(visit):
    lab = visit()
    make_link(lab)
    lab.type("Example number", "7")
    expect(visit(make_link(lab)).field("Example number")).to_have_value("7")


def test_a_link_has_the_drawn_digit(visit):
    lab = visit("data=digits20")
    lab.press("Draw a digit")
    pad = lab.page.locator("#gallery .pad").bounding_box()
    lab.page.mouse.move(pad["x"] + 60, pad["y"] + 20)
    lab.page.mouse.down()
    lab.page.mouse.move(pad["x"] + 80, pad["y"] + 140, steps=12)
    lab.page.mouse.up()
    expect(lab.page.get_by_test_id("guess")).to_be_visible()
    reading = lab.page.locator("#gallery [role=status]").inner_text()
    expect(visit(make_link(lab)).page.locator("#gallery [role=status]")).to_have_text(reading)
