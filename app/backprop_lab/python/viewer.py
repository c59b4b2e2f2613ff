"""Shows a run in the lab, through a server that lives as long as this process does."""

import os
import subprocess
import sys
import webbrowser
from importlib import import_module
from threading import Lock

# A browser cannot reach the loopback of a notebook that runs on one of these.
SIGNS_OF_A_HOST = "JUPYTERHUB_USER", "COLAB_RELEASE_TAG", "KAGGLE_KERNEL_RUN_TYPE"
HEIGHT = 760


class _Server:
    """Takes a run file on each line of its input, and answers with that run's address.

    It stops when that input is closed, which happens however this process ends.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._turn, self._unread = Lock(), 0

    def address_of(self, run_file: str) -> str:
        with self._turn:
            if not self._process or self._process.poll() is not None:
                self._process, self._unread = self._start(), 0
            assert self._process.stdin
            assert self._process.stdout
            print(run_file, file=self._process.stdin, flush=True)
            # A call that was interrupted has left its answer unread.
            self._unread += 1
            while self._unread:
                answer = self._process.stdout.readline().strip()
                self._unread -= 1
        if not answer.startswith("http://"):
            raise RuntimeError(f"the lab could not show this run: {answer or 'it stopped'}")
        return answer

    def _start(self) -> subprocess.Popen[str]:
        # Another server's settings must not put this one on the network, or in a shared database.
        env = {name: v for name, v in os.environ.items() if not name.startswith("BACKPROP_LAB_")}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "backprop_lab.server.startup.viewer"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=env | {"PYTHONUTF8": "1", "VECLIB_MAXIMUM_THREADS": "1"},
            encoding="utf-8",
            # Interrupting a notebook's cell must not stop the labs that it has shown.
            start_new_session=True,
        )


_server = _Server()


def _is_local_notebook() -> bool:
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    return hasattr(shell, "kernel") and not any(name in os.environ for name in SIGNS_OF_A_HOST)


def show(run_file: str) -> str:
    address = _server.address_of(run_file)
    if _is_local_notebook():
        notebook = import_module("IPython.display")
        notebook.display(notebook.IFrame(address, "100%", HEIGHT))
        return address
    webbrowser.open(address)
    # The server ends with this process, so a script that ended now would leave a dead page.
    if sys.stdin.isatty() and not hasattr(sys, "ps1") and "IPython" not in sys.modules:
        input(f"The lab is at {address}\nPress Enter to go on. ")
    return address
