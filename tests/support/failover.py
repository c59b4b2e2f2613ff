"""Students in Chromium whose server is killed."""

import time
from contextlib import contextmanager
from itertools import chain

import httpx
from playwright.sync_api import expect, sync_playwright

from scripts.install_browser import chromium_for_tests
from tests.support.classes import TLS
from tests.support.client import decode
from tests.support.page import Lab, number
from tests.support.server import eventually

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Pupil(Lab):
    def __init__(self, browser, room, name):
        # The certificate is self-signed.
        context = browser.new_context(ignore_https_errors=True)
        joined = context.request.post(
            f"{room.url}/api/class/join", data={"code": room.code, "name": name}
        )
        assert joined.ok, joined.text()
        super().__init__(context.new_page())
        self.sockets, self.faults = [], []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("websocket", self._note_epochs)
        self.page.goto(f"{room.url}/#class")
        expect(self.page.get_by_role("region", name="Class")).to_contain_text(name, timeout=20_000)

    def _note_epochs(self, socket):
        """For each socket, the epochs of the frames in which it was training."""

        def note(data):
            if (frame := decode(data)).get("playing"):
                epochs.append(frame["epoch"])

        self.sockets.append(epochs := [])
        socket.on("framereceived", note)

    @property
    def epochs(self):
        return number(self.epoch.inner_text().replace(",", ""))

    def passes(self, epoch):
        eventually(lambda: self.epochs > epoch)


@contextmanager
def pupils(room, count):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_for_tests(), args=QUIET)
        yield [Pupil(browser, room, f"Pupil {n}") for n in range(count)]
        browser.close()


def restart(server, path="/healthz"):
    server.start()
    httpx.get(f"{server.url}{path}", timeout=20, verify=TLS).raise_for_status()


def kill_under(server, playing):
    """Seconds until every page, on a new socket, has trained past where it was."""
    earlier = [len(pupil.sockets) for pupil in playing]
    began = time.perf_counter()
    server.stop(kill=True)
    for pupil, count in zip(playing, earlier, strict=True):
        while not (after := list(chain(*pupil.sockets[count:]))):
            assert time.perf_counter() < began + 30, "the page did not carry on"
            pupil.page.wait_for_timeout(20)
        # The last frames may have arrived without being drawn.
        reached = pupil.sockets[count - 1][-3]
        assert after[0] >= reached, f"it went back from epoch {reached} to {after[0]}"
        pupil.passes(after[0])
    return time.perf_counter() - began
