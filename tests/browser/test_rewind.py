import re

import pytest
from playwright.sync_api import expect

from backprop_lab.runs.edits import Change
from tests.support.page import assert_prints
from tests.support.runs import run_of


def test_a_mid_run_change_is_marked_and_replayed_after_a_rewind(visit):
    lab = visit("pace=1000")
    lab.play_to(20)
    lab.type("Learning rate α", "0.01")
    expect(lab.page.locator(".chart .edit")).to_have_attribute(
        "data-tip", "Step 500: Learning rate α 0.01"
    )
    lab.play_to(40)
    run, loss = run_of({}, 20), lab.text("train-loss")
    run.edit(Change(learning_rate=0.01))
    run.advance(1000)
    assert_prints(loss, run.look().figures.train_loss)

    box = lab.page.locator("#loss-chart").bounding_box()
    lab.page.mouse.move(box["x"] + box["width"] * 0.9, box["y"] + 30)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + 30, steps=8)
    lab.page.mouse.up()
    expect(lab.field("Learning rate α")).to_have_value("0.1")
    lab.press("Play")
    expect(lab.epoch).to_have_text("40")
    expect(lab.page.get_by_test_id("train-loss")).to_have_text(loss)


def test_an_accidental_change_of_architecture_can_be_undone(visit):
    lab = visit("pace=1000")
    lab.play_to(30)
    loss = lab.text("train-loss")
    lab.press("Add a neuron to layer 2")
    expect(lab.epoch).to_have_text("0")
    lab.press("Undo")
    expect(lab.epoch).to_have_text("30")
    assert (lab.text("train-loss"), lab.field("Hidden layers").input_value()) == (loss, "4,4")


def test_a_pinned_run_stays_beside_the_next(visit):
    lab = visit("pace=1000")
    lab.play_to(30)
    lab.press("Pin to compare")
    lab.field("Activation").select_option("relu")
    expect(lab.page.get_by_test_id("difference")).to_have_text("Activation tanh → ReLU")
    for part in (".line.train.pinned", "#pinned-outline .outline", "#pinned canvas"):
        expect(lab.page.locator(part)).to_be_visible()


def test_a_pinned_run_differs_by_what_was_changed_on_its_way(visit):
    lab = visit("pace=1000")
    lab.play_to(20)
    lab.type("Learning rate α", "0.01")
    lab.play_to(30)
    lab.press("Pin to compare", "Reset")
    expect(lab.page.get_by_test_id("difference")).to_have_text(
        "Learning rate α 0.1, then 0.01 from epoch 20 → 0.01"
    )


def test_a_pin_stays_in_its_step_of_a_lesson(visit):
    lab = visit("lesson=rate&index=0", ready=False)
    steps = int(lab.page.locator(".lesson header span").inner_text().split()[-1])
    lab.page.goto(lab.page.url + f"&index={steps - 1}")
    lab.press("Pin to compare")
    expect(lab.page.locator("#pinned .pinned")).to_be_visible()
    lab.press("Previous")
    expect(lab.page.locator("#pinned .pinned")).to_have_count(0)


@pytest.mark.parametrize("presses", [[], ["Back"]])
def test_a_smaller_rate_after_a_blow_up_starts_over(visit, presses):
    lab = visit("data=plane&activation=linear&hidden=none&rate=0.4&pace=max")
    start = lab.text("train-loss")
    lab.press("Play")
    expect(lab.page.get_by_role("alert")).to_contain_text("Training blew up")
    lab.press(*presses)
    expect(lab.page.get_by_role("alert")).to_have_count(1 - len(presses))
    lab.type("Learning rate α", "0.01")
    expect(lab.epoch).to_have_text("0")
    expect(lab.page.get_by_test_id("train-loss")).to_have_text(start)
    lab.expect_settings(rate=0.01)


def test_a_finger_scrolls_over_the_loss_chart_and_rewinds_only_across_it(visit):
    lab = visit("pace=10", width=390, height=844, has_touch=True, is_mobile=True)
    chart, touch = lab.page.locator("#loss-chart"), lab.page.context.new_cdp_session(lab.page)

    def swipe(across, down):
        chart.scroll_into_view_if_needed()
        box = chart.bounding_box()
        x, y = box["x"] + 150, box["y"] + 60
        for kind, share in [("Start", 0), *(("Move", n / 8) for n in range(1, 9)), ("End", None)]:
            points = [] if share is None else [{"x": x + across * share, "y": y + down * share}]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    lab.press("Play")
    swipe(4, 120)
    expect(lab.epoch).to_have_text(re.compile(r"^[2-9]\d$"))
    swipe(-140, 3)
    expect(lab.epoch).to_have_text("0")
