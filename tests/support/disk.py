"""A real disk that is small enough to fill: a tmpfs in a mount namespace of its own."""

import errno
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass(frozen=True)
class Disk:
    folder: Path
    """Where the programs that are started with `enter` see it."""
    outside: Path
    """Where the test sees it."""
    enter: tuple[str, ...]

    @property
    def free(self):
        return shutil.disk_usage(self.outside).free

    def fill(self, leaving=0):
        with (self.outside / "filler").open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(2**20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
            filler.truncate(filler.tell() - leaving)
        assert self.free == leaving

    def holds(self, text):
        return any(text.encode() in path.read_bytes() for path in self.outside.glob("*.sqlite3*"))


@contextmanager
def small_disk(folder, megabytes):
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("a small disk needs Linux's unshare and nsenter")
    folder.mkdir()
    script = f'mount -t tmpfs -o size={megabytes}m tmpfs "$0" && echo mounted && exec cat'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script, folder], **pipes) as holder:
        if (said := holder.stdout.readline().decode().strip()) != "mounted":
            pytest.skip(f"this system lets no user mount a small disk: {said}")
        enter = "nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"
        yield Disk(folder, Path(f"/proc/{holder.pid}/root{folder}"), enter)
