"""The job queue, the store and the way in are kept open for a class."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from tests.support import greed
from tests.support.classes import TEACHER_KEY, Classroom, ok
from tests.support.server import Server

SETTINGS = {
    "TEACHER_KEY": TEACHER_KEY,
    "JOB_WORKERS": "0",
    "MAX_UNFINISHED_JOBS": "20",
    "MAX_STORED_BYTES": "400000",
}


@pytest.fixture
def school():
    env = {f"BACKPROP_LAB_{name}": value for name, value in SETTINGS.items()}
    with Server(env=env) as server, Classroom(server.url) as room:
        yield server, room


def add_until_refused(person, path):
    """What was accepted, and the refusal."""
    added = []
    while (reply := person.post(path, json={})).is_success:
        added.append(reply.json()["id"])
    return added, reply


def test_many_names_leave_room_in_the_queue_and_removing_them_frees_it(school):
    _, room = school
    names = [room.join(f"Ada {number}") for number in range(7)]
    jobs = [add_until_refused(name, "/api/runs")[0] for name in names]
    assert [len(own) for own in jobs] == [3, 3, 3, 1, 1, 1, 1]
    classmate = room.join("Bo")
    assert len(add_until_refused(classmate, "/api/runs")[0]) == 1
    for name in names:
        room.do("DELETE", f"/students/{name.id}")
    assert ok(classmate.get(f"/api/runs/{jobs[0][0]}"))["status"] == "cancelled"
    assert len(add_until_refused(classmate, "/api/runs")[0]) == 2
    assert len(add_until_refused(room.teacher, "/api/runs")[0]) == 17


def test_whoever_looks_like_curl_on_this_machine_cannot_shut_a_class_out(school):
    """A bare nginx sends just these headers, so its visitors are guests too."""
    server, room = school
    with httpx.Client(base_url=server.url) as guest:
        jobs, full_queue = add_until_refused(guest, "/api/runs")
        assert (len(jobs), full_queue.status_code) == (15, 429)
        links, full_store = add_until_refused(guest, "/api/links")
        assert links
        assert "300,000 for those without a key" in full_store.json()["detail"]
        assert guest.post("/api/classes", json={"name": "Mine"}).status_code == 403
        assert guest.get(room.path).status_code == 403
    for person in room.join("Ada"), room.teacher:
        ok(person.post("/api/links", json={}))
        ok(person.post("/api/runs", json={}))


def test_a_right_code_does_not_wait_for_the_wrong_ones_before_it(school):
    server, room = school
    wrong = {"code": "wrong", "name": "Eve"}
    with ExitStack() as stack, ThreadPoolExecutor() as threads:

        def guess(count):
            return [
                stack.enter_context(greed.post_and_wait(server, "/api/class/join", wrong))
                for _ in range(count)
            ]

        # These raise the wait to its longest. One after another, the rest would take a minute.
        assert all(b" 404 " in each.recv(99) for each in guess(45))
        waiting = guess(480)
        right = {"json": {"code": room.code, "name": "Ada"}, "headers": greed.STRANGER}
        joining = threads.submit(room.stranger().post, "/api/class/join", **right)
        assert ok(joining.result(15))["name"] == "Ada"
        assert all(b" 404 " in each.recv(99) for each in waiting)
