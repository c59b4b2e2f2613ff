"""A visitor's work is put aside, never replaced."""

import re
from io import BytesIO

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.page import Lab
from tests.support.server import Server

pytestmark = pytest.mark.slow
PROBLEM = {"Inputs": "0.13 0.7", "Targets": "1", "Matrix_1": "0.4 0.1 0.3", "Matrix_2": "0 1"}


def trained(lab, epoch):
    lab.play_to(epoch)
    return epoch, lab.text("train-loss")


def bias(lab):
    return lab.neuron(2, 1).get_by_test_id("bias")


def type_bias(lab, text):
    lab.neuron(2, 1).locator(".bias").click()
    lab.type("Value of this weight", text)
    expect(bias(lab)).to_have_text(text)


def test_a_reload_returns_to_the_same_moment_with_its_pin(visit):
    lab = visit("pace=1000&unit=epoch")
    pinned = trained(lab, 30)
    lab.press("Pin to compare", "Back", "Back")
    expect(lab.epoch).to_have_text("28")
    lab.type("Learning rate α", "0.01")
    branch = trained(lab, 35)
    lab.go_to("Gradient")
    lab.page.reload()
    lab.expect_moment(*branch)
    lab.expect_phase("Gradient")
    expect(lab.page.locator(".chart .edit")).to_have_count(1)
    expect(lab.page.locator("#pinned")).to_contain_text("Pinned at epoch 30")
    lab.open_run("Epoch 30")
    lab.expect_moment(*pinned)


def test_a_reload_while_playing_loses_no_step(visit):
    lab = visit("pace=100")
    lab.press("Play")
    expect(lab.epoch).to_have_text(re.compile(r"\d\d\d"))
    seen = int(lab.epoch.inner_text())
    lab.page.reload()
    lab.page.wait_for_function("n => +document.getElementById('epoch').textContent >= n", arg=seen)


def test_back_forward_and_another_page_return_to_each_run(visit):
    lab = visit("pace=1000")
    first = trained(lab, 12)
    lab.example("Noisy moons")
    lab.expect_settings(data="moons")
    second = trained(lab, 20)
    lab.page.go_back()
    lab.expect_moment(*first)
    lab.page.go_forward()
    lab.expect_moment(*second)
    for name in "Lessons", "Lab":
        lab.page.get_by_role("link", name=name, exact=True).click()
    lab.expect_moment(*second)
    copied = lab.another_tab()
    expect(copied.field("Noise")).to_have_value("0.08")
    expect(copied.epoch).to_have_text("0")


def test_an_opened_link_survives_a_reload(visit):
    lab = visit("pace=1000")
    moment = trained(lab, 9)
    lab.press("Share", "Make a short link")
    other = visit(lab.field("Link to this moment").input_value().partition("#")[2])
    other.page.reload()
    other.expect_moment(*moment)


def test_loaded_weights_are_kept_without_a_huge_address(visit):
    random, file = np.random.default_rng(0), BytesIO()
    np.savez(file, Theta1=random.normal(0, 0.1, (128, 785)), Theta2=random.normal(0, 1, (10, 129)))
    lab = visit("data=digits28")
    lab.choose_file("weights.npz", file.getvalue())
    lab.page.locator("#weights").get_by_label("Activation of layer 2").select_option("relu")
    lab.press("Load the weights")
    expect(lab.page).to_have_url(re.compile(r"#kept=\w{16}$"))
    loss = lab.text("train-loss")
    expect(lab.runs()).to_have_count(1)
    lab.page.reload()
    lab.expect_moment(0, loss)
    trained(lab, 1)
    lab.press("Reset")
    expect(lab.runs()).to_have_count(2)
    lab.page.reload()
    lab.expect_moment(0, loss)
    stranger = visit(lab.page.url.partition("#")[2])
    expect(stranger.page.get_by_role("alert")).to_contain_text("too large for an address")


def test_a_typed_start_survives_a_restart_and_an_undo(visit):
    with Server() as server:
        lab = visit("pace=1000", at=server)
        type_bias(lab, "0.75")
        moment = trained(lab, 10)
        server.stop(kill=True)
        expect(lab.page.locator("#status")).to_contain_text("cannot be reached")
        server.start()
        expect(lab.page.locator("#status")).to_be_empty()
        lab.field("Activation").select_option("relu")
        lab.press("Undo")
        lab.expect_moment(*moment)
        lab.press("Reset")
        expect(bias(lab)).to_have_text("0.75")


