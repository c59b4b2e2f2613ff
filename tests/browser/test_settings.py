import json
import re

import pytest
from playwright.sync_api import expect

from backprop_lab.data.builtin import BUILTINS
from tests.support.page import assert_prints
from tests.support.runs import ROOT, problem_of


def test_every_setting_is_in_the_address_and_survives_a_reload(visit):
    lab = visit()
    spec = problem_of({}).spec.model_dump()
    settings = sum(len(spec[part]) for part in ("data", "network", "training")) + 1
    assert lab.page.url.count("=") == settings, "the notation, and all but theta"
    for label, text in [
        ("Hidden layers", "3, 2"),
        ("Seed", "5"),
        ("Noise", "0,1"),
        ("Batch size", "Full"),
    ]:
        lab.type(label, text)
    lab.field("Activation").select_option("relu")
    lab.field("Log scale").check()
    expect(lab.page).to_have_url(
        re.compile("noise=0.1.*hidden=3,2.*relu.*seed=5.*batch=full.*log=1")
    )
    before = lab.page.locator("#neurons").inner_text()
    lab.page.reload()
    expect(lab.page.locator("#neurons")).to_have_text(before, use_inner_text=True)
    expect(lab.field("Log scale")).to_be_checked()


def test_layers_and_neurons_are_added_and_removed_in_place(visit):
    lab = visit()
    for name, expected in [
        ("Add a neuron to layer 2", "5,4"),
        ("Remove a neuron from layer 3", "5,3"),
        ("Remove layer 2", "3"),
        ("Remove layer 2", "none"),
        ("Add a layer after layer 1", "3"),
        ("Add a layer after layer 2", "3,3"),
    ]:
        lab.press(name)
        expect(lab.field("Hidden layers")).to_have_value(expected)
    lab.field("Activation of layer 3").select_option("sin")
    expect(lab.page).to_have_url(re.compile("activation=tanh,sin"))


@pytest.mark.slow
def test_every_data_set_can_be_chosen_after_any_other(visit):
    lab = visit()
    for name, entry in [*BUILTINS.items(), ("circle", BUILTINS["circle"])]:
        lab.choose_data(entry.label)
        expect(lab.page).to_have_url(re.compile(f"data={name}&"))
    assert lab.page.url == visit().page.url + "&chosen=none"


@pytest.mark.parametrize(
    ("label", "text", "cause"),
    [
        ("Hidden layers", "5000", "Hidden layers: 5,000 is past this server's limit"),
        ("Learning rate α", "fast", "“fast” is not a number"),
        ("Learning rate α", "1,000", "does “1,000” mean 1000 or 1.000?"),
        ("Example number", "501", "Example: choose one from 1 to 500"),
        ("Test share", "25", "Test share: it should be less than 1"),
    ],
)
def test_a_bad_setting_is_explained_and_loses_nothing(visit, label, text, cause):
    lab = visit("unit=epoch")
    lab.press("Step")
    expect(lab.epoch).to_have_text("1")
    before = lab.field(label).input_value()
    lab.type(label, text)
    expect(lab.page.get_by_role("alert")).to_contain_text(cause)
    expect(lab.field(label)).to_have_value(before)
    lab.press("Step")
    expect(lab.epoch).to_have_text("2")


@pytest.mark.parametrize("address", ["hidden=0", "colour=<b>red</b>", "theta=[[", "axes=7,9"])
def test_a_bad_link_opens_the_default_run_and_says_why(visit, address):
    lab = visit(address)
    expect(lab.page.get_by_role("alert")).to_contain_text("This link cannot be opened")
    expect(lab.page.locator("#toast b")).to_have_count(0)
    expect(lab.field("Hidden layers")).to_have_value("4,4")


