"""Deleting on a disk with no free byte, when what is deleted is larger than the reserve."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest

from backprop_lab.server.settings import Settings
from backprop_lab.server.store.database import FILE_NAME
from backprop_lab.server.store.owners import student_owner
from backprop_lab.server.store.reserve import RESERVE_BYTES
from backprop_lab.server.store.shelves import Kept
from tests.support.classes import ok
from tests.support.disk import small_disk
from tests.support.server import COMMAND, Server

pytestmark = pytest.mark.slow

MB = 2**20
LARGE = RESERVE_BYTES + 4 * MB
# This is in every name and all the work of the class that is deleted.
SECRET = "Quennell"
KEPT = bytes(range(256)) * (LARGE // 256)
# The command, killed as it is about to make the commit with a given number.
CRASHING = """
import itertools, os, sys
from sqlalchemy import Engine, event
from backprop_lab.cli import main
last, commits = int(sys.argv.pop()), itertools.count(1)
event.listen(Engine, "commit", lambda _: next(commits) == last and os.kill(os.getpid(), 9))
main()
"""


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    store = Settings(data_dir=folder).store
    store.prepare()
    store.teacher_key.ensure()
    made, key = store.classes.add(f"{SECRET}'s class", "{}")
    other, _ = store.classes.add("Year 9", "{}")
    work = SECRET.encode() * 400
    for number in range(60):
        student, _ = store.students.join(made.code, f"{SECRET} {number}")
        store.students.join(other.code, f"Pupil {number}")
        with store.database.writing(durable=False) as connection:
            for run in range(20):
                store.shelves.write(connection, made.id, student.id, str(run), Kept(work, "{}"))
    owner = student_owner(made.id, student.id)
    upload = store.items.add("dataset", SECRET.encode() * (LARGE // len(SECRET)), owner=owner)
    # Someone outside the class uses this. It is last in the file, so shrinking must move it.
    shared = store.items.add("dataset", KEPT, owner=owner)
    store.items.add("link", b"{}", uses=shared.id)
    store.database.close()
    return SimpleNamespace(
        folder=folder, made=made, key=key, student=student, upload=upload, shared=shared
    )


@pytest.fixture
def disk(stored, tmp_path):
    with small_disk(tmp_path / "disk", 96) as disk:
        for path in stored.folder.iterdir():
            shutil.copy(path, disk.outside)
        yield disk


def command(disk, *arguments):
    whole = [*disk.enter, COMMAND, *arguments, "--data-dir", disk.folder]
    done = subprocess.run(whole, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout


def serve(disk):
    return Server("--data-dir", disk.folder, command=(*disk.enter, COMMAND))


def ask(disk, query):
    """Puts it to a copy of the database, which must be sound and have its bytes counted rightly."""
    copy = disk.folder.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(disk.outside, copy, ignore=shutil.ignore_patterns("filler", "*-reserve"))
    sizes = (f"(SELECT total(size) FROM {table})" for table in ("items", "jobs", "kept_runs"))
    with closing(sqlite3.connect(copy / FILE_NAME)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert not database.execute("PRAGMA foreign_key_check").fetchall()
        assert database.execute(f"SELECT bytes - {' - '.join(sizes)} FROM usage").fetchone() == (0,)
        found = [value for (value,) in database.execute(query)]
    shutil.rmtree(copy)
    return found


def assert_room_was_made(disk):
    assert disk.free > LARGE - MB
    assert (disk.outside / f"{FILE_NAME}-reserve").stat().st_size == RESERVE_BYTES
    assert ask(disk, "PRAGMA auto_vacuum") == [1]


def assert_only_the_class_is_gone(disk):
    assert not disk.holds(SECRET)
    assert ask(disk, "SELECT name FROM classes JOIN (SELECT 1 FROM students)") == ["Year 9"] * 60
    assert ask(disk, "SELECT payload FROM items ORDER BY kind") == [KEPT, b"{}"]
    assert_room_was_made(disk)


def test_the_commands_find_and_delete_a_class_with_the_server_stopped(stored, disk):
    disk.fill()
    assert stored.made.code in command(disk, "classes")
    disk.fill()
    command(disk, "delete-class", stored.made.code, "--yes")
    assert_only_the_class_is_gone(disk)


def test_the_command_deletes_a_class_under_a_running_server(stored, disk):
    with serve(disk) as server:
        ok(httpx.get(f"{server.url}/api/classes/{stored.made.id}", headers=key_of(stored)))
        disk.fill()
        assert httpx.post(f"{server.url}/api/links", json={}).status_code == 503
        command(disk, "delete-class", stored.made.code, "--yes")
        assert_only_the_class_is_gone(disk)
        ok(httpx.post(f"{server.url}/api/links", json={}))


def key_of(stored):
    return {"X-Class-Key": stored.key}


def test_a_teacher_deletes_a_class_on_a_server_that_started_with_its_disk_full(stored, disk):
    disk.fill()
    with serve(disk) as server:
        path = f"{server.url}/api/classes/{stored.made.id}"
        ok(httpx.get(path, headers=key_of(stored)))
        disk.fill()
        ok(httpx.delete(path, headers=key_of(stored), timeout=60))
        assert_only_the_class_is_gone(disk)


def with_store(disk, code):
    start = "from backprop_lab.server.settings import Settings"
    start += f"; store = Settings(data_dir='{disk.folder}').store"
    whole = [*disk.enter, sys.executable, "-c", f"{start}; store.prepare(); {code}"]
    return subprocess.run(whole, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("way", ["item", "student", "prune"])
def test_the_other_ways_to_make_room_work_too(stored, disk, way):
    code = {
        "item": f"store.items.delete('dataset', *{tuple(stored.upload)})",
        "student": f"store.students.erase('{stored.made.id}', '{stored.student.id}')",
        "prune": "from backprop_lab.server.store.prune import prune; prune(store, 0)",
    }
    disk.fill()
    assert not with_store(disk, code[way]).stderr
    assert stored.upload.id not in ask(disk, "SELECT id FROM items")
    assert disk.holds(stored.student.name) == (way != "student")
    assert_room_was_made(disk)


def test_a_write_that_would_fit_only_in_the_log_is_refused(stored, disk):
    disk.fill(leaving=LARGE + 2 * MB)
    assert "disk is full" in with_store(disk, f"store.items.add('link', bytes({LARGE}))").stderr
    assert ask(disk, "SELECT count(*) FROM items") == [3]


def test_a_class_is_wiped_while_the_log_holds_pages_that_the_file_has_no_room_for(stored, disk):
    disk.fill(leaving=7 * MB)
    done = with_store(disk, f"store.items.add('link', bytes({6 * MB}), owner='{stored.made.id}')")
    assert not done.stderr
    assert (disk.outside / f"{FILE_NAME}-wal").stat().st_size > 6 * MB
    disk.fill()
    command(disk, "delete-class", stored.made.code, "--yes")
    assert_only_the_class_is_gone(disk)


@pytest.mark.parametrize(("commit", "is_listed"), [(2, True), (3, False), (5, False)])
def test_a_deletion_that_is_killed_half_way_can_be_finished(stored, disk, commit, is_listed):
    disk.fill()
    arguments = "delete-class", stored.made.code, "--yes", "--data-dir", disk.folder, str(commit)
    assert (
        subprocess.run([*disk.enter, sys.executable, "-c", CRASHING, *arguments]).returncode == -9
    )
    assert disk.holds(SECRET)
    assert (stored.made.id in ask(disk, "SELECT id FROM classes")) == is_listed
    # Any command wipes what has been deleted, and a class that is still there is deleted again.
    assert (stored.made.code in command(disk, "classes")) == is_listed
    if is_listed:
        command(disk, "delete-class", stored.made.code, "--yes")
    assert_only_the_class_is_gone(disk)
