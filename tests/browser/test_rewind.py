from playwright.sync_api import expect

from app.runs.edits import Change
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
