"""One client with no key, greedy in every way at once. Its arguments are a port and the seconds.

It has a process of its own, so that its work does not delay the students' measurements.
"""

import logging
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from threading import Event
from types import SimpleNamespace

from websockets.exceptions import ConnectionClosed

from tests.support import greed
from tests.support.client import RefusalError

server, over = SimpleNamespace(port=int(sys.argv[1])), Event()
FIELDS = greed.compact(greed.UNKNOWN_FIELDS).encode()
MESSAGE = greed.compact({"type": "open", **greed.UNKNOWN_FIELDS})


def unknown_fields() -> None:
    for path in "/api/class/join", "/api/trace":
        with greed.post_and_wait(server, path, FIELDS) as connection:
            connection.recv(100)


def unknown_fields_in_a_message() -> None:
    with greed.strangers_lab(server) as lab:
        lab.socket.send(MESSAGE)
        lab.receive()


def unread_replies_and_stalled_uploads() -> None:
    """The largest trace is refused, so it also asks for smaller ones that are not."""
    with ExitStack() as stack:
        for size in [(1024, 900)] * 8 + [(256, 500)] * 8:
            stack.enter_context(greed.post_and_wait(server, "/api/trace", greed.wide_trace(*size)))
        for _ in range(8):
            stack.enter_context(greed.post_and_wait(server, "/api/trace", b" " * 10**7, 10**7 + 1))
        over.wait(10)


def abandoned_checks() -> None:
    with ExitStack() as stack:
        for _ in range(20):
            path = "/api/gradient-check"
            stack.enter_context(greed.post_and_wait(server, path, greed.COSTLY_CHECK))
        over.wait(2)


def paused_digits() -> None:
    with ExitStack() as stack:
        for seed in range(100):
            lab = stack.enter_context(greed.strangers_lab(server))
            lab.send("open", spec=greed.noisy_digits(seed))
            lab.receive()
        over.wait(8)


def long_moves() -> None:
    with greed.strangers_lab(server) as lab:
        greed.open_far_along(lab, 250_000)
        lab.send("back", unit="batch")
        over.wait(2)
        lab.do("pause")


def keep_on(act: Callable[[], None]) -> None:
    while not over.wait(0.2):
        with suppress(RefusalError, ConnectionClosed, ConnectionError, TimeoutError):
            act()


ACTS = (
    unknown_fields,
    unknown_fields_in_a_message,
    unread_replies_and_stalled_uploads,
    abandoned_checks,
    paused_digits,
    long_moves,
)

# A real stranger would bring their own processor.
os.nice(5)
# The client library logs a fault when it is cut off in the middle of sending.
logging.disable()
with ThreadPoolExecutor(len(ACTS)) as threads:
    acting = [threads.submit(keep_on, act) for act in ACTS]
    time.sleep(float(sys.argv[2]))
    over.set()
for each in acting:
    each.result()
