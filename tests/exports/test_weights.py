import random
from io import BytesIO

import numpy as np
import pytest
from scipy.io import loadmat

from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.exports.loading.reading import read_weights
from backprop_lab.exports.weights import to_mat, to_npz
from backprop_lab.runs.limits import Limits
from tests.support.runs import flat, outside, run_of
from tests.support.weights import mat, npz


@pytest.mark.parametrize("precision", ["float64", "float32"])
@pytest.mark.parametrize("write", [to_npz, to_mat])
@pytest.mark.parametrize("notation", ["theta", "wb"])
def test_weights_load_back_exactly(notation, write, precision):
    spec = {"network": {"hidden": [3, 1]}, "training": {"precision": precision}}
    run = run_of(spec, 1)
    theta = read_weights(write(run, notation), Limits()).theta
    assert (run_of(spec | {"network": {"theta": theta}}).theta == run.theta).all()


def test_the_libraries_read_the_files():
    run = run_of({"network": {"hidden": [3]}})
    for arrays in np.load(BytesIO(to_npz(run))), loadmat(BytesIO(to_mat(run))):
        assert (flat([arrays["Theta1"], arrays["Theta2"]]) == run.theta).all()


def test_the_coursera_weights_load():
    theta = read_weights(outside("coursera/ex4weights.mat").read_bytes(), Limits()).theta
    assert [np.shape(matrix) for matrix in theta] == [(25, 401), (10, 26)]


@pytest.mark.parametrize("write", [npz, mat])
class TestEitherFormat:
    def test_other_arrays_are_ignored(self, write):
        data = write(note="hello", Theta1=np.array([[1, 2]]), more={"a": 1})
        assert read_weights(data, Limits()).theta == [[[1.0, 2.0]]]

    @pytest.mark.parametrize(
        ("arrays", "cause"),
        [
            ({"X": np.ones((1, 2))}, "name them Theta1"),
            ({"Theta1": np.ones((1, 2)), "Theta3": np.ones((1, 2))}, "no Theta2"),
            ({"Theta1": np.ones((3, 2)), "Theta2": np.ones((1, 3))}, "Theta2 needs 4 columns"),
            ({"Theta1": np.ones((2, 2, 2))}, "must be a matrix"),
            ({"Theta1": np.ones((0, 2))}, "must be a matrix"),
            ({"Theta1": np.array([[np.nan, 1]])}, "only finite numbers"),
            ({"Theta1": np.array([[1j, 1]])}, "must be a matrix"),
            ({"Theta1": np.array([[1, "a"]], object)}, "must be a matrix"),
        ],
    )
    def test_what_is_not_a_network_is_refused(self, write, arrays, cause):
        with pytest.raises(RefusedError, match=cause):
            read_weights(write(**arrays), Limits())

    @pytest.mark.parametrize("side", [11, 500])
    def test_a_small_file_of_large_arrays_is_refused(self, write, side):
        limits = Limits(max_parameters=100, max_upload_bytes=10_000)
        with pytest.raises(OverLimitError, match=r"parameters|unpacked"):
            read_weights(write(Theta1=np.zeros((side, side))), limits)


@pytest.mark.parametrize("write", [to_npz, to_mat])
def test_a_damaged_file_is_read_or_refused(write):
    data, chance, refused = write(run_of({"network": {"hidden": [1]}})), random.Random(0), 0
    for _ in range(1500):
        damaged = bytearray(data[: chance.choice([len(data), chance.randint(1, len(data))])])
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        try:
            assert np.isfinite(flat(read_weights(bytes(damaged), Limits()).theta)).all()
        except RefusedError:
            refused += 1
    assert 500 < refused < 1500
