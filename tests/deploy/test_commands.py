"""What start-up prints, the teacher key, lost classes, backups and the bound on sockets."""

import os
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import httpx
import psutil
import pytest
from pydantic import ValidationError
from websockets.exceptions import InvalidStatus

from backprop_lab.server.network import student_host
from backprop_lab.server.settings import Settings
from backprop_lab.server.startup.serve import greeting
from tests.support.classes import TEACHER_KEY, Classroom, ok
from tests.support.client import lab_client
from tests.support.postgres import new_database
from tests.support.server import COMMAND, Server, eventually


def command(*arguments, **env):
    how = {"capture_output": True, "text": True, "timeout": 60, "env": os.environ | env}
    return subprocess.run([COMMAND, *map(str, arguments)], **how)


def printed(server):
    return server.process.stdout.readline() + server.process.stdout.readline()


def signs_in(server, key):
    return httpx.post(f"{server.url}/api/teacher/sign-in", json={"key": key}).is_success


def test_the_key_is_shown_once_and_can_be_replaced():
    with Server() as server:
        key = re.search(r"/teach#key=(\S+)", printed(server))[1]
        server.stop()
        server.start()
        again = printed(server)
        assert key not in again
        assert "teacher-key" in again
        assert signs_in(server, key)
        new = command("teacher-key", "--data-dir", server.data_dir).stdout.split("#key=")[1].strip()
        assert signs_in(server, new)
        assert not signs_in(server, key)


def test_a_chosen_key_is_never_printed():
    settings = Settings(teacher_key="a long enough key")
    assert "long enough" not in greeting(settings, "0.0.0.0", 80, None) + repr(settings)
    refusal = command("--port", 0, BACKPROP_LAB_TEACHER_KEY="hunter2").stderr
    assert "at least 12 characters" in refusal
    assert "hunter2" not in refusal


def test_a_class_whose_link_is_lost_can_be_opened_again_or_deleted(database_url):
    def operator(*arguments):
        done = command(*arguments, "--database-url", database_url, PYTHONIOENCODING="cp1252")
        return done.returncode, done.stdout + done.stderr

    env = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}
    with (
        Server("--database-url", database_url, env=env) as server,
        Classroom(server.url, name="Lost年") as lost,
        Classroom(server.url, name="Other") as other,
    ):
        ada = lost.join("Ada")
        lost.do("DELETE", f"/students/{lost.join('Bo').id}")
        assert [line.split() for line in operator("classes")[1].splitlines()] == [
            ["Code", "Students", "Name"],
            [lost.code, "2", r"Lost\u5e74"],
            [other.code, "0", "Other"],
        ]

        id, key = re.search(r"#class=(.+)&key=(.+)", operator("class-link", lost.code)[1]).groups()
        assert lost.teacher.get(lost.path).status_code == 403
        ok(lost.teacher.post(f"/api/classes/{id}/sign-in", json={"key": key}))
        assert [each["name"] for each in lost.wall()["students"]] == ["Ada"]

        failed, said = operator("delete-class", lost.code)
        assert failed
        assert "Lost" in said
        assert ok(ada.get("/api/class"))["name"] == "Ada"
        assert operator("delete-class", lost.code.lower(), "--yes")[0] == 0
        assert lost.teacher.get(lost.path).status_code == 403
        assert "no class has" in operator("delete-class", lost.code, "--yes")[1]
        assert other.wall()["students"] == []


