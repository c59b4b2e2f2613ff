"""A room full of students on two workers, with this load generator on the same machine."""

import asyncio
import os
import random
import struct
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from itertools import chain, cycle, islice
from typing import Any

import psutil
from websockets.asyncio.client import ClientConnection, connect

from backprop_lab.base.json_text import from_json, to_json
from benchmarks.table import Row, p95
from tests.support.classes import TEACHER_KEY, Classroom
from tests.support.server import Server

SPEC = {"network": {"hidden": [4, 2]}}
STEPPERS = 4
STRANGER_SECONDS = 40
SOAK_SECONDS = float(os.environ.get("SOAK_SECONDS", 600))


class Student:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.frames, self.epoch = socket, 0, 0
        self._asked, self._answered = 0, asyncio.Event()
        self.listening = asyncio.create_task(self._listen())

    async def _listen(self) -> None:
        async for data in self.socket:
            if isinstance(data, bytes):
                header = from_json(data[4 : 4 + struct.unpack_from("<I", data)[0]])
                self.frames, self.epoch = self.frames + 1, header["epoch"]
                if header["done"] == self._asked:
                    self._answered.set()
                await self.socket.send('{"type":"ack"}')

    async def do(self, kind: str, **fields: Any) -> float:
        """The seconds until a frame shows its result."""
        self._asked, began = self._asked + 1, time.perf_counter()
        self._answered.clear()
        await self.socket.send(to_json({"type": kind, "id": self._asked, **fields}).decode())
        await asyncio.wait_for(self._answered.wait(), 30)
        return time.perf_counter() - began


@asynccontextmanager
async def seated(room: Classroom, count: int, play: bool) -> AsyncIterator[list[Student]]:
    """They join one at a time, and ask for what the page asks for."""
    students = []
    try:
        for _ in range(count):
            person = room.stranger()
            joining = {"code": room.code, "name": f"Student {random.getrandbits(40)}"}
            (
                await asyncio.to_thread(person.post, "/api/class/join", json=joining)
            ).raise_for_status()
            address = f"{room.url.replace('http', 'ws', 1)}/ws/lab"
            students.append(
                Student(await connect(address, additional_headers=person.cookie_header))
            )
            await students[-1].do("open", spec=SPEC, view={"panel": "working"})
            if play:
                await students[-1].do("play")
        yield students
    finally:
        for student in students:
            student.listening.cancel()
        await asyncio.gather(*(student.socket.close() for student in students))


async def watch(
    players: list[Student], steppers: list[Student], seconds: float
) -> tuple[list[float], list[float], float]:
    """Each player's frames and epochs a second, and the steppers' delay."""
    before, began, delays = [(s.frames, s.epoch) for s in players], time.perf_counter(), []

    async def keep_stepping(student: Student) -> None:
        while time.perf_counter() < began + seconds:
            await asyncio.sleep(random.uniform(0.1, 0.3))
            delays.append(await student.do("step"))

    await asyncio.gather(*map(keep_stepping, steppers))
    spent, pairs = time.perf_counter() - began, list(zip(players, before, strict=True))
    frames = [(student.frames - old[0]) / spent for student, old in pairs]
    return frames, [(student.epoch - old[1]) / spent for student, old in pairs], p95(delays)


def usage(server: Server) -> tuple[float, float]:
    """Megabytes, and seconds of CPU, of all its processes."""
    parent, memory, cpu = psutil.Process(server.process.pid), 0, 0.0
    for process in parent, *parent.children(recursive=True):
        # A worker is killed when its work is abandoned.
        with suppress(psutil.NoSuchProcess):
            memory, cpu = memory + process.memory_info().rss, cpu + sum(process.cpu_times()[:2])
    return memory / 1e6, cpu


async def idle(server: Server, room: Classroom) -> list[Row]:
    async with seated(room, 4, play=False):
        memory = usage(server)[0]
    async with seated(room, 100, play=False) as students:
        await asyncio.sleep(2)
        (full, cpu), frames = usage(server), sum(s.frames for s in students)
        await asyncio.sleep(5)
        share, each = (usage(server)[1] - cpu) / 5 / 100, (full - memory) / 100
        frames = sum(s.frames for s in students) - frames
    measured = f"{frames} frames; {share:.3%} of a core and {each:.2f} MB each"
    return [
        Row(
            "100 paused students",
            measured,
            "no frames or CPU; 1 MB",
            not frames and share < 1e-3 and each < 1,
        )
    ]


