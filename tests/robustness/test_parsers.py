"""Damaged files and text are read or refused. Any other error, or a crash, fails the test."""

import io
import json
import random
import tomllib
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from openpyxl import Workbook
from pydantic import ValidationError
from scipy.io import savemat

from backprop_lab.base.errors import RefusedError
from backprop_lab.calls.files import import_run_file, read_upload, write_run_file
from backprop_lab.data.tables.errors import TableError
from backprop_lab.data.tables.reading import ReadOptions
from backprop_lab.data.tables.table import Table
from backprop_lab.exports.loading.reading import read_weights
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.snapshot import Snapshot, restore, take_snapshot
from backprop_lab.runs.spec import Spec
from backprop_lab.teaching.diagnosis.diagnose import diagnose
from backprop_lab.teaching.lessons.lesson import Lesson
from backprop_lab.teaching.lessons.library import BUILT_IN, read_lesson
from backprop_lab.teaching.lessons.vetting import faults
from tests.robustness.chance import SEEDS, damaged, muddled
from tests.support.runs import run_of

LIMITS = Limits(max_examples=2000, max_parameters=2000, max_upload_bytes=2**20)
CSV = b'size,"the, colour",y\n1.5,red,0\n2,blue,1\n,red,1\n4e1,blue,0\n5,"red",1\n'
TEXTS = [
    CSV,
    "Notes\n\na;b;c\n1,5;1.200,25;ja\n2,5;3 %;nein\n−3;4;ja\n".encode("utf-16"),
    b"# x y\n 1.0   2.0  a\n 3.0  NA   b\n 5.0   6.0  a\n",
    b"@relation r\n@attribute x real\n@attribute y {a,'b c'}\n@data\n1,a\n?,'b c'\n3,a\n",
]
EXAMPLES = {"X": np.arange(8.0).reshape(4, 2), "y": np.array(["a", "b", "a", "b"])}
WEIGHTS = {"Theta1": np.ones((2, 3)), "Theta2": np.ones((1, 3), "f4")}
PASTED = [
    "dW1 = [[0.3363 -0.5381]]\ndb1 = [0.6726]",
    "Theta1_grad =\n\n   1.0e-01 *\n\n  Columns 1 through 2\n\n 6.7 3.3\n\n  Column 3\n\n -5.3\n",
    ">>> g\n{'W': tensor([[3.3e-01, -5.3e-01]]), 'b': array([np.float64(0.67)], dtype=float32)}",
]


@pytest.fixture(params=SEEDS)
def chance(request):
    return random.Random(request.param)


def written(save, *arguments, **options):
    save(file := io.BytesIO(), *arguments, **options)
    return file.getvalue()


def array_files(arrays):
    mats = [written(savemat, arrays, do_compression=packed) for packed in (False, True)]
    return [*mats, written(np.savez, **arrays), written(np.savez_compressed, **arrays)]


@cache
def table_files():
    book = Workbook()
    for row in [["a", "y"], [1.5, "u"], [2, "v"]]:
        book.active.append(row)
    npy = written(np.save, EXAMPLES["X"])
    return [*TEXTS * 3, *array_files(EXAMPLES), npy, written(book.save)]


def upload(data):
    description, stored = read_upload(data, "t", ReadOptions(), LIMITS, pack=True)
    json.dumps(description, allow_nan=False, ensure_ascii=False).encode()
    return Table.from_bytes(stored)


def train_on(table):
    Run(resolve(Spec(data={"upload": "t"}), LIMITS, lambda _: table)).advance(2)


def refusals(read, inputs, errors=RefusedError):
    """How many of the inputs were refused."""
    count = 0
    for each in inputs:
        try:
            read(each)
        except errors:
            count += 1
        except Exception as error:
            error.add_note(repr(each)[:3000])
            raise
    return count


def test_tables(chance):
    files = [damaged(chance, data) for data in table_files() * 12]
    assert 0 < refusals(lambda data: train_on(upload(data)), files) < len(files)


def test_weights(chance):
    files = [damaged(chance, data) for data in array_files(WEIGHTS) * 40]
    assert refusals(
        lambda data: json.dumps(read_weights(data, LIMITS).theta, allow_nan=False), files
    )


@pytest.mark.parametrize("read", [upload, lambda data: read_weights(data, LIMITS)])
def test_no_type_code_in_a_matlab_file_crashes_scipy(read):
    data = written(savemat, EXAMPLES | {"Theta1": WEIGHTS["Theta1"]})
    places = range(128, len(data), 4)
    assert refusals(read, (data[:n] + bytes([b]) + data[n + 1 :] for n in places for b in (0, 99)))


def test_stored_tables(chance):
    stored = upload(CSV).to_bytes()
    files = [damaged(chance, stored) for _ in range(300)]
    errors = TableError, RefusedError
    assert refusals(lambda data: train_on(Table.from_bytes(data)), files, errors)


def test_run_files(chance):
    table = upload(CSV)
    saved = write_run_file(b'{"spec": {"data": {"upload": "t"}}}', LIMITS, lambda _: table)
    files = [damaged(chance, saved) for _ in range(60)]
    files += [json.dumps(muddled(chance, json.loads(saved))).encode() for _ in range(60)]
    assert refusals(lambda data: import_run_file(data, LIMITS), files)


def test_snapshots(chance):
    def use(document):
        run = restore(Snapshot.model_validate(document), LIMITS)
        for step in (run.step + 3, 1):
            run.seek(step)
            run.look()
        take_snapshot(run)

    run = run_of({"data": {"builtin": "xor"}, "training": {"optimizer": "adam"}}, 3)
    saved = take_snapshot(run).model_dump() | {"edits": [{"step": 2, "batch_size": 1}]}
    documents = [muddled(chance, saved) for _ in range(100)]
    for name in ["state", "history"] * 20:
        text = damaged(chance, saved[name].encode()).decode(errors="replace")
        documents.append(saved | {name: text})
    assert 0 < refusals(use, documents, (RefusedError, ValidationError)) < len(documents)


def test_pasted_gradients(chance):
    spec = Spec(data={"x": [[0.5, -0.8]], "y": [[1]]}, network={"theta": [[[0.3, -0.6, 0.9]]]})
    texts = [damaged(chance, text.encode()).decode(errors="replace") for text in PASTED * 25]
    assert 0 < refusals(lambda text: diagnose(spec, text, LIMITS), texts) < len(texts)


def test_lesson_files(chance, tmp_path):
    text = chance.choice(sorted(BUILT_IN.glob("0[1-3]*.toml"))).read_bytes()

    def read(data):
        (path := tmp_path / "lesson.toml").write_bytes(data)
        list(faults(read_lesson(path), LIMITS, [0]))

    def vet(document):
        with suppress(ValidationError):
            list(faults(Lesson.model_validate(document), LIMITS, [0]))

    head = b'title="a"\nsummary="a"\nsteps=[{heading="a", text="a"}]\n'
    known = [b"a = " + b"[" * 5000, head + b"runs.main.network = [0]"]
    refusals(vet, [muddled(chance, tomllib.loads(text.decode()) | {"id": "a"}) for _ in range(8)])
    assert refusals(read, known + [damaged(chance, text) for _ in range(8)])
