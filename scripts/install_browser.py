"""Makes sure that the tests have a Chromium: one on PATH, Debian's as root, or Playwright's."""

import os
import shutil
import subprocess
import sys

SHELL = "chromium-headless-shell"


def chromium_on_path() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome", SHELL)
    return next(filter(None, map(shutil.which, names)), None)


def chromium_for_tests() -> str | None:
    """The shell is Chromium without its windows, and opens a page with half the work."""
    return shutil.which(SHELL) or chromium_on_path()


def main() -> None:
    if chromium_on_path():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        install = ["apt-get", "install", "-qq", "--no-install-recommends", SHELL]
        subprocess.run(install, check=True, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    main()
