import numpy as np
import pytest

from backprop_lab.data.digits import read_digits
from backprop_lab.data.drawing import digit_from_strokes
from backprop_lab.engine.evaluation import Chunks
from backprop_lab.engine.matrices import with_ones
from backprop_lab.runs.presets import PRESETS
from tests.support.runs import run_of


def arc(x, y, width, height, start, end):
    """Part of an ellipse, in degrees clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 24))
    return list(zip(x + width * np.cos(angles), y + height * np.sin(angles), strict=True))


WRITTEN = [
    [arc(5, 5, 3.4, 5, 0, 360)],
    [[(5.5, 0), (4.5, 10)]],
    [[*arc(4.5, 2.8, 3, 2.8, 200, 400), (1, 9.6), (9, 9.4)]],
    [arc(4.5, 2.4, 3, 2.4, 210, 450) + arc(4.5, 7.4, 3.4, 2.6, 270, 510)],
    [[(2.5, 0), (1, 5.5), (8, 5.2)], [(7, 0), (6.3, 10)]],
    [[(3, 0.3), (2.3, 4.4), *arc(4, 7, 3.2, 3, 250, 510)], [(3, 0.3), (8.5, 0)]],
    [[(6.5, 0), (3.5, 3), *arc(5, 7.4, 2.9, 2.6, 190, -170)]],
    [[(1, 0.3), (8, 0), (4, 10)]],
    [arc(5.4, 2.3, 2.6, 2.3, 0, 360), arc(4.6, 7.3, 2.7, 2.7, 0, 360)],
    [arc(4.6, 2.5, 2.8, 2.5, 0, 360), [(7.4, 1.5), (6, 10)]],
]


def moved(strokes, scale, across, down):
    return [[(x * scale + across, y * scale + down) for x, y in stroke] for stroke in strokes]


def picture(strokes):
    return digit_from_strokes(strokes, 28).reshape(28, 28)


@pytest.mark.parametrize("name", ["digits20", "digits28"])
def test_a_trained_network_reads_digits_of_any_size_and_place(name):
    run = run_of(PRESETS[name].spec, epochs=15)
    problem, digits = run.problem, run.problem.dataset
    for place in (1, 0, 0), (0.01, 0.8, 0.1), (37, -500, 1200):
        drawn = [digit_from_strokes(moved(one, *place), digits.image_side) for one in WRITTEN]
        x = with_ones(digits.encode(np.array(drawn))).astype(run.theta.dtype)
        outputs = Chunks(problem.architecture, run.theta, x).outputs()
        assert digits.classify(outputs).tolist() == list(range(10))


@pytest.mark.parametrize("strokes", WRITTEN)
def test_a_drawing_is_fitted_centred_and_smooth(strokes):
    ink = picture(strokes)
    assert max(ink.any(axis=0).sum(), ink.any(axis=1).sum()) == 20
    centre = (np.indices(ink.shape) * ink).sum(axis=(1, 2)) / ink.sum()
    assert np.abs(centre - 14).max() <= 0.51
    assert ink.max() == 255
    assert len(np.unique(ink)) > 10
    assert np.array_equal(digit_from_strokes(strokes, 20), ink[4:24, 4:24].ravel())


def test_the_pen_leaves_as_much_ink_as_mnist_has():
    drawn = np.mean([picture(strokes) for strokes in WRITTEN])
    assert drawn == pytest.approx(read_digits(28)[0].mean(), rel=0.1)


def test_the_pen_lifts_between_strokes():
    assert not picture([[(0, 0), (0, 9)], [], [(9, 0), (9, 9)]])[:, 10:18].any()


@pytest.mark.parametrize("strokes", [[[(3, 4)]], [[(3, 4)] * 5, [(3, 4)]]])
def test_a_dot_stays_a_dot(strokes):
    ink = picture(strokes)
    assert ink[14, 14] > 200
    assert ink.sum() == ink[12:17, 12:17].sum()


@pytest.mark.parametrize("reach", [1e-300, 1.7e308])
def test_extreme_units(reach):
    assert np.array_equal(picture([[(-reach, 0), (reach, 0)]]), picture([[(0, 0), (1, 0)]]))


@pytest.mark.parametrize("strokes", [[], [[]]])
def test_no_strokes_leave_the_paper_blank(strokes):
    assert digit_from_strokes(strokes, 20).tolist() == [0] * 400
