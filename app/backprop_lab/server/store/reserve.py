"""Room that is set aside beside an SQLite database, since deleting from it needs room too."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

RESERVE_BYTES = 16 * 2**20
# This much of it is for deleting. The rest is for pages that have yet to move out of the log.
DELETING_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Reserve:
    database_file: Path

    @property
    def path(self) -> Path:
        return Path(f"{self.database_file}-reserve")

    @property
    def size(self) -> int:
        with suppress(OSError):
            return self.path.stat().st_size
        return 0

    def fill(self) -> None:
        """Takes as much as the disk has. The bytes are random, as some disks compress zeros."""
        if (missing := RESERVE_BYTES - self.size) > 0:
            with suppress(OSError):
                self.path.touch(0o600)
                with self.path.open("ab") as file:
                    file.write((os.urandom(2**20) * (RESERVE_BYTES >> 20))[:missing])

    def give_up(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def allows(self, database_bytes: int) -> bool:
        """Whether the database could grow to that size, and still leave room for deleting.

        A write that fits in the log but not in the file would stay in the log for good.
        """
        growth = database_bytes - self.database_file.stat().st_size
        free = shutil.disk_usage(self.database_file.parent).free
        return growth + DELETING_BYTES <= free + self.size
