"""A stranger cannot take what a class needs. The server's processes have a cap on their memory."""

import socket
import sys
import time
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support import greed
from tests.support.classes import TEACHER_KEY, Classroom, ok
from tests.support.client import RefusalError, lab_client
from tests.support.server import COMMAND, Server, eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it limits another process")

# For a stranger's 268 MB, a student's lab, and what the heap keeps from one test to the next.
ROOM_TO_GROW = 700 * 2**20
KEY = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}


@pytest.fixture(scope="module")
def capped():
    """Its workers inherit the cap. A MemoryError in the log fails the last test."""
    # A thread's whole stack counts against the cap, however little of it is used.
    with Server(command=("prlimit", f"--stack={2**20}", COMMAND), env=KEY) as server:
        httpx.get(f"{server.url}/healthz", timeout=30)
        process = psutil.Process(server.process.pid)
        most = process.memory_info().data + ROOM_TO_GROW
        process.rlimit(psutil.RLIMIT_DATA, (most, most))
        yield server


@pytest.fixture
def stranger(capped):
    with httpx.Client(base_url=capped.url, headers=greed.STRANGER, timeout=30) as http:
        yield http
        # All that it held is released once it has gone, so there is room for the largest body.
        largest = b"{}".ljust(30_000_000)
        eventually(lambda: http.post("/api/trace", content=largest).is_success)


@pytest.fixture(scope="module")
def student(capped):
    with Classroom(capped.url) as room:
        yield room.join("Ada")


def status_of(connection):
    return int(connection.recv(12, socket.MSG_PEEK | socket.MSG_WAITALL)[9:])


def test_a_small_call_has_a_small_body(stranger):
    many = greed.compact(greed.UNKNOWN_FIELDS).encode()
    for body in many, iter([many]):
        reply = stranger.post("/api/class/join", content=body)
        assert (reply.status_code, "16,384 bytes" in reply.text) == (413, True)
    pasted = {"answer": "\0" * 100_000}
    assert stranger.post("/api/lessons/forward/0", json=pasted).status_code != 413


def test_half_a_million_unknown_fields_get_a_short_answer(capped, stranger):
    reply = stranger.post("/api/trace", content=greed.compact(greed.UNKNOWN_FIELDS))
    assert reply.json()["detail"].count("no such field") == 5
    with greed.strangers_lab(capped) as lab:
        lab.socket.send(greed.compact({"type": "open", "id": 7, **greed.UNKNOWN_FIELDS}))
        error = lab.receive()
        assert (error["id"], error["detail"].count("no such field")) == (7, 5)


def test_a_message_of_more_numbers_than_fit_is_not_read(capped, stranger):
    with greed.strangers_lab(capped) as lab:
        theta = [[[0] * 2_900_000]]
        lab.socket.send(greed.compact({"id": 7, "spec": {"network": {"theta": theta}}}))
        error = lab.receive()
        assert (error["id"], "MB of memory" in error["detail"]) == (7, True)
        assert lab.do("open")["step"] == 0


def test_a_reply_that_could_never_fit_is_refused(stranger):
    reply = stranger.post("/api/trace", json=greed.wide_trace(1024, 900))
    assert (reply.status_code, "limit of 268 MB" in reply.text) == (422, True)


def test_unread_replies_count_until_they_are_dropped(capped, stranger, student):
    trace = greed.wide_trace(256, 700)
    with ExitStack() as stack:
        for _ in range(40):
            unread = stack.enter_context(greed.post_and_wait(capped, "/api/trace", trace))
            if status_of(unread) != 200:
                break
        refusal = stranger.post("/api/trace", json=trace)
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "5")
        assert len(ok(student.post("/api/trace", json=trace))["x"]) == 700


def test_stalled_uploads_count_and_the_next_is_refused_before_it_is_sent(capped, stranger):
    def upload(sent):
        return greed.post_and_wait(capped, "/api/trace", b" " * sent, 60_000_000)

    with upload(59_000_000), upload(59_000_000):
        ok(stranger.post("/api/trace", json={}))
        with upload(1) as third:
            assert status_of(third) == 429


def test_a_student_has_four_labs_whatever_their_address_says(capped, student):
    address = f"ws://127.0.0.1:{capped.port}/ws/lab?teach="
    with ExitStack() as stack:
        for _ in range(5):
            lab = stack.enter_context(connect(address, additional_headers=student.cookie_header))
            first = lab.recv(20)
        assert "4 labs open already" in first


