"""What a browser that is too old is told, and what an older iPad needs."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.classes import TEACHER_KEY, Classroom
from tests.support.runs import ROOT
from tests.support.server import Server

PAGES = ["/", "/lessons", "/check", "/class", "/teach", "/projector", "/docs"]
LACKS = {
    "Firefox 124": "delete HTMLElement.prototype.popover",
    "Safari 17.1": "delete CanvasRenderingContext2D.prototype.reset",
    "Chrome 116": "CSS.supports = (property, value) => value !== 'subgrid'",
}


def notice(page):
    return page.get_by_text("This browser is too old")


@pytest.mark.parametrize("lack", LACKS.values(), ids=LACKS)
def test_a_browser_that_lacks_one_thing_is_told(browser, server, lack):
    with browser.new_page() as page:
        page.add_init_script(lack)
        page.goto(server.url)
        expect(notice(page)).to_be_in_viewport()


def test_every_page_tells_a_browser_that_cannot_parse_the_modules(browser, server):
    with browser.new_page() as page:
        page.add_init_script(LACKS["Firefox 124"])
        unparsable = {"body": "not a ( script", "content_type": "text/javascript"}
        page.route("**/vendor/*.js", lambda route: route.fulfill(**unparsable))
        for path in PAGES:
            with page.expect_event("pageerror", lambda error: error.name == "SyntaxError"):
                page.goto(server.url + path)
            expect(notice(page)).to_be_in_viewport()


def test_a_new_browser_is_told_nothing(visit, server):
    page = visit().page
    for path in PAGES:
        page.goto(server.url + path)
        expect(notice(page)).to_have_count(1)
        expect(notice(page)).to_be_hidden()


def test_the_notice_and_the_readme_name_the_same_browsers(http):
    oldest = "Safari 17.2, Firefox 125, Chrome 117 or Edge 117"
    assert oldest in http.get("/").text
    assert oldest in (ROOT / "README.md").read_text()


@pytest.mark.slow
def test_the_script_that_tells_them_is_es5():
    def compiled(target):
        esbuild = ROOT / "node_modules/.bin/esbuild"
        return subprocess.check_output([esbuild, ROOT / "static/js/old-browser.js", target])

    assert compiled("--target=es5") == compiled("--target=esnext")


def assert_a_tap_outside_closes(lab, menu):
    """An older iPad needs the listener. Chromium does not, so it is looked for directly."""
    tools = lab.page.context.new_cdp_session(lab.page)
    lab.button(menu).tap()
    expect(lab.page.locator(".menu:popover-open")).to_be_visible()
    document = tools.send("Runtime.evaluate", {"expression": "document"})["result"]["objectId"]
    listeners = tools.send("DOMDebugger.getEventListeners", {"objectId": document})["listeners"]
    assert "pointerdown" in [listener["type"] for listener in listeners]
    lab.page.locator(".masthead h1").tap()
    expect(lab.page.locator(".menu:popover-open")).to_have_count(0)


def test_a_tap_outside_closes_a_menu_in_the_lab(visit):
    assert_a_tap_outside_closes(visit(has_touch=True), "Examples")


def test_a_tap_outside_closes_the_teachers_menu(visit):
    with Server(env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as at, Classroom(at.url) as room:
        link = f"class={room.id}&key={room.key}"
        wall = visit(link, at=at, path="/teach", ready=False, has_touch=True)
        assert_a_tap_outside_closes(wall, "Class")
