import re

import numpy as np
import pytest
from playwright.sync_api import expect

from backprop_lab.runs.presets import PRESETS
from tests.support.page import assert_prints
from tests.support.runs import run_of
from tests.support.server import Server


def colour_at(page, x, y):
    script = """([x, y]) => { const canvas = document.getElementById("field");
        const [left, top] = [x * canvas.width, y * canvas.height];
        return [...canvas.getContext("2d").getImageData(left, top, 1, 1).data] }"""
    return page.evaluate(script, [x, y])


def test_the_default_run_is_visibly_learned_within_ten_seconds(visit):
    lab = visit()
    lab.play_until_accuracy(98, seconds=10)
    (red, _, blue, _), (edge_red, _, edge_blue, _) = (
        colour_at(lab.page, x, 0.5) for x in (0.5, 0.08)
    )
    assert blue > red + 30
    assert edge_red > edge_blue + 30


@pytest.mark.parametrize("name", ["spiral", "penguins"])
def test_presets_are_learned(visit, name):
    lab = visit()
    lab.example(PRESETS[name].label)
    expect(lab.page).to_have_url(re.compile(f"data={name}"))
    lab.play_until_accuracy(97, seconds=20)
    figures = run_of(PRESETS[name].spec, int(lab.epoch.inner_text())).look().figures
    assert figures.test_accuracy > 0.9


@pytest.mark.parametrize(
    "name", ["circle", *(pytest.param(n, marks=pytest.mark.slow) for n in ("spiral", "penguins"))]
)
def test_every_phase_shows_the_numbers_of_the_trace(visit, http, name):
    trace = http.post("/api/trace", json={"spec": PRESETS[name].spec}).json()
    lab, layers = visit(), range(2, len(trace["a"]) + 2)
    lab.example(PRESETS[name].label)
    expect(lab.page).to_have_url(re.compile(f"data={name}"))

    def shown(layer, quantity):
        texts = lab.page.locator(
            f'[data-neuron^="{layer}."] [data-testid={quantity}]'
        ).all_text_contents()
        return [text for text in texts if text]

    def compare(texts, values):
        for text, value in zip(texts, values, strict=True):
            assert_prints(text, value)

    def step(title):
        lab.press("Step")
        lab.expect_phase(title)

    def compare_matrices(key):
        for layer in layers:
            matrix = np.array(trace[key][layer - 2])
            compare(shown(layer, "bias"), matrix[:, 0])
            for unit, row in enumerate(matrix):
                lab.neuron(layer, unit).hover()
                labels = lab.page.locator(f'[data-edge^="{layer - 1}.{unit}."]')
                compare(labels.all_text_contents(), row[1:])

    compare(shown(1, "a"), trace["x"][0])
    compare_matrices("theta")
    for layer in layers:
        assert not shown(layer, "a")
        step(f"Forward to layer {layer}")
        compare(shown(layer, "a"), trace["a"][layer - 2][0])
    step("Cost")
    assert_prints(
        re.search(r"J = ([\d.]*\d)", lab.page.locator("#announcer").text_content())[1],
        trace["cost"],
    )
    for layer in reversed(layers):
        assert not shown(layer, "delta")
        step(f"Deltas of layer {layer}")
        compare(shown(layer, "delta"), trace["delta"][layer - 2][0])
    for title, key in [
        ("Accumulate", "accumulated"),
        ("Gradient", "gradient"),
        ("Update", "next_theta"),
    ]:
        step(title)
        compare_matrices(key)
    sizes = lab.page.get_by_test_id("gradient-size").all_text_contents()
    compare(sizes, [np.sqrt(np.mean(np.square(matrix))) for matrix in trace["gradient"]])
    step("Input")
    compare_matrices("next_theta")


def test_keys_the_last_epoch_and_reset(visit):
    lab = visit("pace=100")
    start = lab.text("train-loss")
    for key, title in [("ArrowRight", "Forward to layer 2"), ("ArrowLeft", "Input")]:
        lab.page.keyboard.press(key)
        lab.expect_phase(title)
    lab.type("Last epoch", "17")
    lab.press("Epoch")
    lab.page.keyboard.press("Space")
    expect(lab.epoch).to_have_text("17")
    assert_prints(lab.text("train-loss"), run_of({}, 17).look().figures.train_loss)
    lab.press("Step")
    expect(lab.epoch).to_have_text("18")
    lab.press("Reset")
    expect(lab.page.get_by_test_id("train-loss")).to_have_text(start)


def test_slow_motion_goes_phase_by_phase_and_moves_values_along_edges(visit):
    lab = visit("pace=slow")
    lab.press("Play")
    lab.expect_phase("Forward to layer 2")
    expect(lab.page.locator("#flow")).to_be_visible()
    lab.expect_phase("Forward to layer 3")


def test_a_run_that_blows_up_says_what_to_try(visit):
    lab = visit("data=plane&activation=linear&rate=0.5")
    lab.press("Play")
    expect(lab.page.get_by_role("alert")).to_contain_text("blew up")
    assert not re.search("NaN|Infinity", lab.page.locator("body").inner_html())
    lab.press("Start over with α = 0.05")
    expect(lab.page.get_by_role("alert")).to_have_count(0)


def test_a_restarted_server_resumes_where_the_page_was(visit):
    with Server() as server:
        lab = visit("optimizer=adam&rate=0.01&pace=100", at=server)
        lab.play_to(20)
        lab.go_to("Cost")
        server.stop(kill=True)
        expect(lab.page.locator("#status")).to_contain_text("cannot be reached")
        server.start()
        expect(lab.page.locator("#status")).to_be_empty()
        lab.expect_phase("Cost")
        expect(lab.epoch).to_have_text("20")
        lab.play_to(30)
        straight = run_of({"training": {"optimizer": "adam", "learning_rate": 0.01}}, 30)
        assert_prints(lab.text("train-loss"), straight.look().figures.train_loss)


def test_a_lab_opened_in_a_background_tab_works_when_it_is_shown(visit):
    lab = visit()
    lab.page.add_init_script(
        "Object.defineProperty(document, 'hidden', {get: () => !window.shown})"
    )
    lab.page.reload()
    lab.page.wait_for_timeout(300)
    lab.page.evaluate("window.shown = true; document.dispatchEvent(new Event('visibilitychange'))")
    lab.play_to(3)
