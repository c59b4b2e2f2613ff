import re

import pytest
from playwright.sync_api import expect

from backprop_lab.runs.presets import PRESETS
from tests.support.page import number


@pytest.mark.parametrize("name", ["digits20", "digits28"])
def test_digits_are_learned_and_a_drawn_one_is_read(visit, name):
    lab = visit()
    lab.example(PRESETS[name].label)
    expect(lab.page).to_have_url(re.compile(f"data={name}"))
    lab.play_until_accuracy(92, seconds=10)
    counts = [
        number(text or "0") for text in lab.page.locator(".confusion td[class]").all_inner_texts()
    ]
    assert sum(counts) == 1000
    lab.page.locator(".mistakes button").first.click()
    expect(lab.page.get_by_test_id("outsider")).to_contain_text("Test example")

    lab.press("Draw a digit")
    pad = lab.page.locator(".pad").bounding_box()
    lab.page.mouse.move(pad["x"] + 20, pad["y"] + 20)
    lab.page.mouse.down()
    for x, y in [(70, 20), (40, 90)]:
        lab.page.mouse.move(pad["x"] + x, pad["y"] + y, steps=6)
    lab.page.mouse.up()
    expect(lab.page.get_by_test_id("guess")).to_have_text("7")
    lab.field("Target of the drawing").select_option("2")
    lab.go_to("Deltas of layer 3")
    expect(lab.neuron(3, 2).get_by_test_id("delta")).to_contain_text("−")
