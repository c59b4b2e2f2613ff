"""The lab in Chromium: frames drawn, long tasks, a step's delay, traffic and start-up."""

import time
from collections.abc import Iterator
from typing import Any

import httpx
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.table import Row, p95, seconds
from scripts.install_browser import chromium_on_path
from tests.support.server import Server

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
SECONDS = 4
DIGITS = "data=digits28&activation=relu&init=he&rate=0.3&l2=2&precision=float32"

# A frame is drawn in each animation frame that acknowledges one.
WATCH = """
window.seen = {drawn: 0, bytes: 0, longest: 0, last: 0};
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  this.counted ??= this.addEventListener("message", ({data}) => {
    seen.bytes += data.byteLength ?? data.length;
  }) ?? true;
  const now = document.timeline.currentTime;
  if (text.includes('"ack"') && now !== seen.last) [seen.drawn, seen.last] = [seen.drawn + 1, now];
  if (text.includes('"ack"')) requestAnimationFrame(() => (window.ready ??= performance.now()));
  send.call(this, text);
};
new PerformanceObserver((list) => {
  seen.longest = Math.max(seen.longest, ...list.getEntries().map((task) => task.duration));
}).observe({type: "longtask"});
"""

STEP = """async () => {
  const step = [...document.querySelectorAll("button")].find((b) => b.innerText.trim() === "Step");
  const [times, told] = [[], document.getElementById("announcer")];
  for (let n = 0; n < 60; n++) {
    await new Promise((resolve) => setTimeout(resolve, 40 + 17 * Math.random()));
    const began = performance.now();
    await new Promise((resolve) => {
      const painted = new MutationObserver(() => setTimeout(resolve));
      painted.observe(told, {characterData: true, subtree: true});
      step.click();
    });
    times.push((performance.now() - began) / 1000);
  }
  return times;
}"""


def visit(
    browser: Browser, url: str, link: dict[str, Any] | None = None
) -> tuple[Page, float, int]:
    """A first visit: the page, the seconds until it can be played, and the bytes that it took."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(WATCH)
    if link:
        devtools = page.context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", {"offline": False, **link})
    page.goto(url, wait_until="commit")
    page.wait_for_function("() => window.ready")
    ready, size = page.evaluate("""[ready / 1000, performance.getEntries()
        .reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)]""")
    return page, ready, size


def playing(page: Page, duration: float = SECONDS) -> dict[str, float]:
    """Rates a second, and the longest task in milliseconds."""
    read = "({...seen, epochs: +document.getElementById('epoch').innerText, at: performance.now()})"
    page.keyboard.press("Space")
    page.wait_for_timeout(500)
    page.evaluate("seen.longest = 0")
    before = page.evaluate(read)
    page.wait_for_timeout(1000 * duration)
    after = page.evaluate(read)
    page.context.close()
    rates = {key: 1000 * (after[key] - before[key]) / (after["at"] - before["at"]) for key in after}
    return rates | {"longest": after["longest"]}


def rows() -> Iterator[Row]:
    began = time.perf_counter()
    with Server() as server:
        httpx.get(server.url, verify=False)
        start = time.perf_counter() - began
        server.stop()
        again = seconds(lambda: (server.start(), httpx.get(server.url, verify=False)))
        measured = f"{again:.2f} s; {start:.2f} s when it makes the database"
        yield Row("Command to first page", measured, "1.5 s", max(start, again) <= 1.5)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium_on_path(), args=QUIET)
            yield from _in_browser(browser, server.url)


def _in_browser(browser: Browser, url: str) -> Iterator[Row]:
    visit(browser, url)[0].context.close()
    page, ready, size = visit(browser, url)
    measured = f"{size / 1000:.0f} kB; usable in {ready:.2f} s"
    yield Row("A first visit to the lab", measured, "250 kB; 1 s", size < 250_000 and ready <= 1)
    delay = p95(page.evaluate(STEP))
    yield Row("Step, from click to paint", f"95% within {delay:.0f} ms", "50 ms", delay <= 50)
    traffic = playing(page, 11)["bytes"] / 1000
    yield Row("Traffic while playing", f"{traffic:.0f} kB/s", "100 kB/s", traffic < 100)

    slow = {"latency": 150, "downloadThroughput": 125_000, "uploadThroughput": 125_000}
    page, ready, _ = visit(browser, url, slow)
    rates = playing(page)
    measured = (
        f"loads in {ready:.1f} s; {rates['drawn']:.0f} frames/s, {rates['epochs']:.0f} epochs/s"
    )
    yield Row("At 1 Mbit/s with 150 ms delay", measured, "usable", rates["drawn"] >= 5)

    for name, address, least in [
        ("2-4-2-1", "hidden=4,2", 1000),
        ("2-8-8-1", "hidden=8,8", 1000),
        ("six hidden layers of 8", "hidden=8,8,8,8,8,8", 0),
        ("784-128-10", DIGITS, 0),
    ]:
        rates = playing(visit(browser, f"{url}/#{address}&pace=max")[0])
        longest = f"longest task {rates['longest']:.0f} ms" if rates["longest"] else "no long task"
        yield Row(
            f"The page at full speed, {name}",
            f"{rates['epochs']:,.0f} epochs/s, {rates['drawn']:.0f} frames/s, {longest}",
            "1,000 epochs/s, 30 frames/s" if least else "30 frames/s, no task over 50 ms",
            rates["drawn"] >= 30 and (rates["epochs"] >= least if least else not rates["longest"]),
        )
