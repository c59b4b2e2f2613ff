"""One address cannot take everything, and one fault does not stop every class."""

import asyncio
import os
from threading import Event

import pytest
from websockets.exceptions import InvalidStatus

from backprop_lab.server.classroom.control import Control
from backprop_lab.server.classroom.hub import Hub
from backprop_lab.server.classroom.policies import TeacherPolicy
from backprop_lab.server.settings import Settings
from backprop_lab.server.store.errors import UnavailableError
from backprop_lab.server.store.screens import Report, Screens
from tests.support.client import lab_client
from tests.support.loop import run_async
from tests.support.server import Server


def test_one_address_cannot_take_every_socket():
    elsewhere = {"X-Forwarded-For": "192.0.2.7"}
    with Server(env={"BACKPROP_LAB_MAX_SOCKETS_PER_ADDRESS": "1"}) as server, lab_client(server):
        with pytest.raises(InvalidStatus) as refusal, lab_client(server):
            pass
        assert b"Your address" in refusal.value.response.body
        with lab_client(server, additional_headers=elsewhere) as other:
            assert other.do("open", spec={})["step"] == 0


@pytest.mark.parametrize("workers", [1, 2, 64])
def test_web_workers_share_the_cores(workers):
    assert workers <= workers * Settings(workers=workers).pool_workers < os.cpu_count() + workers


def test_classes_are_kept_up_to_date_after_a_fault(tmp_path, caplog):
    settings = Settings(data_dir=tmp_path)
    store = settings.store
    store.prepare()
    made, _ = store.classes.add("Year 12", Control().model_dump_json())

    async def until(look):
        while not look():
            await asyncio.sleep(0.02)

    async def teach():
        hub = Hub(Screens(store.database, store.shelves), settings.limits, store.tables)
        joining = hub.joined(made.id, lambda room: TeacherPolicy(room, made.id))
        async with asyncio.timeout(20), joining as policy:
            store.classes.change(made.id, lambda _: "damaged")
            await until(lambda: "up to date" in caplog.text)
            store.classes.change(made.id, lambda _: Control(paused=True).model_dump_json())
            await until(lambda: policy.room.control.paused)
            return policy.message["class"]

    assert run_async(teach())["paused"]
    store.database.close()


def test_news_that_could_not_be_written_is_kept_under_newer_news():
    class FailsOnce:
        def __init__(self):
            self.began, self.may_fail, self.written = Event(), Event(), []

        def write(self, reports, watching):
            if not self.began.is_set():
                self.began.set()
                self.may_fail.wait(20)
                raise UnavailableError("the disk is full")
            self.written.append(reports)

    screens = FailsOnce()
    hub = Hub(screens, Settings().limits, None)

    async def leave_twice():
        hub._keep_for_later("Ada", Report("class", setup=3))
        writing = asyncio.create_task(hub._write([]))
        await asyncio.to_thread(screens.began.wait, 20)
        hub._keep_for_later("Ada", Report("class", summary="newer"))
        screens.may_fail.set()
        await writing

    run_async(leave_twice())
    hub.close()
    assert screens.written == [{"Ada": Report("class", setup=3, summary="newer")}]
