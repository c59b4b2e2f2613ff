"""Times a full class, and a server's death."""

import asyncio
import json
import statistics
import struct
import time
from contextlib import AsyncExitStack, suppress

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosedOK

from benchmarks.table import Row
from tests.support.classes import TEACHER_KEY, Classroom
from tests.support.failover import kill_under, pupils, restart
from tests.support.nginx import two_servers
from tests.support.server import Server

STUDENTS, COMMANDS, LOOKS = 100, 6, 10
# As often as the teacher's page asks for the wall.
WALL_SECONDS = 0.5


class Student:
    """Plays, acknowledges every frame, and notes when each epoch and each pause arrived."""

    def __init__(self, socket):
        self.socket, self.epochs = socket, []
        self.paused, self.heard = False, 0.0

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def listen(self):
        async for data in self.socket:
            if isinstance(data, bytes):
                header = json.loads(data[4 : 4 + struct.unpack_from("<I", data)[0]])
                self.epochs.append((header["epoch"], time.perf_counter()))
                with suppress(ConnectionClosedOK):
                    await self.send("ack")
            elif (news := json.loads(data).get("class")) and news["paused"] != self.paused:
                self.paused, self.heard = news["paused"], time.perf_counter()

    def lag(self, shown, now):
        """How long its own screen has been past the epoch that the wall shows."""
        return now - next((at for epoch, at in self.epochs if epoch > shown and at < now), now)


async def play(students):
    for student in students:
        await student.send("play", epochs_per_second=30)


async def command(room, students, paused):
    began = time.perf_counter()
    await asyncio.to_thread(room.change, paused=paused)
    async with asyncio.timeout(30):
        while any(student.paused != paused for student in students):
            await asyncio.sleep(0.01)
    return max(student.heard for student in students) - began


async def full_class(site, room, count):
    people = [room.join(f"Student {n}") for n in range(count)]
    address, students = f"ws{site.url.removeprefix('http')}/ws/lab", {}
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
        for person in people:
            socket = connect(address, additional_headers=person.cookie_header, ssl=site.tls)
            student = students[person.id] = Student(await stack.enter_async_context(socket))
            group.create_task(student.listen())
            await student.send("open", spec={})
        everyone = students.values()
        await play(everyone)
        await asyncio.sleep(3)

        lags = []
        for _ in range(LOOKS):
            wall, now = await asyncio.to_thread(room.wall), time.perf_counter()
            shown = {s["id"]: (s["summary"] or {"epoch": -1})["epoch"] for s in wall["students"]}
            lags.append(max(student.lag(shown[id], now) for id, student in students.items()))
            await asyncio.sleep(WALL_SECONDS)

        delays = []
        for _ in range(COMMANDS):
            delays.append(await command(room, everyone, paused=True))
            await command(room, everyone, paused=False)
            await play(everyone)
            await asyncio.sleep(0.7)
        await asyncio.gather(*(student.socket.close() for student in everyone))
    return lags, delays


def row(what, seconds, most):
    measured = f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"
    return Row(what, measured, f"{most} s", max(seconds) <= most)


def time_class(name, site):
    with Classroom(site.url) as room:
        lags, delays = asyncio.run(full_class(site, room, STUDENTS))
    yield row(f"A pause reaches all {STUDENTS} students, {name}", delays, 0.5)
    yield row(
        "… and the wall's stalest tile, with its polling", [t + WALL_SECONDS for t in lags], 2
    )


def time_failover(site):
    site.servers[1].stop()
    with Classroom(site.url) as room, pupils(room, 3) as playing:
        for pupil in playing:
            pupil.press("Play")
        times = []
        for turn in range(2):
            restart(site.servers[1 - turn % 2])
            # nginx leaves a failed server alone for two seconds.
            playing[0].page.wait_for_timeout(2500)
            times.append(kill_under(site.servers[turn % 2], playing))
    yield row("Students in Chromium train on after their server is killed", times, 5)


def rows():
    with Server("--workers", "2", env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as server:
        yield from time_class("two workers", server)
    with two_servers() as site:
        yield from time_class("PostgreSQL and nginx", site)
        yield from time_failover(site)
