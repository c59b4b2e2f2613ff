"""Films one step of a running lab for the README. Needs ImageMagick.

From the root, beside `make run`: python -m scripts.record_animation [ADDRESS]
"""

import subprocess
import sys
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from scripts.install_browser import chromium_on_path

RUN = "data=moons&size=200&noise=0.12&test=0.25&hidden=4,3&rate=0.3&batch=full&seed=3"
PHASES, PICTURES_A_MOVE, MOVE_MILLISECONDS = 11, 5, 600


def main(address: str = "http://127.0.0.1:8000") -> None:
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=chromium_on_path())
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.clock.install()
        page.goto(f"{address}/#{RUN}&pace=1000&last_epoch=80")
        page.get_by_role("button", name="Play").click()
        page.get_by_test_id("epoch").filter(has_text="80").wait_for()
        page.locator("#plane").click(position={"x": 150, "y": 165})
        page.locator(".masthead h1").click()
        # The page's clock is stopped and moved on by hand, so that each picture is evenly spaced.
        page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
        pictures: list[str] = []
        for _ in range(PHASES):
            page.keyboard.press("ArrowRight")
            page.wait_for_timeout(150)
            for shot in range(PICTURES_A_MOVE + 1):
                page.clock.run_for(MOVE_MILLISECONDS // PICTURES_A_MOVE)
                page.screenshot(path=(path := f"{folder}/{len(pictures)}.png"))
                pictures += ["-delay", "11" if shot < PICTURES_A_MOVE else "130", path]
        options = ["+dither", "-colors", "200", "-layers", "Optimize", "-loop", "0"]
        subprocess.run(["convert", *pictures, *options, "docs/lab.gif"], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
