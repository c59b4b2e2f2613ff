import subprocess
import sys

import numpy as np
import pytest

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.builtin import BUILTINS
from backprop_lab.runs.presets import PRESETS
from tests.support.runs import ROOT, problem_of, run_of

SIZES = {"digits20": (400, 25, 10), "digits28": (784, 128, 10)}


def dataset(name, **data):
    return problem_of({"data": {"builtin": name, **data}}).dataset


@pytest.mark.parametrize("name", SIZES)
def test_the_inputs_are_the_pixels_over_255(name):
    problem = problem_of({"data": {"builtin": name}})
    digits = problem.dataset
    assert problem.architecture.sizes == SIZES[name]
    assert digits.image_side**2 == BUILTINS[name].image_side ** 2 == len(digits.inputs)
    assert (digits.coordinates.dtype, digits.standardised) == (np.uint8, False)
    assert np.array_equal(problem.arrays[0][:, 1:], digits.coordinates / 255)
    assert digits.outputs == tuple("0123456789")
    assert np.bincount(digits.labels[: digits.train]).tolist() == [400] * 10
    assert np.bincount(digits.labels[digits.train :]).tolist() == [100] * 10


def test_the_small_pictures_are_the_centres_of_the_large():
    large = dataset("digits28").coordinates.reshape(-1, 28, 28)
    assert np.array_equal(large[:, 4:24, 4:24].reshape(-1, 400), dataset("digits20").coordinates)


def test_size_and_noise():
    clean, noisy = dataset("digits20", size=200), dataset("digits20", size=200, noise=0.1)
    assert np.bincount(clean.labels).tolist() == [20] * 10
    grey = (clean.coordinates > 60) & (clean.coordinates < 195)
    jitter = noisy.coordinates[grey].astype(int) - clean.coordinates[grey]
    assert jitter.std() == pytest.approx(12.75, rel=0.05)
    assert dataset("digits20", size=10**6).size == 5000


def test_pictures_have_no_inputs_to_choose():
    assert BUILTINS["digits20"].features == {}
    assert problem_of({"data": {"builtin": "digits20"}}).spec.data.features is None
    with pytest.raises(RefusedError, match="all its pixels"):
        dataset("digits20", features=["x1"])


def test_importing_reads_no_pictures():
    code = (
        "import backprop_lab.runs.problem, backprop_lab.data.drawing;"
        "import backprop_lab.data.digits as digits;"
        "assert not digits.read_digits.cache_info().currsize"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.parametrize("name", SIZES)
def test_the_presets_and_the_defaults_pass_90_percent(name):
    for spec in PRESETS[name].spec, {"data": {"builtin": name}}:
        assert run_of(spec, epochs=10).look().figures.test_accuracy > 0.91
