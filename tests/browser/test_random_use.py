"""Seeded random clicking and typing. The fixture fails the test if the page ever throws."""

import random
import re

import pytest
from playwright.sync_api import expect

ACT = """([which, choice, text]) => {
    const scope = document.querySelector("dialog[open]") ?? document.body;
    const all = [...scope.querySelectorAll("button:enabled, select, input:not([readonly])")].filter(
        (control) => !/^(Print|Open a file|Upload|Try 100|Try learning)/.test(control.textContent)
            && !control.closest("#export"));
    const control = all[Math.floor(which * all.length)];
    if (control.matches("select")) control.selectedIndex = Math.floor(choice * control.length);
    else if (control.matches("input:not([type])")) control.value = text;
    else return control.click();
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
}"""
TEXTS = ["0", "1", "3", "7,2", "20", "0.5", "-1", "1e300", "", "full", "none", "<b>", "99999"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_random_use_breaks_nothing(visit, seed):
    lab, chance = visit("pace=1000"), random.Random(seed)
    for _ in range(120):
        lab.page.evaluate(ACT, [chance.random(), chance.random(), chance.choice(TEXTS)])
        if chance.random() < 0.4:
            lab.page.keyboard.press(chance.choice(["ArrowRight", "ArrowLeft", "Space", "Escape"]))
        lab.page.wait_for_timeout(15)
        assert not re.search(r"NaN|Infinity|undefined", lab.page.locator("main").inner_text())
    lab.page.keyboard.press("Escape")
    lab.page.evaluate("location.hash = 'hidden=5,2&unit=epoch'")
    expect(lab.neuron(2, 4)).to_be_visible()
    expect(lab.page.locator(".neuron")).to_have_count(2 + 5 + 2 + 1)
    lab.press("Step")
    expect(lab.epoch).to_have_text("1")
