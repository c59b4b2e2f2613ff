"""A websocket client, written from docs/protocol.md."""

import json
import math
import struct
from contextlib import contextmanager
from itertools import count

import numpy as np
from websockets.sync.client import connect


class RefusalError(Exception):
    pass


def decode(data):
    if isinstance(data, str):
        return json.loads(data)
    (length,) = struct.unpack_from("<I", data)
    frame = json.loads(data[4 : 4 + length])
    for name, (dtype, offset, *shape) in frame["arrays"].items():
        start = 4 + length + offset
        assert start % 8 == 0
        array = np.frombuffer(data, f"<{dtype}", math.prod(shape), start).reshape(shape)
        assert np.isfinite(array).all(), name
        frame["arrays"][name] = array
    return frame | {"bytes": len(data)}


class Client:
    def __init__(self, socket):
        self.socket, self._ids = socket, count(1)

    def send(self, kind, **fields):
        number = next(self._ids)
        self.socket.send(json.dumps({"type": kind, "id": number, **fields}))
        return number

    def receive(self, ack=True, timeout=20):
        message = decode(self.socket.recv(timeout))
        if ack and "arrays" in message:
            self.socket.send('{"type": "ack"}')
        return message

    def until(self, test):
        while not test(message := self.receive()):
            assert message.get("type") != "error", message
        return message

    def do(self, kind, **fields):
        """Sends a command, and returns its reply or the first frame that shows its result."""
        number = self.send(kind, **fields)
        # A socket that is about to be closed is refused with no id.
        ids = number, None
        message = self.until(lambda m: m.get("id", 0) in ids or (m.get("done") or 0) >= number)
        if message.get("type") == "error":
            raise RefusalError(message["detail"])
        return message

    def snapshot(self):
        return self.do("snapshot")["snapshot"]


@contextmanager
def lab_client(server, **options):
    with connect(f"ws://127.0.0.1:{server.port}/ws/lab", max_size=None, **options) as socket:
        yield Client(socket)