def test_a_weight_typed_into_a_wide_layer_survives_another_optimiser(visit):
    lab = visit("hidden=20")
    lab.press("Display")
    lab.type("Weight to inspect", "2")
    lab.page.keyboard.press("Escape")
    lab.type("Value of this weight", "1.5")
    expect(lab.page).to_have_url(re.compile("theta="))
    lab.field("Optimiser").select_option("adam")
    lab.expect_settings(optimizer="adam")
    expect(lab.field("Value of this weight")).to_have_value("1.5000")


def test_a_typed_problem_is_put_aside_for_an_example(visit):
    lab = visit("hidden=1")
    lab.type_problem(**PROBLEM)
    lab.expect_settings(x="[[0.13,0.7]]")
    loss = lab.text("train-loss")
    lab.example("Mazur's 2-2-2")
    lab.expect_settings(biases="frozen")
    lab.press("Undo")
    lab.expect_moment(0, loss)


def test_looking_keeps_nothing_and_settings_alone_make_one_run(visit):
    lab = visit()
    lab.example("Mazur's 2-2-2")
    lab.press("Step", "Step")
    lab.neuron(2, 0).hover()
    lab.page.reload()
    lab.expect_phase("Forward to layer 3")
    expect(lab.runs()).to_have_count(0)
    lab.press("Close")
    lab.choose_data("Circle")
    lab.press("Add a neuron to layer 2", "Add a neuron to layer 2", "Add a neuron to layer 3")
    lab.expect_settings(hidden="6,5")
    expect(lab.runs().get_by_label("Name")).to_have_value("Circle · 2-6-5-1 tanh · SGD 0.1")


def test_a_run_is_renamed_duplicated_deleted_and_saved(visit):
    lab, name = visit("pace=1000"), "<b>Mine</b> " + "x" * 60
    moment = trained(lab, 5)
    rows = lab.runs()
    lab.type("Name", name)
    rows.get_by_role("button", name="Duplicate").click()
    expect(rows.first.get_by_label("Name")).to_have_value(f"{name} (copy)")
    for left in 1, 0:
        rows.first.get_by_role("button", name="Delete").click()
        expect(rows).to_have_count(left)
    lab.press("Undo")
    expect(rows.get_by_label("Name")).to_have_value(name)
    with lab.page.expect_download() as download:
        lab.press("Save as a file")
    other = visit()
    other.choose_file("run.json", download.value.path().read_bytes())
    other.expect_moment(*moment)
    expect(lab.another_tab().runs().get_by_label("Name")).to_have_value(name)


def test_a_second_tab_works_on_a_copy(visit):
    lab = visit("pace=1000")
    first = trained(lab, 10)
    expect(lab.runs()).to_have_count(1)
    lab.press("Close")
    second = lab.another_tab()
    second.open_run("Epoch 10")
    second.type("Learning rate α", "0.5")
    newer = trained(second, 25)
    expect(second.runs()).to_have_count(2)
    second.page.close()
    lab.neuron(2, 0).hover()
    lab.page.reload()
    lab.expect_moment(*first)
    lab.open_run("Epoch 25")
    lab.expect_moment(*newer)


def test_drawn_points_can_be_edited_after_a_reload(visit):
    lab = visit()

    def open_pad():
        lab.page.get_by_role("button", name="Data set:").click()
        lab.choose("Draw points…")
        return lab.page.locator("#sketch .pad")

    pad = open_pad()
    for colour, x in [("Orange", 50), ("Blue", 150), ("Pink", 250)]:
        lab.press(colour)
        pad.click(position={"x": x, "y": x})
    drawn = pad.locator("[transform]").evaluate_all("all => all.map((p) => p.outerHTML)")
    lab.press("Train on these")
    lab.expect_settings(shuffle=1)
    lab.page.reload()
    expect(open_pad().locator("[transform]")).to_have_count(3)
    assert pad.locator("[transform]").evaluate_all("all => all.map((p) => p.outerHTML)") == drawn


def test_a_run_keeps_its_table_when_the_server_loses_it(visit):
    lab = visit("pace=1000")
    rows = "".join(f"{n % 9},{n % 5},{'ab'[n % 9 > 4]}\n" for n in range(40))
    lab.choose_file("t.csv", f"u,v,kind\n{rows}".encode())
    with lab.page.expect_response(lambda r: r.url.endswith("/api/datasets?")) as stored:
        lab.press("Train on this")
    expect(lab.page).to_have_url(re.compile("upload="))
    moment, table = trained(lab, 6), stored.value.json()
    expect(lab.runs()).to_contain_text("Epoch 6")
    address = f"{stored.value.url[:-1]}/{table['id']}"
    assert lab.page.request.delete(
        address, headers={"Authorization": f"Bearer {table['token']}"}
    ).ok
    lab.page.reload()
    lab.expect_moment(*moment)


