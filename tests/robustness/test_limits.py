"""Each limit allows its own value, and refuses the next."""

import json
from contextlib import ExitStack

import httpx
import numpy as np
import pytest
from openpyxl import Workbook
from scipy.io import savemat
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import parse
from backprop_lab.calls.files import MomentRequest, read_upload
from backprop_lab.calls.steps import StepCall
from backprop_lab.data.tables.errors import MOST_COLUMNS
from backprop_lab.data.tables.reading import ReadOptions
from backprop_lab.experiments.grid import MOST_VARIANTS, combinations
from backprop_lab.experiments.requests import (
    MOST_COMBINATIONS,
    MOST_EPOCHS,
    RunRequest,
    SweepRequest,
)
from backprop_lab.explain.solution import MOST_SOLVED, SolutionRequest, solution_report
from backprop_lab.exports.run_file import MOST_VIEW_CHARACTERS
from backprop_lab.live.messages import View
from backprop_lab.runs.edits import MOST_EDITS, Change
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.reports import StepRequest, trace_report
from backprop_lab.runs.snapshot import Snapshot, restore, take_snapshot
from backprop_lab.server.web.lab_socket import STUDENT_MESSAGE_CHARACTERS
from backprop_lab.teaching.diagnosis.reading import MAX_BLOCKS, MAX_CHARACTERS, read_pasted
from tests.robustness.test_parsers import CSV, upload, written
from tests.support.client import RefusalError, lab_client
from tests.support.runs import run_of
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
        StepCall(StepRequest, trace_report)(body, limits, lambda _: upload(CSV))

    trace(NEEDS[name])
    with pytest.raises(RefusedError, match=f"limit of {NEEDS[name] - 1} "):
        trace(NEEDS[name] - 1)


def sent(model, **fields):
    return parse(model, json.dumps(fields).encode())


def sweep(path, count):
    request = sent(SweepRequest, spec={"data": {"builtin": "xor"}}, grid={path: [0] * count})
    combinations(request, Limits(), None)


def solution(parameters):
    data = {"x": [[0] * (parameters - 1)], "y": [[1]]}
    solution_report(run_of({"data": data, "network": {"hidden": []}}), SolutionRequest())


