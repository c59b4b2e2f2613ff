"""The system's Firefox and WebKitGTK under Selenium. Playwright drives only its own builds."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver

from tests.support.marionette import Marionette
from tests.support.server import eventually


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


def _at_home(folder):
    """An environment in which a browser leaves the user's own files alone."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return kept | {"HOME": str(folder)}


@contextmanager
def _running(*command, **how):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, text=True, **how) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(folder):
    program = _program("firefox-esr", "firefox")
    # Firefox then takes a free port, and writes its number in the profile.
    (folder / "user.js").write_text('user_pref("marionette.port", 0);')
    note = folder / "MarionetteActivePort"
    options = ["--headless", "--marionette", "--no-remote", "--profile", folder]
    with _running(program, *options, env=_at_home(folder), stdout=subprocess.DEVNULL):
        port = int(eventually(lambda: note.exists() and note.read_text(), seconds=60))
        with webdriver.Remote(Marionette(port), options=webdriver.FirefoxOptions()) as driver:
            yield driver


@contextmanager
def webkit(folder):
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    program = _program("WebKitWebDriver")
    options = ["-displayfd", "1", "-screen", "0", "1600x1000x24"]
    with _running(_program("Xvfb"), *options, stdout=subprocess.PIPE) as screen:
        display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
        service = webdriver.WebKitGTKService(program, env=_at_home(folder) | display)
        with webdriver.WebKitGTK(service=service) as driver:
            yield driver