def test_unfinished_messages_count_too(capped, stranger):
    with ExitStack() as stack:
        labs = [stack.enter_context(greed.strangers_lab(capped)) for _ in range(4)]
        # The head of a masked text frame of 60 MB, of which only 40 will come.
        start = b"\x81\xff" + (60_000_000).to_bytes(8) + bytes(4) + b" " * 40_000_000
        for lab in labs:
            with suppress(OSError):
                lab.socket.socket.sendall(start)
        with pytest.raises(ConnectionClosed):
            labs[-1].receive()
        labs[0].socket.socket.shutdown(socket.SHUT_RDWR)


def test_paused_labs_count_until_they_are_closed(capped, stranger, student):
    with ExitStack() as stack:
        labs = [stack.enter_context(greed.strangers_lab(capped)) for _ in range(3)]
        labs[2].do("open")
        for seed, lab in enumerate(labs[:2]):
            lab.do("open", spec=greed.noisy_digits(seed))
        with pytest.raises(RefusalError, match=r"memory in use.*try again in 5 seconds"):
            labs[2].do("open", spec=greed.noisy_digits(2))
        labs[0].do("open", spec=greed.noisy_digits(3))
        assert labs[0].do("step", unit="batch")["step"] == 1
        with pytest.raises(RefusalError, match="memory in use"):
            labs[0].do("edit", change={"batch_size": 1000})
        assert labs[0].snapshot()["edits"] == []
        with lab_client(capped, additional_headers=student.cookie_header | greed.STRANGER) as own:
            own.do("open", spec=greed.noisy_digits(1))
        labs[0].do("open", spec={})
        labs[2].do("open", spec=greed.noisy_digits(1))


def test_abandoned_work_stops_and_short_work_goes_past_it(capped, stranger, student):
    def working():
        family = psutil.Process(capped.process.pid).children()
        return [each for each in family if each.status() == psutil.STATUS_RUNNING]

    # Each takes many seconds, so all of them would take longer than any wait below.
    costly = {"spec": {**greed.COSTLY_CHECK["spec"], "network": {"hidden": [200]}}}
    with ExitStack() as stack:
        for headers in greed.STRANGER, student.cookie_header:
            for _ in range(40):
                path = "/api/gradient-check"
                stack.enter_context(greed.post_and_wait(capped, path, costly, headers=headers))
        ok(student.get("/api/lessons/forward/1", timeout=10))
        assert student.post("/api/exports/numpy", json={}, timeout=10).is_success
        assert working()
    eventually(lambda: not any(working() for _ in range(50)), 10)


def test_a_client_that_stalls_is_dropped():
    with Server(env={"BACKPROP_LAB_MAX_STALL_SECONDS": "0.3"}) as server, ExitStack() as stack:
        lab = stack.enter_context(lab_client(server))
        silent = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        upload = stack.enter_context(greed.post_and_wait(server, "/api/trace", b"{", 99))
        trace = greed.wide_trace(256, 700)
        unread = stack.enter_context(greed.post_and_wait(server, "/api/trace", trace))
        assert status_of(unread) == 200
        ports = {each.getsockname()[1] for each in (silent, upload, unread)}
        connections = psutil.Process(server.process.pid).net_connections
        eventually(lambda: not ports & {each.raddr.port for each in connections() if each.raddr})
        # A quiet lab is no stall, and nor is a wait for the server.
        assert lab.do("open")["step"] == 0


def test_a_trickle_is_dropped_but_a_slow_reader_is_not():
    with Server(env={"BACKPROP_LAB_MAX_STALL_SECONDS": "1"}) as server, ExitStack() as stack:
        trickle = stack.enter_context(greed.post_and_wait(server, "/api/trace", b" ", 10**6))
        with httpx.stream(
            "POST", f"{server.url}/api/trace", json=greed.wide_trace(256, 500), timeout=60
        ) as reply:
            # For three seconds at 1 MB a second, and then at full speed.
            for number, _ in enumerate(reply.iter_raw(50_000)):
                time.sleep(0.05 if number < 60 else 0)
                with suppress(OSError):
                    trickle.sendall(b" ")
        with pytest.raises(ConnectionError):
            trickle.sendall(b" ")


def test_idle_connections_make_way_for_a_newcomer():
    with Server(env={"BACKPROP_LAB_MAX_SOCKETS": "1"}) as server, ExitStack() as stack:
        address = "127.0.0.1", server.port
        idle = [stack.enter_context(socket.create_connection(address, 20)) for _ in range(150)]
        assert httpx.get(f"{server.url}/healthz", timeout=20).is_success
        assert idle[0].recv(1) == b""
