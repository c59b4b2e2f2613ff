"""`run.show()`, from a Python process of its own."""

import os
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import httpx
from playwright.sync_api import expect

from tests.support.server import eventually

SCRIPT = """
import backprop_lab as lab, webbrowser
webbrowser.open = lambda address: print(address, flush=True)
run = lab.train({"data": {"builtin": "moons"}}, 7)
run.show(), run.train(5).show(), input()
"""


def is_gone(address):
    try:
        httpx.get(address)
    except httpx.TransportError:
        return True


def test_each_moment_opens_in_the_lab_until_its_process_is_gone(visit, browser, tmp_path):
    env = os.environ | {"BACKPROP_LAB_HOST": "0.0.0.0", "TMPDIR": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SCRIPT], env=env, text=True, **pipes) as python:
        first, second = (python.stdout.readline().strip() for _ in range(2))
        url, link = first.split("/#")
        assert url.startswith("http://127.0.0.1:")
        expect(visit(link, at=SimpleNamespace(url=url)).epoch).to_have_text("7")

        # A notebook is a page on another port, with the lab in a frame.
        (tmp_path / "index.html").write_text(f'<iframe src="{second}" width=1200 height=760>')
        handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as notebook, browser.new_page() as page:
            Thread(target=notebook.serve_forever, daemon=True).start()
            page.goto(f"http://localhost:{notebook.server_port}/")
            expect(page.frame_locator("iframe").get_by_test_id("epoch")).to_have_text("12")
            notebook.shutdown()
        python.kill()
    eventually(lambda: is_gone(url) and not [*tmp_path.glob("backprop-lab-*")])
