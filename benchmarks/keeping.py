"""My runs in Chromium: what keeping a large run costs the page, and how soon the list opens."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.page import DIGITS, QUIET, playing, visit
from benchmarks.table import Row
from scripts.install_browser import chromium_on_path
from tests.support.page import Lab
from tests.support.server import Server

ENTRIES = 50
# From the click until every row is there and the frame that shows them has been painted.
OPEN = """async (entries) => {
  const began = performance.now();
  [...document.querySelectorAll("button")].find((b) => b.innerText === "My runs").click();
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  do await painted();
  while (document.querySelectorAll("#runs li").length < entries);
  const took = performance.now() - began;
  document.getElementById("runs").close();
  return took;
}"""
COUNT_SAVES = """() => {
  const put = IDBObjectStore.prototype.put;
  seen.saves = 0;
  IDBObjectStore.prototype.put = function (...given) {
    seen.saves += this.name === "moments";
    return put.apply(this, given);
  };
}"""
SECONDS = 100


def _weights() -> bytes:
    random, file = np.random.default_rng(0), BytesIO()
    shapes = {"Theta1": (128, 785), "Theta2": (10, 129)}
    np.savez(file, **{name: random.normal(0, 0.05, shape) for name, shape in shapes.items()})
    return file.getvalue()


def _keeping(browser: Browser, url: str, loaded: bool) -> Row:
    page = visit(browser, f"{url}/#{DIGITS}&pace=max")[0]
    if loaded:
        Lab(page).choose_file("weights.npz", _weights())
        page.locator("#weights").get_by_label("Activation of layer 1").select_option("relu")
        Lab(page).press("Load the weights")
        page.wait_for_url("**/#kept=*")
        page.locator("#epoch").click()
    page.evaluate(COUNT_SAVES)
    rates = playing(page, SECONDS)
    longest = f"longest task {rates['longest']:.0f} ms" if rates["longest"] else "no long task"
    saves = round(rates["saves"] * SECONDS)
    what = f"Keeping a playing 784-128-10{', from loaded weights' * loaded}"
    met = saves > 0 and not rates["longest"]
    return Row(what, f"{saves} saves in {SECONDS} s; {longest}", "no task over 50 ms", met)


def _opening(browser: Browser, url: str) -> Row:
    page = visit(browser, f"{url}/#unit=epoch")[0]
    for _ in range(ENTRIES):
        for button, epoch in ("Step", 1), ("Reset", 0):
            Lab(page).press(button)
            page.wait_for_function(
                "n => +document.getElementById('epoch').innerText === n", arg=epoch
            )
    page.reload()
    page.wait_for_function("() => window.ready")
    page.wait_for_timeout(500)
    first, *later = (page.evaluate(OPEN, ENTRIES) for _ in range(6))
    measured = f"{first:.0f} ms the first time, then at most {max(later):.0f} ms"
    return Row(
        f"Opening My runs with {ENTRIES} entries", measured, "100 ms", max(first, *later) <= 100
    )


def rows() -> Iterator[Row]:
    with Server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_on_path(), args=QUIET)
        yield _opening(browser, server.url)
        for loaded in False, True:
            yield _keeping(browser, server.url, loaded)
