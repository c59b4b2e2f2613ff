"""On Windows before Python 3.13, `time.monotonic` ticks every 15.6 ms, and asyncio goes by it."""

import subprocess
import sys
from time import perf_counter

from backprop_lab.server.labs.scheduler import LONGEST_SLICE
from tests.support.client import lab_client
from tests.support.server import Server, command_after

TICK = 1 / 64
# This runs before anything is imported, so that `from time import monotonic` gets it too.
COARSE_CLOCK = f"""
import time, types
time.monotonic = lambda: time.perf_counter() // {TICK} * {TICK}
time.get_clock_info = lambda name: types.SimpleNamespace(resolution={TICK})
"""
MEDIAN_SLICE = """
import statistics, timeit
from backprop_lab.live.messages import Open, Play
from backprop_lab.live.player import Player
from backprop_lab.server.labs.scheduler import Scheduler
from backprop_lab.runs.limits import Limits

player, seconds = Player(Open(type="open", id=1), Limits(), None), Scheduler().slice_seconds
player.carry_out(Play(type="play", id=2, epochs_per_second=None))
print(statistics.median(timeit.repeat(lambda: player.work(seconds), number=1, repeat=100)))
"""


def test_a_slice_does_not_last_until_the_next_tick():
    seconds = float(subprocess.check_output([sys.executable, "-c", COARSE_CLOCK + MEDIAN_SLICE]))
    assert LONGEST_SLICE <= seconds < 0.75 * TICK


def test_a_paced_run_is_woken_and_keeps_its_pace():
    with Server(command=command_after(COARSE_CLOCK)) as server, lab_client(server) as client:
        client.do("open", spec={})
        began = perf_counter()
        client.send("play", epochs_per_second=30, until_epoch=30)
        client.until(lambda frame: frame["epoch"] == 30)
        assert 0.95 < perf_counter() - began < 2
