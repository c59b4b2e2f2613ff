"""Thirty students on slow links that keep dropping, and a server that is killed halfway."""

import asyncio
import csv
import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import httpx
import pytest
from websockets.exceptions import WebSocketException

from tests.support.classes import TEACHER_KEY, Classroom, Person, ok
from tests.support.client import lab_client
from tests.support.server import Server, eventually

STUDENTS, EPOCHS = 30, 24
DELAY, BYTES_A_SECOND, DROP_CHANCE = 0.075, 125_000, 0.03
SHEET = "Pupils;Höhe (m);Art\r\n" + "".join(
    f"{n + 1};{n % 17},{n % 10};{'Eiche' if n % 17 > 8 else 'Buche'}\r\n" for n in range(120)
)
LOST = (httpx.TransportError, WebSocketException, OSError, EOFError)


@contextmanager
def rough_link(port):
    """A relay to the server that delays everything, and now and then cuts a connection."""
    chance, loop = random.Random(0), asyncio.new_event_loop()

    async def carry(reader, writer):
        with suppress(OSError):
            while (data := await reader.read(65_536)) and chance.random() > DROP_CHANCE:
                await asyncio.sleep(DELAY + len(data) / BYTES_A_SECOND)
                writer.write(data)
        writer.close()

    async def relay(reader, writer):
        with suppress(OSError):
            theirs = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(carry(reader, theirs[1]), carry(theirs[0], writer))
        writer.close()

    listener = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    own = listener.sockets[0].getsockname()[1]
    yield SimpleNamespace(port=own, url=f"http://127.0.0.1:{own}")
    loop.call_soon_threadsafe(listener.close)


def persist(act):
    """Tries until it gets through, as a student would."""

    def attempt():
        with suppress(*LOST):
            return [act()]

    return eventually(attempt, 90)[0]


def attend(link, cookie, assignment, halfway):
    def train_to(epoch):
        with lab_client(link, additional_headers=cookie) as lab:
            start = lab.do("open", snapshot=lab.do("own")["moment"]["snapshot"])
            assert start["setup"]["outputs"] == ["Buche", "Eiche"]
            lab.do("seek", epoch=epoch)

    with Person(link.url) as student:
        student.headers.update(cookie)
        path = f"/api/class/assignments/{assignment}"
        persist(lambda: train_to(EPOCHS // 2))
        halfway.wait(90)
        spec = persist(lambda: ok(student.get(path)))["spec"]
        gradient = persist(lambda: ok(student.post("/api/trace", json={"spec": spec})))["gradient"]
        answer = {"answer": json.dumps(gradient)}
        assert persist(lambda: ok(student.post(path, json=answer)))["correct"]
        persist(lambda: train_to(EPOCHS))


@pytest.mark.slow
def test_every_mark_arrives():
    with (
        Server(env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as server,
        Classroom(server.url) as room,
        rough_link(server.port) as link,
        ThreadPoolExecutor(STUDENTS) as threads,
    ):
        table = ok(room.teacher.post("/api/datasets", files={"file": SHEET.encode("cp1252")}))
        room.do("PUT", "/setup", spec={"data": {"upload": table["id"]}}, locked=["data"])
        assignment, halfway = room.assign("gradient", problem={}), threading.Barrier(STUDENTS + 1)
        cookies = [room.join(f"Student {n}").cookie_header for n in range(STUDENTS)]
        attending = [threads.submit(attend, link, each, assignment, halfway) for each in cookies]
        halfway.wait(90)
        eventually(
            lambda: any(p["done"] for p in room.wall()["assignments"][0]["progress"].values())
        )
        server.stop(kill=True)
        server.start()
        for student in attending:
            student.result(120)
        marks = list(csv.reader(room.teacher.get(f"{room.path}/gradebook.csv").text.splitlines()))
        assert len(marks) == STUDENTS + 1
        assert {row[1] for row in marks[1:]} == {"1"}