def test_a_link_can_hide_controls(visit):
    lab = visit()
    lab.press("Share")
    lab.page.get_by_text("Hide controls").click()
    for label in ("Hidden layers", "Reset"):
        lab.page.locator("#share").get_by_label(label, exact=True).check()
    student = visit(lab.field("Link to this set-up").input_value().partition("#")[2])
    expect(student.field("Seed")).to_be_visible()
    for name in ("Reset", "Add a neuron to layer 2"):
        expect(student.button(name)).to_have_count(0)
    expect(student.page.get_by_role("textbox", name="Hidden layers")).to_have_count(0)


def test_clicking_a_point_follows_it_and_says_when_it_is_not_in_the_batch(visit):
    lab = visit("data=xor&batch=1")
    plane = lab.page.locator("#plane")
    side, notes = plane.bounding_box()["width"], []
    for row, (x, y) in enumerate([(0.15, 0.85), (0.15, 0.15), (0.85, 0.85), (0.85, 0.15)]):
        plane.click(position={"x": x * side, "y": y * side})
        expect(lab.field("Example number")).to_have_value(str(row + 1))
        expect(lab.neuron(1, 0).get_by_test_id("a")).to_have_text(f"{row // 2}.00")
        notes.append(lab.text("outsider"))
    assert sorted(notes) == [""] + ["Not in this batch"] * 3


def test_hovering_a_neuron_enlarges_its_response(visit):
    lab = visit()
    lab.neuron(3, 1).hover()
    expect(lab.page.locator("#boundary-title")).to_have_text("Response of neuron 2 of layer 3")
    lab.epoch.hover()
    expect(lab.page.locator("#boundary-title")).to_contain_text("Decision boundary")


def test_a_table_has_a_choice_of_axes(visit):
    lab = visit("data=penguins")
    lab.field("Vertical axis").select_option(label="body mass g")
    expect(lab.page.locator("#plane-axes")).to_contain_text("5000")


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (1920, 1080), (390, 844)])
def test_the_page_fits_its_screen(visit, width, height):
    page = visit(width=width, height=height).page
    assert page.evaluate("document.documentElement.scrollWidth") == width
    if width > height:
        assert page.evaluate("document.documentElement.scrollHeight") == height
        for panel in ("#plane", "#loss-chart", "#diagram", "#gradient-bars"):
            expect(page.locator(panel)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("hidden", ["3", "7", "16", "8,8,8,8,8,8"])
def test_every_neuron_shows_its_numbers_however_it_is_arranged(visit, hidden):
    lab = visit(f"hidden={hidden}")
    lab.go_to("Gradient")
    for part in (".a", ".bias", ".delta"):
        expect(lab.neuron(2, 2).locator(part)).to_be_in_viewport()


@pytest.mark.parametrize(
    "address", ["", "data=penguins", "hidden=4,4,4,4,4&mistakes=missing_average"]
)
def test_the_boundary_is_there_in_a_short_window(visit, address):
    lab = visit(f"{address}&pace=1000", width=1280, height=560)
    lab.play_to(5)
    for height in 560, 585, 612, 640, 550:
        lab.page.set_viewport_size({"width": 1280, "height": height})
        expect(lab.page.locator("#plane")).to_be_in_viewport(ratio=1)
        assert lab.page.locator("#plane").bounding_box()["height"] > 160


def test_an_address_of_the_first_release_keeps_its_unscaled_targets(visit):
    stored = json.loads((ROOT / "tests/releases/0.1.0/fractions.json").read_text())
    x, y = (json.dumps(stored["snapshot"]["spec"]["data"][name]) for name in "xy")
    lab = visit(f"x={x}&y={y}&standardise=1&hidden=2&precision=float64")
    assert_prints(lab.text("train-loss"), stored["first_loss"])


def test_the_digits_mistakes_stay_inside_their_card_in_a_short_window(visit):
    page = visit("data=digits20", width=1280, height=560).page
    inner, card = (page.locator(part).bounding_box() for part in (".mistakes", ".card.boundary"))
    assert inner["y"] + inner["height"] <= card["y"] + card["height"]
