import numpy as np
import pytest

from backprop_lab.data.builtin import BUILTINS
from backprop_lab.data.dataset import split
from backprop_lab.data.features import FEATURES
from tests.support.runs import problem_of, run_of


def dataset(**data):
    return problem_of({"data": data}).dataset


@pytest.mark.parametrize("name", BUILTINS)
def test_every_set_trains_with_its_defaults(name):
    before, after = (run_of({"data": {"builtin": name}}, n).look().figures for n in (0, 8))
    assert after.train_loss < before.train_loss


@pytest.mark.parametrize("name", ["iris", "penguins"])
def test_tables_are_standardised_on_their_training_rows_alone(name):
    table = dataset(builtin=name)
    x = table.arrays("float64")[0][:, 1:]
    np.testing.assert_allclose(x[: table.train].mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(x[: table.train].std(axis=0), 1)
    assert np.abs(x.mean(axis=0)).max() > 1e-3


def test_the_tables_hold_their_published_classes():
    assert np.bincount(dataset(builtin="iris").labels).tolist() == [50, 50, 50]
    assert np.bincount(dataset(builtin="penguins").labels).tolist() == [151, 68, 123]


def test_xor_is_its_four_rows_in_order():
    xor = dataset(builtin="xor", size=200)
    assert np.hstack([xor.coordinates, xor.y]).tolist() == [
        [0, 0, 0],
        [0, 1, 1],
        [1, 0, 1],
        [1, 1, 0],
    ]


def test_optional_inputs():
    points = dataset(features=list(FEATURES))
    a, b = points.coordinates.T
    expected = [np.ones(500), a, b, a * a, b * b, a * b, np.sin(a), np.sin(b)]
    np.testing.assert_array_equal(points.arrays("float64")[0].T, expected)


def test_size_test_share_noise_and_seed():
    plain = dataset(size=81, test_fraction=0.2)
    assert (plain.size, plain.train) == (81, 65)
    jitter = dataset(size=4000, noise=0.1).coordinates - dataset(size=4000).coordinates
    assert jitter.std() == pytest.approx(0.5, rel=0.05)
    assert not np.array_equal(dataset(seed=1).coordinates, dataset().coordinates)


def test_noise_moves_only_the_targets_of_a_regression():
    clean, noisy = dataset(builtin="wave"), dataset(builtin="wave", noise=0.2)
    assert np.array_equal(clean.coordinates, noisy.coordinates)
    assert (noisy.y - clean.y).std() == pytest.approx(0.2, rel=0.15)


@pytest.mark.parametrize("seed", range(10))
def test_a_split_keeps_each_class_in_proportion(seed):
    labels = np.repeat([0, 1, 2, 3], [80, 15, 4, 1])
    rows, train = split(labels, 100, 0.25, seed)
    assert sorted(rows) == list(range(100))
    assert np.abs(np.bincount(labels[rows[:train]]) - 0.75 * np.bincount(labels)).max() <= 1
    assert 3 in labels[rows[:train]]
