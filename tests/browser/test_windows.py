"""Nothing is clipped, overlapping, collapsed or scrolling sideways, in any window."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.server import Server

# The ones that are 911 and 1280 wide are a laptop and a desktop at 150% zoom.
WINDOWS = [
    (320, 550), (375, 667), (414, 896), (667, 550), (768, 1024), (911, 512), (1024, 768),
    (1100, 550), (1280, 720), (1366, 768), (1920, 1080), (3840, 2160),
]  # fmt: skip
LONG = "Highest level of education"
LESSON = f'''
title = "{"W" * 60}"
summary = "Long things."
[[steps]]
heading = "{"Antidisestablishmentarianism" * 3}"
text = """
Call `{"a_very_long_name_" * 5}` first.

    dW1 = {" + ".join(["np.dot(dZ1, X.T) / m"] * 9)}

$$J = {" + ".join(["w^2"] * 40)}$$
"""
inspect = [2, 1]
show = ["play", "step", "rate"]
choice = {{ ask = "Which?", explanation = "So.", choices = [
  {{ text = "{"m" * 60}", right = true }}, {{ text = "No", name = "no", response = "No." }} ] }}
'''


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def table(classes):
    random = np.random.default_rng(0)
    levels = ["Secondary school", "Bachelor's degree", "Master's degree"]
    rows = [
        f"{levels[n % 3]},{years:.2f},{age:.2f},Occupational group {n % classes}"
        for n, (years, age) in enumerate(random.normal(size=(200, 2)))
    ]
    heading = f"{LONG},Years since the last change of employer or of address in all,Age,Group"
    return "\n".join([heading, *rows]).encode()


def assert_fits_every_window(lab):
    found = {}
    for width, height in WINDOWS:
        lab.page.set_viewport_size({"width": width, "height": height})
        if faults := lab.layout_faults():
            found[width, height] = faults
    assert not found, found


def with_table(visit, http, classes, **how):
    upload = http.post("/api/datasets", files={"file": ("t.csv", table(classes))}).json()["id"]
    return visit(f"upload={upload}&target=Group&hidden=4", **how)


@pytest.mark.parametrize(
    ("address", "phase", "newcomer"),
    [
        ("", None, True),
        ("hidden=8,8,8,8,8,8&activation=sigmoid", "Gradient", False),
        ("data=digits20", "Gradient", False),
        slow("", "Gradient", False),
        slow("data=digits20", "Gradient", True),
        slow("hidden=" + ",".join(["3"] * 16), "Cost", False),
        slow("hidden=16,32,1024&data=wave", "Gradient", True),
        slow("data=penguins&tab=code&mistakes=missing_average", "Gradient", True),
    ],
)
def test_the_lab_fits(visit, address, phase, newcomer):
    lab = visit(address, newcomer=newcomer, reduced_motion="reduce")
    if phase:
        lab.go_to(phase)
    assert_fits_every_window(lab)


@pytest.mark.parametrize("classes", [slow(3), 20])
def test_long_names_fit_and_can_be_told_apart(visit, http, classes):
    lab = with_table(visit, http, classes, newcomer=True)
    assert_fits_every_window(lab)
    for width in 320, 1366:
        lab.page.set_viewport_size({"width": width, "height": 768})
        assert lab.layout_faults() == []
        for names, count in (
            (".neuron .name", 5),
            (".classes > span", classes + 1),
            (".axes select >> nth=0 >> option", 5),
        ):
            assert len(set(lab.page.locator(names).all_text_contents())) == count
    shapes = lab.page.locator(".classes .marker:not(.hollow) path")
    assert len({shape.get_attribute("d") for shape in shapes.all()}) == classes


def test_an_exported_picture_has_the_short_names(visit, http):
    lab = with_table(visit, http, 3)
    for label in "Diagram as SVG", "Boundary as SVG":
        texts = re.findall(r">([^<]+)</text>", lab.export(label).decode())
        assert any("…" in text for text in texts)
        assert max(map(len, texts)) <= 24


@pytest.mark.parametrize("lesson", ["forward", *map(slow, ["batch&index=1", "depth&index=1"])])
def test_a_lesson_fits(visit, lesson):
    lab = visit(f"lesson={lesson}", newcomer=True, ready=False)
    expect(lab.page.locator(".lesson h3")).to_be_visible()
    assert_fits_every_window(lab)


@pytest.mark.slow
def test_a_lesson_with_long_words_and_lines_fits(visit, tmp_path):
    (tmp_path / "long.toml").write_text(LESSON, "utf-8")
    with Server("--lessons-dir", str(tmp_path)) as server:
        lab = visit("lesson=long", at=server)
        expect(lab.page.locator(".lesson math[display=block]")).to_be_visible()
        assert_fits_every_window(lab)
        listing = visit(at=server, path="/lessons", ready=False)
        expect(listing.page.get_by_text("Long things.")).to_be_visible()
        assert_fits_every_window(listing)


def test_play_shows_the_boundary_and_the_loss_without_scrolling(visit):
    lab = visit(newcomer=True)
    for width, height in WINDOWS:
        lab.page.set_viewport_size({"width": width, "height": height})
        lab.page.evaluate("scrollTo(0, 0)")
        lab.press("Play", "Pause")
        for part in "#plane", "#loss-chart":
            expect(lab.page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_what_is_asked_for_comes_into_view(visit):
    lab = visit(newcomer=True, width=320, height=550, has_touch=True)
    lab.button("Step").tap()
    expect(lab.page.locator("#diagram")).to_be_in_viewport(ratio=0.99)
    lab.neuron(2, 3).tap()
    expect(lab.page.get_by_test_id("result").first).to_be_in_viewport()

    lab = visit("lesson=forward", newcomer=True, width=320, height=550, ready=False)
    lab.type("Your answer", "7")
    expect(lab.page.locator(".response")).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_every_menu_fits_and_closes_and_a_tip_can_be_tapped(visit):
    lab = visit(width=320, height=550, has_touch=True)
    for name in "Examples", "Export", "Share", "Display", "Try many", "Data set:":
        lab.page.get_by_role("button", name=name).first.tap()
        assert lab.layout_faults() == []
        lab.button("Close the menu").tap()
        expect(lab.page.locator(".menu:popover-open")).to_have_count(0)
    lab.page.get_by_text("37 parameters").tap()
    expect(lab.page.get_by_role("tooltip")).to_contain_text("weights and biases")


@pytest.mark.parametrize(("width", "height"), [(1100, 550), (320, 550)])
def test_the_pad_keeps_its_size_and_the_ink_lands_under_the_pointer(visit, width, height):
    lab = visit("data=digits20", width=width, height=height)
    lab.press("Draw a digit")
    pad = lab.page.locator(".pad")
    pad.scroll_into_view_if_needed()
    box = pad.bounding_box()
    for share in 0.25, 0.75:
        lab.page.mouse.click(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        expect(lab.page.get_by_test_id("guess")).to_be_visible()
        expect(pad.locator("path").last).to_have_attribute("d", f"M{100 * share:.0f},50h.01")
        assert pad.bounding_box() == box
    assert lab.layout_faults() == []
