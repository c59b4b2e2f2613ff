"""The sockets that the server listens on."""

import socket
import sys
from errno import EACCES, EADDRINUSE

BACKLOG = 1024


def _shared(host: str, port: int, family: socket.AddressFamily, count: int) -> list[socket.socket]:
    """Linux deals connections evenly among these; with one socket, one worker takes nearly all."""
    first = socket.socket(family)
    first.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    if family == socket.AF_INET6:
        first.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
    # Bound before it offers to share, so that it cannot join the sockets of another server.
    first.bind((host, port))
    first.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    first.listen(BACKLOG)
    place = first.getsockname()
    return [first] + [
        socket.create_server(place, family=family, backlog=BACKLOG, reuse_port=True)
        for _ in range(count - 1)
    ]


def listen(host: str, port: int, workers: int) -> list[socket.socket]:
    """One socket for each worker."""
    if workers > 1 and sys.platform != "linux":
        sys.exit(
            "backprop-lab: --workers needs Linux, as this system does not spread connections "
            "among processes. Leave it out, or run several servers behind a proxy."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        if workers > 1:
            listeners = _shared(host, port, family, workers)
        else:
            listeners = [socket.create_server((host, port), family=family, backlog=BACKLOG)]
    except OSError as error:
        advice = (
            "Try another --port; --port 0 picks a free one"
            if error.errno in (EADDRINUSE, EACCES)
            else "Give --host an address of this machine and nothing more, such as 0.0.0.0"
        )
        cause = str(error).partition(" (while")[0]
        sys.exit(f"backprop-lab: cannot listen on {host}, port {port}: {cause}. {advice}.")
    for listener in listeners:
        # Accepted sockets inherit this. Without it, a small frame can wait 40 ms for the last.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # Otherwise the system takes megabytes of a reply, and a slow reader seems to have stopped.
        if hasattr(socket, "TCP_NOTSENT_LOWAT"):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 2**17)
    return listeners


def allow_open_files(count: int) -> None:
    """The usual limit, 256 on macOS and 1,024 on Linux, is too low for a full room."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
