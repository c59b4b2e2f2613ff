import json
import subprocess

import numpy as np
import pytest

from backprop_lab.base.errors import RefusedError
from backprop_lab.teaching.diagnosis.reading import MAX_CHARACTERS, read_pasted


def matrices(scale):
    random = np.random.default_rng(0)
    return [scale * random.uniform(-1, 1, shape) for shape in [(3, 14), (2, 4), (2, 1)]]


def assert_reads(text, arrays, names=None):
    blocks = read_pasted(text)
    assert [block.values.shape for block in blocks] == [array.shape for array in arrays], text
    for block, array in zip(blocks, arrays, strict=True):
        assert (abs(block.values - array) <= 1.001 * block.resolution + 1e-15 * abs(array)).all()
        assert block.resolution.max() <= max(5.1e-5, 1e-3 * abs(array).max())
    assert names is None or [block.name for block in blocks] == names


NAMES = ["dW1", "dW2", "db2"]
SCALES = [1, 1e-5, 3000]
PYTHON = {
    "list": repr,
    "tuple": lambda ms: repr(tuple(ms)),
    "prints": lambda ms: "\r\n".join(map(str, ms)),
    "one print": lambda ms: " ".join(map(str, ms)),
    "json": lambda ms: json.dumps([m.tolist() for m in ms], indent=1),
    "scalars": lambda ms: repr([[list(row) for row in m] for m in ms]),
    "%g": lambda ms: "\n\n".join("\n".join(" ".join(f"{v:g}" for v in r) for r in m) for m in ms),
    "named dict": lambda ms: repr(dict(zip(NAMES, ms, strict=True))),
    "named lines": lambda ms: "\n".join(f"{n} {m}" for n, m in zip(NAMES, ms, strict=True)),
    "named prompts": lambda ms: "\n".join(
        f">>> x = f(1, 2)\n>>> {n}\n{m!r}" for n, m in zip(NAMES, ms, strict=True)
    ),
}


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("way", PYTHON)
def test_what_python_prints(way, scale):
    arrays = matrices(scale)
    assert_reads(PYTHON[way](arrays), arrays, NAMES if "named" in way else [None] * 3)


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout


@pytest.mark.slow
@pytest.mark.parametrize("scale", SCALES)
def test_what_node_prints(scale):
    arrays = matrices(scale)
    named = json.dumps({n: m.tolist() for n, m in zip(NAMES, arrays, strict=True)})
    for shown in ["g", "JSON.stringify(g)", "util.inspect(g, {colors: true})"]:
        assert_reads(output("node", "-e", f"g = {named}; console.log({shown})"), arrays, NAMES)
    typed = output("node", "-e", f"console.log({named}.dW2.map(r => Float64Array.from(r)))")
    assert_reads(typed, arrays[1:2])
    with pytest.raises(RefusedError, match="stringify"):
        read_pasted(output("node", "-e", f"console.log([{named}])"))


@pytest.mark.slow
@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize(
    "style", ["format short", "format long", "format short g", "fixed_point_format(true)"]
)
def test_what_octave_prints(style, scale):
    arrays = matrices(scale)
    setup = "".join(
        f"{n} = {json.dumps(m.tolist()).replace('],', '];')};"
        for n, m in zip(NAMES, arrays, strict=True)
    )
    shown = "dW1, dW2, db2, c = {dW1, dW2, db2}, s.dW1 = dW1; s.dW2 = dW2; s.db2 = db2"
    text = output("octave", "-qf", "--eval", f"{style}; {setup} {shown}")
    assert_reads(text, arrays * 3, NAMES + ["c"] * 3 + NAMES)


MATLAB = """>> grad

grad =

   1.0e-03 *

  Columns 1 through 2

    0.1234   -0.5000
         0    0.0001

  Column 3

    0.7000
   -0.2500

s =

  struct with fields:

    db1: [2×1 double]
"""


def test_matlab_scale_factors_and_columns():
    grad, after = read_pasted(MATLAB.partition("s =")[0] + "    0.5000")
    assert grad.name == "grad"
    assert grad.values.tolist() == [[1.234e-4, -5e-4, 7e-4], [0, 1e-7, -2.5e-4]]
    assert grad.resolution == pytest.approx(np.full((2, 3), 5e-8))
    assert after.values.tolist() == [0.5]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "0.weight tensor([[ 0.1, -0.2]], grad_fn=<MmBackward0>)\n"
            "0.bias tensor([0.3], device='cuda:0', dtype=torch.float64)",
            [("0.weight", [[0.1, -0.2]]), ("0.bias", [0.3])],
        ),
        ("Layer 1: 0.1, 0.2\nLayer 2\n−3e-2", [("Layer 1", [0.1, 0.2]), ("Layer 2", [-0.03])]),
        ("dW[1] = [1 2; 3 4]", [("dW[1]", [[1, 2], [3, 4]])]),
        ("g{1} =\n 1 2\n\ng{2} =\n 3", [("g{1}", [1, 2]), ("g{2}", [3])]),
        ("{ dW2: [ 0.1, 0.2 ], db2: -0.3 }", [("dW2", [0.1, 0.2]), ("db2", [-0.3])]),
        ("In [3]: f(2)\nOut[3]: array([1., 2.], dtype=float32)", [(None, [1, 2])]),
        ("[{'W': [1], 'b': 2}, {'W': [3]}]", [("W", [1]), ("b", [2]), ("W", [3])]),
    ],
)
def test_names_and_shapes(text, expected):
    assert [(block.name, block.values.tolist()) for block in read_pasted(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[0.5 0.12345678 0.]", [5e-9] * 3),
        ("0.12345 0.0012345 0.5", [5e-6, 5e-8, 5e-6]),
        ("[1.2345e-01, 1.0000e-05]", [5e-6, 5e-10]),
        ("[0.123456] [0. 0.]", [5e-7] * 2),
        ("[0.123456] [1. 0.]", [5e-7] * 2),
        ("0 0.0", [5e-5] * 2),
    ],
)
def test_resolution(text, expected):
    assert read_pasted(text)[-1].resolution == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[0.1, nan]", "NaN"),
        ("-Inf 2", "NaN"),
        ("[0.1, null]", "null"),
        (repr(np.ones((50, 50))), "cut short"),
        (MATLAB, "celldisp"),
        ("hello", "no numbers"),
        ("[[1, 2]", "never closed"),
        ("[1 2; 3]", "differ in length"),
        ("Columns 3 and 4:\n1 2", "missing"),
        ("1e999", "too large"),
        ("[" * 5000, "too deeply"),
        ("1" * (MAX_CHARACTERS + 1), "smaller network"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals(text, cause):
    with pytest.raises(RefusedError, match=f"gradient: .*{cause}"):
        read_pasted(text)
