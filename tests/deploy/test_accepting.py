"""asyncio's own proactor loop, which Windows uses, over a proactor whose accepts can fail."""

import asyncio
import errno
import selectors
import socket
from asyncio.proactor_events import BaseProactorEventLoop
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import pytest

from backprop_lab.server.startup import accepting

GAVE_UP = OSError(errno.EINVAL, "The specified network name is no longer available")


class Proactor:
    """As much of Windows' proactor as a server needs that hangs up on every client."""

    def __init__(self, errors):
        self.errors = list(errors)
        self._selector = selectors.DefaultSelector()

    def set_loop(self, loop):
        self._loop = loop

    def accept(self, listener):
        future = self._loop.create_future()
        self._selector.register(listener, selectors.EVENT_READ, future)
        return future

    def select(self, timeout):
        for key, _ in self._selector.select(timeout):
            self._selector.unregister(key.fileobj)
            if self.errors:
                key.data.set_exception(self.errors.pop())
            else:
                key.data.set_result(key.fileobj.accept())

    def _stop_serving(self, listener):
        self._selector.unregister(listener)

    def close(self):
        self._selector.close()


class HangUp(asyncio.Protocol):
    def __init__(self, clients):
        self._clients = clients

    def connection_made(self, transport):
        self._clients.append(transport.get_extra_info("peername"))
        transport.abort()


def run(coroutine, loop_factory=None):
    """In a thread, since Playwright leaves a loop of its own running in this one."""

    def to_its_end():
        with asyncio.Runner(loop_factory=loop_factory) as runner:
            return runner.run(coroutine)

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(to_its_end).result()


def is_a_client_served(proactor):
    async def serve():
        clients, listener = [], socket.create_server(("127.0.0.1", 0))
        server = await asyncio.get_running_loop().create_server(
            lambda: HangUp(clients), sock=listener
        )
        with socket.create_connection(listener.getsockname()):
            async with asyncio.timeout(5):
                while not clients and listener.fileno() != -1:
                    await asyncio.sleep(0.01)
        if clients:
            server.close()
            await asyncio.sleep(0.01)
        assert asyncio.all_tasks() == {asyncio.current_task()}, "closing ends the accepting"
        return bool(clients)

    return run(serve(), lambda: BaseProactorEventLoop(proactor))


def mended(*errors):
    proactor = Proactor(errors)
    proactor.accept = accepting.retrying(proactor.accept)
    return proactor


def test_asyncio_alone_stops_listening():
    """Once this fails in the oldest Python that the lab runs on, accepting.py can go."""
    assert not is_a_client_served(Proactor([GAVE_UP]))


def test_clients_that_gave_up_do_not_hold_up_the_next(caplog):
    assert is_a_client_served(mended(*[GAVE_UP] * 100))
    assert not caplog.text


def test_a_lasting_fault_is_logged_and_waited_out(monkeypatch, caplog):
    monkeypatch.setattr(accepting, "TRIES_BEFORE_PAUSE", 10)
    monkeypatch.setattr(accepting, "PAUSE_SECONDS", 0.1)
    began = perf_counter()
    assert is_a_client_served(mended(*[OSError(errno.ENOBUFS, "No buffer space")] * 30))
    assert perf_counter() - began > 0.25
    assert caplog.text.count("No buffer space") == 3


def test_only_the_proactors_own_report_of_a_failed_accept_is_dropped(caplog):
    async def accept_coro():
        raise GAVE_UP

    async def another():
        raise OSError("Another fault")

    async def report(work):
        task = asyncio.create_task(work())
        await asyncio.wait([task])
        context = {"future": task, "exception": task.exception()}
        accepting.report_other_errors(asyncio.get_running_loop(), context)

    run(report(accept_coro))
    run(report(another))
    assert [str(record.exc_info[1]) for record in caplog.records] == ["Another fault"]


def test_a_closed_socket_is_not_tried_again():
    async def accept_on(listener):
        await accepting.retrying(asyncio.get_running_loop().sock_accept)(listener)

    with socket.socket() as listener:
        listener.setblocking(False)
    with pytest.raises(OSError, match="Bad file descriptor"):
        run(asyncio.wait_for(accept_on(listener), 5))
