"""What a visitor with no key can send to take more than a fair share of a server."""

import json
import socket

from tests.support.client import lab_client

# The server believes a proxy on its own machine about the client's address.
STRANGER = {"X-Forwarded-For": "192.0.2.1"}
UNKNOWN_FIELDS = {f"{n:x}": 0 for n in range(500_000)}
COSTLY_CHECK = {"spec": {"data": {"builtin": "digits28"}}}


def wide_trace(units, batch):
    data, network = {"size": batch, "test_fraction": 0}, {"hidden": [units, units]}
    return {"spec": {"data": data, "network": network, "training": {"batch_size": batch}}}


def noisy_digits(seed):
    data = {"builtin": "digits28", "noise": 0.1, "seed": seed}
    return {"data": data, "training": {"optimizer": "adam"}}


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def post_and_wait(server, path, body, length=None, headers=STRANGER):
    """A connection that has sent that much of a request, and reads nothing until it is told to."""
    body = body if isinstance(body, bytes) else compact(body).encode()
    fields = {"Host": "localhost", "Content-Type": "application/json", **headers}
    fields["Content-Length"] = length or len(body)
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    connection.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n".encode() + body)
    return connection


def strangers_lab(server):
    return lab_client(server, additional_headers=STRANGER)


def open_far_along(client, step):
    """A run that says it is at that step, so that the one before takes a replay from the start."""
    client.do("open", spec={})
    client.do("open", snapshot=client.snapshot() | {"step": step, "furthest": step, "phase": "all"})
