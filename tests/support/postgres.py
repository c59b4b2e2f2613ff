"""A real PostgreSQL cluster, reached through a socket in its own folder."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from os import geteuid
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest


@contextmanager
def cluster():
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = shutil.which("initdb") or max(debian, default=None)
    assert found, "PostgreSQL is not installed"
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
        try:
            yield folder
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def new_database(folder, options=""):
    name = f"lab_{uuid4().hex}"
    with psycopg.connect(host=folder, user="lab", dbname="postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} {options}")
    return f"postgresql://lab@/{name}?host={folder}"


@pytest.fixture(scope="session")
def postgres():
    with cluster() as folder:
        yield folder


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/data/lab.sqlite3"
    return new_database(request.getfixturevalue("postgres"))
