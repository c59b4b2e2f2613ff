"""A real server in its own process."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("backprop-lab"))


def command_after(code):
    """A `command` for a Server that first runs that Python, to stand in for another machine."""
    return sys.executable, "-c", f"{code}\nfrom backprop_lab.cli import main\nmain()"


def eventually(look, seconds=20):
    """The first true value that `look` returns."""
    deadline = time.perf_counter() + seconds
    while not (found := look()):
        assert time.perf_counter() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Server:
    tls = None

    def __init__(self, *options, command=(COMMAND,), env=None, cwd=None):
        self._folder = tempfile.TemporaryDirectory()
        self.data_dir = Path(self._folder.name) / "data"
        self._log = Path(self._folder.name) / "log"
        self._command = [*command, "--data-dir", str(self.data_dir), *options]
        self._how = {"env": os.environ | (env or {}), "cwd": cwd, "text": True}
        self.port = 0
        self.start()

    def start(self):
        """A second start takes the same port and data, as a restarted server would."""
        with self._log.open("a") as log:
            command = [*self._command, "--port", str(self.port)]
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, **self._how
            )
        self.greeting = self.process.stdout.readline()
        found = re.search(r"http://\S+:(\d+)", self.greeting)
        assert found, self._log.read_text()
        self.port = int(found[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait(15)
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
        log = self._log.read_text()
        self._folder.cleanup()
        assert "Traceback" not in log, log
        assert "RuntimeWarning" not in log, log
