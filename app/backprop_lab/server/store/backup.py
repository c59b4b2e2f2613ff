"""A consistent copy of the database, which may be in use."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlencode

from sqlalchemy import URL

from backprop_lab.server.store.database import WAIT_SECONDS, Database
from backprop_lab.server.store.errors import StoreError


def _copy_sqlite(url: URL, target: Path) -> None:
    with (
        closing(sqlite3.connect(str(url.database), timeout=WAIT_SECONDS)) as source,
        closing(sqlite3.connect(target)) as copy,
    ):
        source.backup(copy)


def _dump_postgresql(url: URL, target: Path) -> None:
    # Other users can see a command line, so the password goes in the environment.
    password = url.password or url.query.get("password")
    query = {name: value for name, value in url.query.items() if name != "password"}
    server = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
    # SQLAlchemy would write a space as +, which PostgreSQL reads as a plus.
    place = f"{server}?{urlencode(query, doseq=True, quote_via=quote)}"
    command = ["pg_dump", "--format=custom", "--no-password", f"--file={target}", place]
    secret = {"PGPASSWORD": str(password)} if password else {}
    done = subprocess.run(command, env=os.environ | secret, capture_output=True, text=True)
    if done.returncode:
        raise OSError(done.stderr.strip())


def back_up(database: Database, target: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    if target.exists():
        raise StoreError(f"{target} exists already; choose another name")
    if not target.parent.is_dir():
        raise StoreError(f"cannot back up to {target}: there is no folder {target.parent}")
    try:
        with TemporaryDirectory(dir=target.parent) as folder:
            partial = Path(folder) / "backup"
            partial.touch(0o600)
            (_copy_sqlite if database.is_sqlite else _dump_postgresql)(database.url, partial)
            partial.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"cannot back up to {target}: {error}") from None
