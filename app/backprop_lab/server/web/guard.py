"""Checks each request's Host, Origin and length, and adds security headers."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from backprop_lab.server.settings import Settings

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-src 'self'"
)
EMBED = "/embed/"


def _as_nobody(scope: Scope, root: str, path: str) -> Scope:
    """Under EMBED is the view that other sites may frame, and every call again without cookies.

    A browser sends the cookies of a class to a frame inside any page of the same site, such as a
    department's. That view's addresses are all relative, so nothing that it asks for has them.
    """
    headers = [header for header in scope["headers"] if header[0] != b"cookie"]
    inner = path if path == EMBED else path.replace(EMBED, "/", 1)
    return {**scope, "headers": headers, "path": root + inner}


def _name(host: str) -> str:
    """A Host header without its port or brackets; empty if it is malformed."""
    try:
        return (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_ip_literal(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def too_large(most: int) -> str:
    return f"body: it is past this server's limit of {most:,} bytes for this call"


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._max_body_bytes = app, settings.max_body_bytes
        self._headers = {
            "Content-Security-Policy": f"{POLICY}; frame-ancestors {settings.frame_ancestors}",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "same-origin",
        }
        machine = socket.gethostname()
        short = machine.partition(".")[0]
        names = ["localhost", machine, short, f"{short}.local", *settings.allowed_host]
        self._names = {_name(name) for name in names} - {""}

    def _objection(self, headers: Headers) -> tuple[int, str] | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # A name that we do not know may be another site's, pointed at this machine.
        if _name(host) not in self._names and not _is_ip_literal(_name(host)):
            return 400, "Host: this server does not know that name; start it with --allowed-host"
        if origin is not None and origin.lower().partition("://")[2] != host:
            return 403, "Origin: pages of other sites may not use this server"
        if int(headers.get("content-length", 0)) > self._max_body_bytes:
            return 413, too_large(self._max_body_bytes)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, headers = self._app, self._headers
        root = scope.get("root_path", "")
        path = scope.get("path", "").removeprefix(root)
        if path.startswith(EMBED):
            scope = _as_nobody(scope, root, path)
        if path == EMBED:
            headers = headers | {"Content-Security-Policy": POLICY}

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        if scope["type"] != "lifespan" and (objection := self._objection(Headers(scope=scope))):
            app = JSONResponse({"detail": objection[1]}, objection[0])
        await app(scope, receive, send_with_headers)
