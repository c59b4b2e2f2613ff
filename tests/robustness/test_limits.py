"""Each limit allows its own value, and refuses the next."""

import json
from contextlib import ExitStack

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from app.data.tables.errors import MOST_COLUMNS
from app.data.tables.reading import ReadOptions
from app.experiments.grid import MOST_VARIANTS, combinations
from app.experiments.requests import MOST_COMBINATIONS, MOST_EPOCHS, RunRequest, SweepRequest
from app.exports.run_file import MOST_VIEW_CHARACTERS
from app.jobs.answers import Question, parse
from app.jobs.files import MomentRequest, read_upload
from app.live.messages import View
from app.runs.edits import MOST_EDITS, Change
from app.runs.errors import RefusedError
from app.runs.limits import Limits
from app.runs.reports import StepRequest, trace_report
from app.teaching.diagnosis.reading import MAX_BLOCKS, MAX_CHARACTERS, read_pasted
from tests.robustness.test_parsers import CSV, upload
from tests.support.client import RefusalError, lab_client
from tests.support.server import Server

# Five rows, of which four train a 3-4-2-1 network of 29 parameters and 10 units.
NEEDS = {
    "max_hidden_layers": 2,
    "max_units": 4,
    "max_parameters": 29,
    "max_examples": 5,
    "max_work": 29 * 5,
    "max_batch_values": 10 * 4,
    "max_reply_values": 4 * 29 + 3 * 4 * 10,
    "max_table_values": 4 * 5,
    "max_upload_bytes": len(CSV),
}


@pytest.mark.parametrize("name", Limits.model_fields)
def test_an_operators_limit(name):
    def trace(most):
        limits = Limits(**{name: most})
        read_upload(CSV, "t", ReadOptions(), limits, pack=False)
        data = {"upload": "t", "target": "y", "features": ["size", "the, colour"]}
        body = json.dumps({"spec": {"data": data, "network": {"hidden": [4, 2]}}}).encode()
        Question(StepRequest, trace_report)(body, limits, lambda _: upload(CSV))

    trace(NEEDS[name])
    with pytest.raises(RefusedError, match=f"limit of {NEEDS[name] - 1} "):
        trace(NEEDS[name] - 1)


def sent(model, **fields):
    return parse(model, json.dumps(fields).encode())


def sweep(path, count):
    request = sent(SweepRequest, spec={"data": {"builtin": "xor"}}, grid={path: [0] * count})
    combinations(request, Limits(), None)


WEIGHT = {"matrix": 0, "row": 0, "column": 0, "value": 0}
FIXED = {
    "epochs": (MOST_EPOCHS, lambda n: sent(RunRequest, epochs=n)),
    "seed": (2**32 - 1, lambda n: sent(RunRequest, spec={"seed": n})),
    "combinations": (MOST_COMBINATIONS, lambda n: sweep("seed", n)),
    "variants": (MOST_VARIANTS, lambda n: sweep("data.seed", n)),
    "typed weights": (MOST_EDITS, lambda n: sent(Change, weights=[WEIGHT] * n)),
    "saved view": (MOST_VIEW_CHARACTERS, lambda n: sent(MomentRequest, view={"": "x" * (n - 8)})),
    "strokes": (12, lambda n: sent(View, drawing={"strokes": [[[0, 0]]] * n})),
    "points": (400, lambda n: sent(View, drawing={"strokes": [[[0, 0]] * n]})),
    "columns": (MOST_COLUMNS, lambda n: upload((b"1," * (n - 1) + b"2\n") * 2)),
    "pasted characters": (MAX_CHARACTERS, lambda n: read_pasted("1".ljust(n))),
    "pasted arrays": (MAX_BLOCKS, lambda n: read_pasted("[1] " * n)),
}


@pytest.mark.parametrize("name", FIXED)
def test_a_fixed_limit(name):
    most, attempt = FIXED[name]
    attempt(most)
    with pytest.raises(RefusedError):
        attempt(most + 1)


def test_a_servers_limits():
    settings = {"MAX_BODY_BYTES": 500, "MAX_SOCKETS": 2, "MAX_UNFINISHED_JOBS": 2, "JOB_WORKERS": 0}
    env = {f"BACKPROP_LAB_{name}": str(value) for name, value in settings.items()}
    with Server(env=env) as server, httpx.Client(base_url=server.url) as http, ExitStack() as stack:
        for wrap in (bytes, lambda body: iter([body])):
            replies = [http.post("/api/trace", content=wrap(b"{}".ljust(n))) for n in (500, 501)]
            assert [reply.status_code for reply in replies] == [200, 413]
            assert "limit of 500 bytes" in replies[1].json()["detail"]
        assert [http.post("/api/runs", json={}).status_code for _ in range(3)] == [202, 202, 429]

        first, _ = (stack.enter_context(lab_client(server)) for _ in range(2))
        with pytest.raises(InvalidStatus, match="503"):
            stack.enter_context(lab_client(server))
        first.socket.send('{"type": "open"}'.ljust(500))
        assert first.receive()["step"] == 0
        with pytest.raises(RefusalError, match="step"):
            first.do("seek", step=2**53 + 1)
