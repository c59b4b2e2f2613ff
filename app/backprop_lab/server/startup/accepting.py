"""An event loop for Windows that goes on accepting connections after one has failed.

asyncio's proactor loop closes the listening socket on any error in accepting, even when the cause
is only a client that gave up (https://github.com/python/cpython/issues/93821). The selector loop
does not, but on Windows it takes only 512 sockets, which is too few for a class.
"""

import asyncio
import logging
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

T = TypeVar("T")

# A client that gave up costs one try, and can show as any of several errors. So it is only the
# number of failures in a row that tells of a lasting fault, such as a lack of memory.
TRIES_BEFORE_PAUSE = 1000
PAUSE_SECONDS = 1.0

log = logging.getLogger(__name__)


def retrying(
    accept: Callable[[socket.socket], Awaitable[T]],
) -> Callable[[socket.socket], asyncio.Task[T]]:
    """A proactor's `accept` that fails only once the listening socket has been closed."""

    async def next_client(listener: socket.socket) -> T:
        failures = 0
        while True:
            try:
                return await accept(listener)
            except OSError as error:
                if listener.fileno() == -1:
                    raise
                failures += 1
                if failures % TRIES_BEFORE_PAUSE == 0:
                    log.warning("Cannot accept connections, and will try again: %s", error)
                    await asyncio.sleep(PAUSE_SECONDS)

    return lambda listener: asyncio.create_task(next_client(listener))


def report_other_errors(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """The proactor has a task of its own for each accept, which would print every failure."""
    if "accept_coro" not in repr(context.get("future")):
        loop.default_exception_handler(context)


# LOOP is uvicorn's `loop` setting.
if sys.platform == "win32":
    LOOP = f"{__name__}:windows_loop"

    def windows_loop() -> asyncio.AbstractEventLoop:
        proactor = asyncio.IocpProactor()
        proactor.accept = retrying(proactor.accept)  # type: ignore[assignment, method-assign]
        loop = asyncio.ProactorEventLoop(proactor)
        loop.set_exception_handler(report_other_errors)
        return loop

else:
    LOOP = "auto"