@pytest.mark.parametrize(
    "virtual",
    [
        {"docker0": "172.17.0.1"},
        {"VMware Network Adapter VMnet8": "192.168.80.1"},
        {"VirtualBox Host-Only Network #2": "192.168.57.1"},
        {"Ethernet 2": "192.168.56.1"},
        {"vEthernet (WSL)": "172.20.0.1"},
    ],
)
def test_students_get_the_address_on_the_real_network(monkeypatch, virtual):
    cards = {"lo": "127.0.0.1", **virtual, "eth0": "10.0.0.9", "wlan0": "10.1.2.3"}
    addresses = {k: [SimpleNamespace(family=socket.AF_INET, address=v)] for k, v in cards.items()}
    states = {name: SimpleNamespace(isup=name != "eth0") for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    first, second, third, _ = greeting(Settings(), "0.0.0.0", 80, None).splitlines()
    assert first == "Backprop Lab is at http://localhost:80"
    assert second == "Students join at http://10.1.2.3:80/class"
    ((adapter, other),) = virtual.items()
    assert third == f"  or, on the network of {adapter}, at http://{other}:80/class"
    assert student_host("fd00::5") == "[fd00::5]"


@pytest.mark.parametrize(
    "bad", [{"root_path": "lab"}, {"root_path": "/a;b"}, {"trusted_proxy": "*"}, {"workers": 0}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(ValidationError, match=next(iter(bad))):
        Settings(**bad)


def test_a_full_server_says_so_and_recovers():
    def opens():
        with suppress(InvalidStatus), lab_client(server) as client:
            return client.do("open", spec={})

    with Server(env={"BACKPROP_LAB_MAX_SOCKETS": "2"}) as server:
        with lab_client(server), lab_client(server):
            with pytest.raises(InvalidStatus) as refusal, lab_client(server):
                pass
            assert httpx.get(f"{server.url}/healthz").is_success
        assert refusal.value.response.status_code == 503
        assert b"2 labs open" in refusal.value.response.body
        eventually(opens)


@pytest.mark.slow
def test_workers_are_told_to_use_one_thread_of_apples_blas():
    with Server(env={"VECLIB_MAXIMUM_THREADS": "8"}) as server:
        table = {"file": b"x,y\n1,0\n2,1\n3,0\n4,1\n"}
        ok(httpx.post(f"{server.url}/api/datasets", files=table, timeout=30))
        workers = psutil.Process(server.process.pid).children()
        assert {worker.environ()["VECLIB_MAXIMUM_THREADS"] for worker in workers} == {"1"}


@pytest.mark.slow
def test_the_limit_on_open_files_is_raised():
    with Server(command=("sh", "-c", 'ulimit -Sn 256; exec "$0" "$@"', COMMAND)) as server:
        soft, _ = psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE)
    assert soft > Settings().max_sockets


@pytest.mark.slow
def test_a_backup_made_during_writes_can_be_restored(database_url, tmp_path, request):
    file = tmp_path / "backup"
    with Server("--database-url", database_url) as server, httpx.Client() as http:

        def store():
            return http.post(f"{server.url}/api/runs", json={"spec": {}, "epochs": 0}).json()["id"]

        before = [store() for _ in range(3)]
        with ThreadPoolExecutor() as threads:
            backup = threads.submit(command, "backup", file, "--database-url", database_url)
            eventually(lambda: store() and backup.done())
    assert backup.result().returncode == 0, backup.result().stderr
    assert file.stat().st_mode & 0o077 == 0
    assert "exists already" in command("backup", file, "--database-url", database_url).stderr

    restored = f"sqlite:///{file}"
    if database_url.startswith("postgresql"):
        restored = new_database(request.getfixturevalue("postgres"))
        subprocess.run(["pg_restore", "--no-owner", "--dbname", restored, file], check=True)
    with Server("--database-url", restored) as server:
        assert "#key=" not in printed(server)
        assert all(httpx.get(f"{server.url}/api/runs/{id}").is_success for id in before)


@pytest.mark.slow
def test_a_postgresql_database_with_no_encoding_keeps_any_name(postgres):
    url = new_database(postgres, "TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C'")
    env = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}
    with Server("--database-url", url, env=env) as server, Classroom(server.url) as room:
        room.join("Zoë 李")
        assert [each["name"] for each in room.wall()["students"]] == ["Zoë 李"]


@pytest.mark.slow
def test_a_backup_passes_on_options_with_spaces(postgres, tmp_path):
    url = new_database(postgres) + "&options=-c%20search_path%3Dpublic"
    done = command("backup", tmp_path / "copy", "--database-url", url)
    assert done.returncode == 0, done.stderr


def test_a_failed_backup_leaves_no_file(tmp_path):
    (tmp_path / "backprop-lab.sqlite3").write_text("not a database" * 100)
    assert "cannot back up" in command("backup", tmp_path / "copy", "--data-dir", tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["backprop-lab.sqlite3"]
