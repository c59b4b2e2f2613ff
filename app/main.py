"""Starts the server."""

import socket
import sys
from contextlib import suppress

import uvicorn

from app.jobs.pool import use_one_blas_thread
from app.settings import Settings
from app.teaching.lessons.library import check_folder, load_library
from app.web.application import create_app


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        sys.exit(f"backprop-lab: cannot listen on {host}, port {port}: {error}. Try --port 0.")


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "localhost", "::": "localhost"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(settings: Settings) -> None:
    use_one_blas_thread()
    if settings.lessons_dir:
        check_folder(settings.lessons_dir, settings.limits, every_seed=False)
    load_library(settings.lessons_dir)
    listener = listen(settings.host, settings.port)
    settings.store.prepare()
    # Accepted sockets inherit this. Without it, a small frame can wait 40 ms for the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = create_app(settings)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # Requests that wait for a job can then answer, before they are cut off.
            app.state.stopping = True
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        log_level="warning",
        server_header=False,
        # Deflate would run on the event loop, and saves little on floats.
        ws_per_message_deflate=False,
        ws_max_size=settings.max_body_bytes,
        timeout_graceful_shutdown=2,
    )
    print(f"Backprop Lab is at {address(listener)}", flush=True)
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])
