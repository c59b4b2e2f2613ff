"""Starts the server."""

import gc
import socket
from contextlib import suppress
from ipaddress import ip_address

import uvicorn

from backprop_lab.server.jobs.process import use_one_blas_thread
from backprop_lab.server.network import student_host, student_hosts
from backprop_lab.server.settings import Settings
from backprop_lab.server.startup.accepting import LOOP
from backprop_lab.server.startup.listeners import allow_open_files, listen
from backprop_lab.server.startup.supervisor import supervise
from backprop_lab.server.web import protocols
from backprop_lab.server.web.application import create_app
from backprop_lab.teaching.lessons.library import check_folder, load_library

# The database's, the workers' pipes, and the files that are being sent.
OTHER_FILES = 512


def greeting(settings: Settings, host: str, port: int, new_key: str | None) -> str:
    own = "localhost" if ip_address(host).is_unspecified else student_host(host)
    shared = f"http://{student_host(host)}:{port}"
    lines = [f"Backprop Lab is at http://{own}:{port}"]
    if ip_address(host).is_loopback:
        lines.append("Only this machine can reach it. For a class, add --host 0.0.0.0")
    else:
        lines.append(f"Students join at {shared}/class")
        for other, adapter in list(student_hosts(host).items())[1:]:
            lines.append(f"  or, on the network of {adapter}, at http://{other}:{port}/class")
    if new_key:
        lines.append(f"The teacher's private link, shown only once: {shared}/teach#key={new_key}")
    elif settings.teacher_key:
        lines.append(f"Teach at {shared}/teach with the key in BACKPROP_LAB_TEACHER_KEY")
    else:
        lines.append(f"Teach at {shared}/teach (`backprop-lab teacher-key` replaces a lost key)")
    return "\n".join(lines)


def run_server(settings: Settings, listener: socket.socket) -> None:
    app = create_app(settings)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # Requests that wait for a job can then answer, before they are cut off.
            app.state.stopping = True
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        http=protocols.Http,
        ws=protocols.WebSocket,
        loop=LOOP,
        log_level="warning",
        server_header=False,
        root_path=settings.root_path,
        forwarded_allow_ips=[str(network) for network in settings.trusted_proxy],
        # Deflate would run on the event loop, and saves little on floats.
        ws_per_message_deflate=False,
        ws_max_size=settings.max_body_bytes,
        timeout_graceful_shutdown=2,
    )
    # What start-up made is kept for good, so collections need not look through it.
    gc.freeze()
    gc.enable()
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])


def serve(settings: Settings) -> None:
    use_one_blas_thread()
    if settings.lessons_dir:
        check_folder(settings.lessons_dir, settings.limits, every_seed=False)
    load_library(settings.lessons_dir)
    allow_open_files(settings.most_connections + OTHER_FILES)
    listeners = listen(settings.host, settings.port, settings.workers)
    store = settings.store
    store.prepare()
    new_key = None if settings.teacher_key else store.teacher_key.ensure()
    store.database.close()
    host, port = listeners[0].getsockname()[:2]
    print(greeting(settings, host, port, new_key), flush=True)
    if settings.workers == 1:
        run_server(settings, listeners[0])
    else:
        supervise(listeners, lambda index: run_server(settings.of_worker(index), listeners[index]))
