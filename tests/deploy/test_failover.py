"""Two servers on PostgreSQL, behind nginx with TLS and a sub-path."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.classes import Classroom, ok
from tests.support.client import lab_client
from tests.support.failover import kill_under, pupils, restart
from tests.support.nginx import two_servers
from tests.support.server import Server, eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site():
    with two_servers() as running:
        yield running


@pytest.fixture
def room(site):
    with Classroom(site.url) as classroom:
        yield classroom


def test_cookies_and_links_know_of_tls_and_the_sub_path(site, room):
    student = room.join("Ada")
    (cookie,) = student.cookies.jar
    assert (cookie.secure, cookie.path) == (True, "/lab/")
    run = ok(student.post("/api/runs?wait=true", json={"spec": {}, "epochs": 1}))
    assert run["lab_url"] == f"{site.url}/#run={run['id']}"
    assert room.stranger().post("/api/runs", json={"spec": {}, "epochs": 1}).status_code == 403


@pytest.mark.parametrize(("trusted", "scheme"), [("127.0.0.0/8", "https"), ("10.0.0.1", "http")])
def test_forwarded_headers_are_believed_only_from_a_trusted_proxy(trusted, scheme):
    with Server("--public", "--trusted-proxy", trusted) as server:
        body, headers = {"spec": {}, "epochs": 0}, {"X-Forwarded-Proto": "https"}
        run = ok(httpx.post(f"{server.url}/api/runs", json=body, headers=headers))
    assert run["lab_url"].startswith(f"{scheme}://")


def test_killing_a_server_loses_no_answer(site, room):
    with lab_client(site.servers[0]) as client:
        client.do("open", spec={})
        client.do("step", unit="phase")
        snapshot = client.snapshot()
    room.do("PUT", "/question", snapshot=snapshot, example=0, subject={"kind": "cost"}, prompt="J?")
    question = room.wall()["question"]["id"]
    students = [room.join(f"Student {n}") for n in range(40)]

    def answer(n):
        """Only one that was refused is sent again, so a lost one would stay lost."""
        body = {"question": question, "answer": str(n)}
        eventually(lambda: students[n].post("/api/class/answer", json=body).is_success)
        if n == 15:
            site.servers[0].stop(kill=True)

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(answer, range(40)))
    assert sorted(room.wall()["question"]["answers"]) == list(range(40))
    restart(site.servers[0])


def test_students_carry_on_when_their_server_is_killed(site, room):
    def lesson():
        first, second = site.servers
        # With one server running, everyone is known to be on it.
        second.stop()
        with pupils(room, 2) as playing:
            for pupil in playing:
                pupil.press("Play")
            for pupil in playing:
                pupil.passes(60)
            restart(second)
            kill_under(first, playing)
            for pupil in playing:
                pupil.press("Ask for help")
            eventually(lambda: all(s["help"] and s["online"] for s in room.wall()["students"]))
            assert not any(pupil.faults for pupil in playing)
        restart(first)

    # A thread can have only one Playwright, and the other browser tests keep theirs open.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(lesson).result()
