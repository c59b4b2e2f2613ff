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
from typing import TypeVar

T = TypeVar("T")

# Windows gives ERROR_NETNAME_DELETED for a reset, and Python does not make it a ConnectionError.
CLIENT_HAS_GONE = 64
# Any other error, such as a lack of memory, would come again at once.
PAUSE_SECONDS = 1.0

log = logging.getLogger(__name__)


def retrying(
    accept: Callable[[socket.socket], Awaitable[T]],
) -> Callable[[socket.socket], asyncio.Task[T]]:
    """A proactor's `accept` that fails only once the listening socket has been closed."""

    async def next_client(listener: socket.socket) -> T:
        while True:
            try:
                return await accept(listener)
            except OSError as error:
                if listener.fileno() == -1:
                    raise
                code = getattr(error, "winerror", None)
                if isinstance(error, ConnectionError) or code == CLIENT_HAS_GONE:
                    await asyncio.sleep(0)
                else:
                    log.warning("Could not accept a connection, and will try again: %s", error)
                    await asyncio.sleep(PAUSE_SECONDS)

    return lambda listener: asyncio.create_task(next_client(listener))


# LOOP is uvicorn's `loop` setting.
if sys.platform == "win32":
    LOOP = f"{__name__}:windows_loop"

    def windows_loop() -> asyncio.AbstractEventLoop:
        proactor = asyncio.IocpProactor()
        proactor.accept = retrying(proactor.accept)  # type: ignore[assignment, method-assign]
        return asyncio.ProactorEventLoop(proactor)

else:
    LOOP = "auto"