async def hundred(server: Server, room: Classroom) -> list[Row]:
    async with (
        seated(room, 100, play=True) as players,
        seated(room, STEPPERS + 2, play=False) as others,
    ):
        *steppers, deaf, greedy = others
        frames, epochs, delay = await watch(players, steppers, 8)
        measured = (
            f"slowest {min(frames):.1f} frames/s, {min(epochs):.1f} epochs/s; Steps {delay:.0f} ms"
        )
        met = min(frames + epochs) >= 12 and delay <= 50
        found = [Row("100 students playing", measured, "12, 12; 95% within 50 ms", met)]

        await deaf.do("play", epochs_per_second=None)
        deaf.socket.transport.pause_reading()
        sweep = {"spec": SPEC, "epochs": 100_000, "grid": {"seed": [*range(100)]}}
        job = (await asyncio.to_thread(room.teacher.post, "/api/sweeps", json=sweep)).json()
        _, _, delay = await watch(players, steppers, 6)
        found.append(
            Row(
                "… with a sweep, and a client not reading",
                f"Steps {delay:.0f} ms",
                "50 ms",
                delay <= 50,
            )
        )
        room.teacher.delete(
            f"/api/sweeps/{job['id']}", headers={"Authorization": f"Bearer {job['token']}"}
        )
        deaf.listening.cancel()
        deaf.socket.transport.abort()

        await greedy.do(
            "open", spec={"data": {"builtin": "digits28"}, "training": {"batch_size": 500}}
        )
        await greedy.do("play", epochs_per_second=None)
        frames, epochs, delay = await watch(players, steppers, 6)
        measured = (
            f"slowest {min(frames):.1f} frames/s, {min(epochs):.1f} epochs/s; Steps {delay:.0f} ms"
        )
        return [*found, Row("… with one student's 784-128-10 at full speed", measured)]


async def keep_to_lessons(room: Classroom, name: str, seconds: float) -> list[float]:
    """The delay of each step that one student reads, from a random place in the lessons."""
    person, delays = await asyncio.to_thread(room.join, name), []
    lessons = person.get("/api/lessons").json()
    paths = [f"/api/lessons/{each['id']}/{n}" for each in lessons for n in range(each["steps"])]
    ends = time.perf_counter() + seconds
    for path in islice(cycle(paths), random.randrange(len(paths)), None):
        if (began := time.perf_counter()) > ends:
            break
        (await asyncio.to_thread(person.get, path)).raise_for_status()
        delays.append(time.perf_counter() - began)
        await asyncio.sleep(random.uniform(1, 3))
    return delays


async def beside_a_stranger(server: Server, room: Classroom) -> list[Row]:
    """Of 30 students, ten play, ten step and ten read lessons."""
    async with seated(room, 10, play=True) as players, seated(room, 10, play=False) as steppers:

        async def work(name: str, seconds: float) -> tuple[float, float]:
            readers = [keep_to_lessons(room, f"{name} {n}", seconds) for n in range(10)]
            (*_, steps), *read = await asyncio.gather(watch(players, steppers, seconds), *readers)
            return steps, p95([*chain.from_iterable(read)])

        # The class is under way, and its workers have started, when the stranger comes.
        await work("Early", STRANGER_SECONDS / 4)
        before = peak = usage(server)[0]
        command = "-m", "benchmarks.stranger", str(server.port), str(STRANGER_SECONDS)
        stranger = await asyncio.create_subprocess_exec(sys.executable, *command)
        working = asyncio.create_task(work("Late", STRANGER_SECONDS))
        while not working.done():
            peak = max(peak, (await asyncio.to_thread(usage, server))[0])
            await asyncio.sleep(0.1)
        steps, lessons = await working
        assert await stranger.wait() == 0
    measured = f"grows by {peak - before:.0f} MB; Steps {steps:.0f} ms, lessons {lessons:.0f} ms"
    met = peak - before < 700 and steps < 100 and lessons < 500
    what = "30 students and a greedy stranger, `--workers {workers}`"
    return [Row(what, measured, "700 MB; 100 ms, 500 ms", met)]


async def three_hundred(server: Server, room: Classroom) -> list[Row]:
    async with (
        seated(room, 300, play=True) as players,
        seated(room, STEPPERS, play=False) as steppers,
    ):
        await asyncio.sleep(SOAK_SECONDS / 20)
        memory = usage(server)[0]
        watching = asyncio.create_task(watch(players, steppers, SOAK_SECONDS))
        await asyncio.sleep(SOAK_SECONDS / 2)
        halfway = usage(server)[0]
        frames, epochs, delay = await watching
        grown, dropped = usage(server)[0], sum(student.listening.done() for student in players)
    fair = min(min(frames) / max(frames), min(epochs) / max(epochs))
    measured = f"{dropped} dropped; slowest {min(frames):.1f} frames/s, {min(epochs):.1f} epochs/s"
    measured += f", {fair:.0%} of the fastest; Steps {delay:.0f} ms"
    met = not dropped and min(frames + epochs) >= 3 and fair >= 0.5 and delay <= 100
    return [
        Row("300 students playing", measured, "0; 3, 3, 50%; 100 ms", met),
        Row(
            f"… memory over {SOAK_SECONDS / 60:g} minutes",
            f"{memory:.0f} MB, {halfway:.0f} halfway, {grown:.0f} at the end",
            "flat",
            grown < 1.05 * memory,
        ),
    ]


def rows(*only: str) -> Iterator[Row]:
    for scene in (idle, hundred, beside_a_stranger, three_hundred):
        if only and scene.__name__ not in only:
            continue
        env = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}
        for workers in (1, 2) if scene is beside_a_stranger else (2,):
            with (
                Server("--workers", str(workers), env=env) as server,
                Classroom(server.url) as room,
            ):
                for row in asyncio.run(scene(server, room)):
                    yield row._replace(what=row.what.format(workers=workers))
