"""Real pumps share a real scheduler, on a made-up clock and with queues for sockets."""

import asyncio
import json

import pytest

from backprop_lab.data.tables.table import no_tables
from backprop_lab.live.policy import Policy
from backprop_lab.runs.limits import Limits
from backprop_lab.server.accounts.account import Account
from backprop_lab.server.labs.pump import Pump
from backprop_lab.server.labs.scheduler import Scheduler
from tests.support.client import decode, lab_client
from tests.support.loop import run_async

PLAY = [{"type": "play", "epochs_per_second": None}]
FLOOD = [{"type": "step", "unit": "batch"}] * 5000


class QueueSocket:
    """Its client acknowledges every frame, ahead of any commands that it has yet to send."""

    longest = 1000

    def __init__(self):
        self.incoming, self.opened, self.step = asyncio.LifoQueue(), asyncio.Event(), 0
        self.put({"type": "open", "spec": {"network": {"hidden": []}}})

    def put(self, message):
        self.incoming.put_nowait(json.dumps(message))

    async def receive(self):
        return await self.incoming.get()

    async def send(self, data):
        self.step = decode(data)["step"]
        self.opened.set()
        self.put({"type": "ack"})


@pytest.fixture
def share_out(clock, monkeypatch):
    """Gives the steps that each lab makes in four seconds, from its account and its commands."""
    for module in ("labs.pump", "accounts.account"):
        monkeypatch.setattr(f"backprop_lab.server.{module}.perf_counter", clock)
    monkeypatch.setattr("backprop_lab.server.accounts.account._debtors", set())
    clock.step_seconds = 0.002

    async def serve(labs):
        scheduler, sockets, serving = Scheduler(), [QueueSocket() for _ in labs], []
        for socket, (account, _) in zip(sockets, labs, strict=True):
            pump = Pump(socket, account, scheduler, Limits(), no_tables, Policy())
            serving.append(asyncio.create_task(pump.serve()))
            await socket.opened.wait()
        for socket, (_, commands) in zip(sockets, labs, strict=True):
            for command in commands:
                socket.put(command)
        async with asyncio.timeout(60):
            while clock.now < 4:
                await asyncio.sleep(0)
        for task in serving:
            task.cancel()
        await asyncio.wait(serving)
        scheduler.close()
        assert not any(account.held["bytes"] for account, _ in labs)
        return [socket.step for socket in sockets]

    return lambda *labs: run_async(serve(labs))


def account(has_key=False):
    return Account("You have", {}, has_key=has_key)


def test_accounts_share_equally_however_many_labs_each_has(share_out):
    greedy = account()
    *tabs, first, second = share_out(*[(greedy, PLAY)] * 4, (account(), PLAY), (account(), PLAY))
    assert first == pytest.approx(second, rel=0.05)
    assert 0 < sum(tabs) < 1.6 * first


def test_strangers_share_one_turn_in_eight_while_students_wait(share_out):
    steps = share_out(*((account(has_key=n < 6), PLAY) for n in range(9)))
    assert sum(steps[6:]) / sum(steps) == pytest.approx(1 / 8, abs=0.02)


def test_a_flood_of_commands_takes_its_share_and_then_waits_its_turn(share_out):
    flood, *others = share_out((account(), FLOOD), *((account(), PLAY) for _ in range(5)))
    assert min(others) == pytest.approx(max(others), rel=0.05)
    assert 0.1 < flood / (flood + sum(others)) < 0.1 + 1 / 6


def test_a_small_run_and_a_heavy_one_in_its_thread_both_finish(server, client):
    with lab_client(server) as heavy:
        heavy.do("open", spec={"network": {"hidden": [512, 512]}})
        heavy.do("play", epochs_per_second=None)
        client.do("open", spec={})
        assert client.do("seek", epoch=100)["step"] == 2500
        assert heavy.until(lambda frame: frame["step"])["playing"]
