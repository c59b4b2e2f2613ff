"""Runs side by side, from My runs or from Try many."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def try_many(lab, title, count):
    lab.press("Try many")
    lab.choose(title)
    expect(lab.page.locator(".outcomes button")).to_have_count(count, timeout=30_000)


def table_of(lab):
    return lab.page.locator("#comparison tbody tr:has(td)")


def test_ticked_runs_share_a_chart_and_a_table_of_what_differs(visit):
    lab = visit("pace=1000")
    lab.play_to(10)
    lab.field("Activation").select_option("relu")
    lab.play_to(10)
    lab.type("Learning rate α", "0.02")
    lab.play_to(20)
    rows = lab.runs()
    expect(rows).to_have_count(2)
    for row in reversed(rows.all()):
        row.get_by_label("Compare").check()
    lab.press("Compare 2")
    expect(table_of(lab)).to_have_text(
        ["ActivationtanhReLU", "Learning rate α0.10.1, then 0.02 from epoch 10"]
    )
    expect(lab.page.locator("#comparison .line")).to_have_count(2)
    expect(lab.page.locator("#comparison .miniature .outline")).to_have_count(2)
    lab.press("Fill the screen")
    assert lab.page.locator("#comparison-chart").bounding_box()["height"] > 600


def test_no_more_than_six_can_be_ticked(visit):
    lab = visit("data=xor")
    try_many(lab, "Try every activation", 8)
    boxes = lab.page.locator(".outcomes input")
    for box in boxes.all()[:6]:
        box.check()
    expect(boxes.nth(6)).to_be_disabled()
    lab.page.locator("#sweep").get_by_role("button", name="Compare", exact=True).click()
    expect(table_of(lab)).to_have_text(["ActivationsigmoidtanhReLUleaky ReLUELUSiLU"])


def test_results_stay_while_one_is_open_and_an_examples_settings_do_not(visit):
    lab = visit()
    lab.example("Noisy moons")
    lab.expect_settings(data="moons")
    try_many(lab, "Try every optimiser", 4)
    adam = lab.page.locator(".outcomes button").last
    expect(adam).to_contain_text("Adam")
    figures = adam.inner_text()
    assert "loss" in figures
    assert "test" in figures
    adam.click()
    lab.expect_settings(optimizer="adam")
    lab.choose_data("Circle")
    lab.expect_settings(size=500, hidden="4,4")
    lab.press("Try many")
    lab.choose("Back to the results")
    expect(adam).to_have_text(figures, use_inner_text=True)


def test_runs_that_blew_up_are_left_out_of_the_range(visit):
    lab = visit("data=plane&activation=linear&hidden=none&size=20")
    try_many(lab, "Try learning rates", 12)
    losses = lab.page.locator(".outcomes > :not(.diverged) b").all_inner_texts()
    worst = max(losses, key=lambda text: float(text.replace("−", "-")))
    assert float(worst) < 1000
    expect(lab.page.locator("#sweep")).to_contain_text(f"to {worst}, with a median")
    expect(lab.page.locator("#sweep")).to_contain_text(f"{12 - len(losses)} runs blew up")
