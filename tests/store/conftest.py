import shutil
import subprocess
import tempfile
from os import geteuid
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

from app.settings import Settings


@pytest.fixture(scope="session")
def postgres():
    """A cluster of its own, reached through a socket in its folder."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=0
    )
    if not found:
        pytest.skip("PostgreSQL is not installed")
    # It refuses to run as root.
    user = "nobody" if geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(found).resolve().with_name(program), "-D", f"{folder}/db", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--username=lab", "--auth=trust", "--no-sync", "--encoding=UTF8")
        run("pg_ctl", "-l", f"{folder}/log", "-o", f"-k {folder} -h ''", "start")
        yield folder
        run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/data/lab.sqlite3"
    folder, name = request.getfixturevalue("postgres"), f"lab_{uuid4().hex}"
    with psycopg.connect(host=folder, user="lab", dbname="postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"postgresql://lab@/{name}?host={folder}"


@pytest.fixture
def store(database_url):
    settings = Settings(database_url=database_url, max_stored_bytes=100_000, max_unfinished_jobs=3)
    store = settings.store
    store.prepare()
    yield store
    store.database.close()