WEIGHT = {"matrix": 0, "row": 0, "column": 0, "value": 0}
FIXED = {
    "epochs": (MOST_EPOCHS, lambda n: sent(RunRequest, epochs=n)),
    "seed": (2**32 - 1, lambda n: sent(RunRequest, spec={"seed": n})),
    "combinations": (MOST_COMBINATIONS, lambda n: sweep("seed", n)),
    "variants": (MOST_VARIANTS, lambda n: sweep("data.seed", n)),
    "typed weights": (MOST_EDITS, lambda n: sent(Change, weights=[WEIGHT] * n)),
    "saved view": (MOST_VIEW_CHARACTERS, lambda n: sent(MomentRequest, view={"": "x" * (n - 8)})),
    "solved parameters": (MOST_SOLVED, solution),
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


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return written(book.save)


NAMED = [list("abcdef"), *np.arange(12).reshape(2, 6).tolist()]
TWELVE_CELLS = {
    "csv": lambda: "\n".join(",".join(map(str, row)) for row in NAMED).encode(),
    "blanks": lambda: "\n".join(" ".join(map(str, row)) for row in NAMED).encode(),
    "xlsx": lambda: workbook(NAMED),
    "npz": lambda: written(np.savez, X=NAMED[1:]),
    "mat": lambda: written(savemat, {"X": NAMED[1:]}),
}


@pytest.mark.parametrize("kind", TWELVE_CELLS)
def test_a_header_does_not_count_as_cells(kind, monkeypatch):
    data = TWELVE_CELLS[kind]()
    monkeypatch.setattr("backprop_lab.data.tables.errors.MOST_CELLS", 12)
    assert upload(data).rows == 2
    monkeypatch.setattr("backprop_lab.data.tables.errors.MOST_CELLS", 11)
    with pytest.raises(RefusedError, match="limit of 11 cells"):
        upload(data)


# Networks of nine parameters on four examples.
SWEEP_TOTALS = [
    ("weights and optimiser values", {"max_reply_values": 2 * 9 * 30}, 30),
    ("networks × examples", {"max_examples": 4}, 200),
    ("parameters × examples", {"max_work": 9 * 4}, 10),
]


@pytest.mark.parametrize(("what", "limits", "most"), SWEEP_TOTALS)
def test_a_sweeps_total(what, limits, most):
    def sweep_of(count):
        spec = {"data": {"builtin": "xor"}, "network": {"hidden": [2]}}
        request = sent(SweepRequest, spec=spec, grid={"seed": list(range(count))})
        return combinations(request, Limits(**limits), None)

    assert len(sweep_of(most)) == most
    with pytest.raises(RefusedError, match=f"{what} in a sweep"):
        sweep_of(most + 1)


def test_a_sweeps_data_and_the_text_of_its_rows(monkeypatch):
    def sweep_of(path, values, **limits):
        request = sent(SweepRequest, spec={"data": {"builtin": "xor"}}, grid={path: values})
        return combinations(request, Limits(**limits), None)

    each = sum(array.size for array in sweep_of("seed", [0])[0].problem.arrays)
    monkeypatch.setattr("backprop_lab.experiments.grid.MOST_DATA_VALUES", 2 * each)
    sweep_of("data.seed", [0, 1])
    with pytest.raises(RefusedError, match="numbers of data in a sweep"):
        sweep_of("data.seed", [0, 1, 2])
    long = [[[1 / 3] * 3]]
    most = -(-len(repr({"network.theta": long})) // 5)
    sweep_of("network.theta", [long], max_reply_values=most)
    with pytest.raises(RefusedError, match="characters of params"):
        sweep_of("network.theta", [long], max_reply_values=most - 1)


def test_a_run_with_every_edit_goes_on_and_can_be_saved():
    run = run_of({"data": {"builtin": "xor"}})
    run.advance(MOST_EDITS - 1)
    edits = [{"step": step, "l2": 0} for step in range(MOST_EDITS - 1)]
    run = restore(Snapshot(**take_snapshot(run).model_dump() | {"edits": edits}), Limits())
    run.edit(Change(l2=1))
    run.advance(MOST_EDITS)
    full = take_snapshot(run).model_dump_json()
    with pytest.raises(RefusedError, match=f"changed {MOST_EDITS} times"):
        run.edit(Change(l2=2))
    assert take_snapshot(run).model_dump_json() == full
    assert len(Snapshot.model_validate_json(full).edits) == MOST_EDITS


def test_a_run_is_not_continued_past_the_most_epochs(http):
    run = http.post("/api/runs?wait=true", json={"epochs": 1}).json()
    path, headers = f"/api/runs/{run['id']}", {"Authorization": f"Bearer {run['token']}"}
    past = http.post(f"{path}/continue", json={"epochs": MOST_EPOCHS}, headers=headers)
    assert "10,000,000 in all" in past.json()["detail"]
    most = http.post(f"{path}/continue", json={"epochs": MOST_EPOCHS - 1}, headers=headers)
    assert http.delete(path, headers=headers).is_success
    assert most.json()["epochs"] == MOST_EPOCHS


def plane(size, hidden, batch_size=1):
    data, network = {"size": size, "test_fraction": 0}, {"hidden": hidden}
    return {"data": data, "network": network, "training": {"batch_size": batch_size}}


@pytest.fixture
def stranger(server):
    with lab_client(server, additional_headers={"X-Forwarded-For": "192.0.2.1"}) as client:
        yield client


@pytest.mark.parametrize(
    ("limit", "most", "past"),
    [
        ("150,000 parameters", plane(4, [103, 299, 394]), plane(4, [100, 309, 381])),
        ("600,000,000 parameters × examples", plane(20_000, [83, 350]), plane(20_001, [83, 350])),
        ("1,000,000 units × batch size", plane(1001, [997], 1000), plane(1001, [997], 1001)),
    ],
    ids=["parameters", "work", "batch"],
)
def test_a_strangers_live_run(stranger, limit, most, past):
    stranger.send("open", spec=most, view={"visible": False})
    kept = stranger.snapshot()
    with pytest.raises(RefusalError, match=f"limit of {limit}$"):
        stranger.do("open", spec=past)
    assert stranger.snapshot() == kept


def test_a_strangers_message(stranger):
    stranger.socket.send('{"type": "open"}'.ljust(STUDENT_MESSAGE_CHARACTERS))
    assert stranger.receive()["step"] == 0
    stranger.socket.send('{"type": "open"}'.ljust(STUDENT_MESSAGE_CHARACTERS + 1))
    assert "6,000,000 characters" in stranger.receive()["detail"]
    assert stranger.do("step", unit="batch")["step"] == 1


def test_a_servers_limits():
    settings = {
        "MAX_BODY_BYTES": 500,
        "MAX_SOCKETS": 2,
        "MAX_UNFINISHED_JOBS": 2,
        "JOB_WORKERS": 0,
    }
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
        first.socket.send(" " * 501)
        with pytest.raises(ConnectionClosedError, match=r"1009 .* 500 bytes"):
            first.receive()
