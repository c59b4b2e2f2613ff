"""Presenting, a deck of slides, and the embedded view."""

import json
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.support.page import Lab
from tests.support.server import Server

PANELS = "network", "working", "boundary", "loss", "gradients"
HALL = {"width": 1280, "height": 720, "newcomer": True, "reduced_motion": "reduce"}


def expect_slide(lab, title, place, *panels):
    expect(lab.page.locator("#slide-title")).to_have_text(title)
    expect(lab.page.locator("#slide-place")).to_have_text(place)
    shown = lab.page.locator("[data-panel]").filter(visible=True)
    assert tuple(each.get_attribute("data-panel") for each in shown.all()) == panels


def add_slide(lab, title):
    lab.press("Present")
    lab.choose("Add to slides")
    expect(lab.page.locator("#slides li").last.get_by_role("textbox")).to_be_focused()
    lab.page.keyboard.type(title)
    lab.page.keyboard.press("Enter")
    lab.press("Close")


def open_slides(lab):
    lab.press("Present")
    lab.choose("Slides…")
    return lab.page.locator("#slides li").get_by_role("textbox")


def expect_titles(boxes, *titles):
    expect(boxes).to_have_count(len(titles))
    for index, title in enumerate(titles):
        expect(boxes.nth(index)).to_have_value(title)


@pytest.fixture
def lecture(visit):
    """A lab with two slides: the update's last phases, and then a trained network."""
    lab = visit("data=xor&hidden=2&pace=1000&last_epoch=50", **HALL)
    lab.go_to("Gradient")
    add_slide(lab, "<b>Downhill</b>")
    lab.press("Play")
    expect(lab.epoch).to_have_text("50")
    expect(lab.button("Play")).to_be_visible()
    add_slide(lab, "Trained")
    return lab


def test_one_key_presents_and_a_clicker_steps(visit):
    lab = visit(**HALL)
    lab.page.keyboard.press("p")
    expect(lab.page.locator(".masthead")).to_be_hidden()
    expect_slide(lab, "Backprop Lab", "", "network", "boundary", "loss")
    for key, title in ("PageDown", "Forward to layer 1"), ("PageUp", "Input"):
        lab.page.keyboard.press(key)
        lab.expect_phase(title)
    assert lab.accessibility_faults() == []
    lab.page.reload()
    expect(lab.page.locator("body.presenting .neuron").first).to_be_visible()
    lab.page.keyboard.press("Escape")
    expect(lab.button("More controls")).to_be_visible()


@pytest.mark.parametrize(
    "address",
    [
        "",
        *(
            pytest.param(each, marks=pytest.mark.slow)
            for each in ["data=digits20", "data=penguins", "hidden=8,8,8"]
        ),
    ],
)
def test_any_panels_can_be_read_from_the_back_of_a_hall(visit, address):
    lab, found = visit(address, **HALL), {}
    lab.go_to("Deltas of layer 1")
    lab.page.keyboard.press("p")
    expect(lab.page.locator(".masthead")).to_be_hidden()
    options = lab.page.locator('link[href$="run/options.js"]').get_attribute("href")
    for panels in (each for count in (1, 2, 3) for each in combinations(PANELS, count)):
        lab.page.evaluate(
            "async ([path, panels]) => (await import(`/${path}`)).setOption('panels')(panels)",
            [options, ",".join(panels)],
        )
        if faults := lab.layout_faults(smallest_type=20):
            found[panels] = faults
    assert not found, found


def test_a_clicker_goes_through_a_deck_whose_slides_are_live(lecture):
    lab, press = lecture, lecture.page.keyboard.press
    open_slides(lab)
    assert lab.accessibility_faults("#slides") == []
    lab.page.locator("#slides").get_by_role("button", name="Present").click()
    expect_slide(lab, "<b>Downhill</b>", "1 of 2", "network", "working")
    press("PageDown")
    lab.expect_phase("Update")
    press("PageDown")
    expect_slide(lab, "Trained", "2 of 2", "network", "boundary", "loss")
    expect(lab.epoch).to_have_text("50")

    lab.page.reload()
    expect(lab.epoch).to_have_text("50")
    expect_slide(lab, "Trained", "2 of 2", "network", "boundary", "loss")
    press("Space")
    expect(lab.epoch).not_to_have_text("50")
    press("PageUp")
    expect_slide(lab, "<b>Downhill</b>", "1 of 2", "network", "working")
    expect(lab.epoch).to_have_text("0")


def test_a_slides_panels_end_with_it_and_a_picked_neuron_leaves_the_arrows_alone(lecture):
    lab, press = lecture, lecture.page.keyboard.press
    open_slides(lab)
    lab.press("Show slide 1")
    expect_slide(lab, "<b>Downhill</b>", "1 of 2", "network", "working")
    lab.neuron(2, 0).click()
    press("ArrowDown")
    expect_slide(lab, "Trained", "2 of 2", "network", "boundary", "loss")
    press("Escape")
    lab.go_to("Gradient")
    press("p")
    expect(lab.page.locator(".masthead")).to_be_hidden()
    expect_slide(lab, "Backprop Lab", "", "network", "working")