def test_the_oldest_unnamed_run_makes_room(visit):
    lab = visit("data=xor&unit=epoch")
    for count in range(1, 103):
        lab.type("Learning rate α", f"{count}e-3")
        lab.press("Step")
        expect(lab.epoch).to_have_text("1")
        if count == 1:
            expect(lab.runs()).to_contain_text("Epoch 1")
            lab.type("Name", "The first")
            lab.press("Close")
        lab.press("Reset")
        expect(lab.epoch).to_have_text("0")
    rows = lab.runs()
    expect(rows).to_have_count(100)
    expect(rows.last.get_by_label("Name")).to_have_value("The first")
    expect(rows.nth(98).get_by_label("Name")).to_have_value(re.compile("SGD 0.004$"))


def test_without_storage_the_lab_works_and_says_that_nothing_is_kept(visit):
    lab = visit("pace=1000")
    lab.page.add_init_script(
        """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
            Object.defineProperty(window, name, {get() { throw new DOMException("Denied.") }})"""
    )
    lab.page.reload()
    lab.press("More controls")
    moment = trained(lab, 5)
    expect(lab.page.locator("#unkept")).to_contain_text("will not be kept")
    with lab.page.expect_download() as download:
        lab.press("Save it as a file")
    assert b'"step":125' in download.value.path().read_bytes()
    lab.press("Reset", "Undo")
    lab.expect_moment(*moment)
    lab.page.evaluate("location.hash = 'lesson=forward'")
    expect(lab.field("Your answer")).to_be_visible()


def test_a_right_answer_survives_a_reload_and_turning_the_page(visit, http):
    lab = visit("lesson=forward", ready=False)
    expect(lab.field("Your answer")).to_be_visible()
    seed = lab.page.evaluate("+localStorage['backprop-lab seed']")
    answer = http.post("/api/lessons/forward/0", json={"seed": seed, "answer": None}).json()[
        "answer"
    ]
    lab.type("Your answer", answer)
    right = lab.page.locator(".response.right")
    expect(right).to_be_visible()
    lab.page.reload()
    expect(right).to_be_visible()
    lab.press("Next")
    expect(right).to_have_count(0)
    lab.press("Previous")
    expect(right).to_be_visible()
    expect(lab.field("Your answer")).to_have_value(answer)


def test_the_checker_remembers_its_choices_and_the_paste(visit):
    lab = visit(path="/check", ready=False)
    lab.field("Notation").select_option("rows")
    lab.field("What your code printed").fill("dW1 = [0.5]")
    lab.page.reload()
    expect(lab.field("What your code printed")).to_have_value("dW1 = [0.5]")
    expect(lab.field("Notation")).to_have_value("rows")


def test_a_duplicated_tab_is_another_run(visit):
    lab = visit("pace=1000")
    lab.page.reload()
    expect(lab.button("Play")).to_be_enabled()
    with lab.page.context.expect_page() as opened:
        lab.page.evaluate("window.open('./')")  # It copies the tab's storage, as Duplicate does.
    twin = Lab(opened.value)
    expect(twin.button("Play")).to_be_enabled()
    trained(lab, 30)
    twin.field("Activation").select_option("relu")
    expect(twin.runs()).to_have_count(2)


def test_a_playing_run_disturbs_no_renaming_and_stays_deleted(visit):
    lab = visit()
    lab.press("Play")
    expect(lab.epoch).to_have_text(re.compile(r"\d\d"))
    rows = lab.runs()
    lab.press("Duplicate")
    expect(rows).to_have_count(2)
    name = rows.first.get_by_label("Name")
    name.fill("")
    name.press_sequentially("My best attempt", delay=250)
    name.press("Enter")
    expect(lab.page.get_by_role("listitem", name="My best attempt")).to_be_visible()
    rows.last.get_by_role("button", name="Delete").click()
    lab.page.wait_for_timeout(1500)
    expect(rows).to_have_count(1)


def test_a_lesson_leaves_the_ticks_outside_it_alone(visit):
    lab = visit()
    lab.press("Pin to compare")
    expect(lab.page.locator("#pinned .pinned")).to_be_visible()
    lab.page.evaluate("location.hash = 'lesson=forward'")
    expect(lab.page.locator("#pinned .pinned")).to_have_count(0)
    lab.page.go_back()
    expect(lab.page.locator("#pinned .pinned")).to_be_visible()
