import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.install_browser import chromium_for_tests
from tests.support.page import Lab

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A student's preferences are filed under an id that is not known yet, so they cannot be stored.
REGULAR = """{
  const read = Storage.prototype.getItem;
  const usual = {controls: "true", notation: '"theta"'};
  Storage.prototype.getItem = function (key) {
    return read.call(this, key) ?? usual[key.split(" ").at(-1)] ?? null;
  };
}"""
expect.set_options(timeout=10_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_for_tests(), args=QUIET)


@pytest.fixture
def visit(browser, server):
    """Opens a page, and fails the test if it throws, breaks its policy or asks another host.

    Unless it is for a `newcomer`, More controls is open and the notation is Θ, as the API's is.
    """
    contexts, faults = [], []

    def open_page(
        address="",
        *,
        at=server,
        path="/",
        ready=True,
        newcomer=False,
        width=1366,
        height=768,
        **options,
    ):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        if not newcomer:
            contexts[-1].add_init_script(REGULAR)
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        own = (at.url, "data:", "blob:")
        contexts[-1].on("weberror", lambda thrown: faults.append(thrown.error.stack))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        page.goto(f"{at.url}{path}#{address}")
        lab = Lab(page)
        if ready:
            expect(lab.button("Play").or_(lab.button("Step")).first).to_be_enabled()
        return lab

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