def test_a_deck_is_reordered_saved_and_shared_and_replaces_nobodys_own(lecture, visit):
    lab = lecture
    boxes = open_slides(lab)
    other = lab.another_tab()
    add_slide(other, "From another tab")
    lab.press("Move slide 2 up")
    expect_titles(boxes, "Trained", "<b>Downhill</b>", "From another tab")
    lab.press("Delete slide 1")
    expect(boxes).to_have_count(2)
    lab.press("Undo")
    expect_titles(boxes, "Trained", "<b>Downhill</b>", "From another tab")

    with lab.page.expect_download() as download:
        lab.press("Save as a file")
    saved = download.value.path().read_bytes()
    lab.page.locator("#slides").get_by_role("button", name="Share").click()
    link = lab.field("Link to these slides").input_value()

    colleague = visit(**HALL)
    add_slide(colleague, "My own")
    colleague.choose_file("Slides.json", saved)
    boxes = colleague.page.locator("#slides li").get_by_role("textbox")
    expect_titles(boxes, "Trained", "<b>Downhill</b>", "From another tab")
    expect(colleague.field("Deck").locator("option")).to_have_count(2)
    colleague.press("Close")
    no_slide = json.dumps(json.loads(saved) | {"slides": [1]}).encode()
    for damaged in saved[:200], no_slide, saved.replace(b'"phase":"gradient"', b'"phase":"x"'):
        colleague.choose_file("Slides.json", damaged)
        expect(colleague.page.get_by_text("its slides are damaged")).to_be_visible()
        colleague.press("Dismiss")

    reader = visit(link.partition("#")[2], **HALL)
    expect_slide(reader, "Trained", "1 of 3", "network", "boundary", "loss")
    expect(reader.epoch).to_have_text("50")


@pytest.mark.slow
def test_a_decks_file_brings_its_table_to_another_server(visit, http):
    table = b"a,b,y\n" + b"".join(b"%d,%d,%d\n" % (n, n * n % 7, n % 2) for n in range(30))
    upload = http.post("/api/datasets", files={"file": ("t.csv", table)}).json()["id"]
    lab = visit(f"upload={upload}&target=y", **HALL)
    add_slide(lab, "Mine")
    open_slides(lab)
    with lab.page.expect_download() as download:
        lab.press("Save as a file")
    with Server() as elsewhere:
        there = visit(at=elsewhere, **HALL)
        there.choose_file("Slides.json", download.value.path().read_bytes())
        there.press("Show slide 1")
        expect_slide(there, "Mine", "1 of 1", "network", "boundary", "loss")
        there.expect_moment(0, lab.text("train-loss"))


@pytest.fixture
def notes(tmp_path):
    """Serves a page on another port, which is another origin but shares the lab's cookies."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever, daemon=True).start()

        def publish(lab, markup, host="127.0.0.1"):
            (tmp_path / "index.html").write_text(markup)
            page = lab.page.context.new_page()
            page.goto(f"http://{host}:{site.server_port}/")
            return page

        yield publish
        site.shutdown()


def embed_code(lab):
    lab.press("Share")
    lab.page.get_by_text("Embed it in your notes").click()
    return lab.field("HTML to embed").input_value()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_an_embed_trains_inside_a_page_of_another_origin(visit, notes, host):
    lab = visit("data=moons", newcomer=True)
    embed_code(lab)
    lab.page.get_by_role("group", name="Panels to embed").get_by_label("Network").uncheck()
    page = notes(lab, lab.field("HTML to embed").input_value(), host)
    framed = Lab(page.frames[1])
    expect(framed.page.locator("#plane")).to_be_visible()
    expect(framed.page.locator("#diagram")).to_be_hidden()
    framed.press("Play")
    expect(framed.epoch).to_have_text(re.compile(r"\d\d"))
    framed.press("Reset")
    expect(framed.epoch).to_have_text("0")
    assert page.evaluate("history.length") == 2
    assert framed.accessibility_faults() == []
    for width in 320, 700, 1366:
        page.set_viewport_size({"width": width, "height": 700})
        assert framed.layout_faults() == []
    expect(lab.button("My runs")).to_have_count(0)


def test_only_the_embedded_view_may_be_framed(http):
    for path in "/", "/teach", "/check", "/embed/teach", "/embed/embed/", "/embed/api/lessons":
        assert "frame-ancestors 'self'" in http.get(path).headers["Content-Security-Policy"]
    assert "frame-ancestors" not in http.get("/embed/").headers["Content-Security-Policy"]
