import pytest

from backprop_lab.runs.slicer import Slicer


class Steps:
    """Steps that each take the same made-up time, on a clock that ticks only so often."""

    def __init__(self, seconds_each, tick=1e-9, end=10**9):
        self.seconds_each, self.tick, self.end, self.strides = seconds_each, tick, end, []

    def make(self, count):
        self.strides.append(min(count, self.end - sum(self.strides)))
        return self.strides[-1]

    def clock(self):
        return sum(self.strides) * self.seconds_each // self.tick * self.tick


@pytest.mark.parametrize("seconds_each", [2e-5, 1e-3, 5])
def test_a_slice_ends_within_a_step_of_its_time_and_soon_needs_few_strides(seconds_each):
    steps, slicer = Steps(seconds_each), Slicer()
    for most_strides in (8, 2, 2):
        began, before = steps.clock(), len(steps.strides)
        slicer.work(steps.make, 0.003, steps.clock)
        assert 0.003 <= steps.clock() - began < 0.003 + 1.01 * seconds_each
        assert len(steps.strides) - before <= most_strides


@pytest.mark.parametrize("seconds", [0, -3])
def test_one_step_is_made_even_with_no_time_left(seconds):
    steps = Steps(1)
    Slicer().work(steps.make, seconds, steps.clock)
    assert steps.strides == [1]


def test_a_slice_ends_when_the_steps_do():
    steps = Steps(0, end=1000)
    Slicer().work(steps.make, 60, steps.clock)
    assert sum(steps.strides) == 1000


def test_a_coarse_clock_does_not_lead_to_a_huge_stride():
    steps = Steps(0.01, tick=1 / 64)
    Slicer().work(steps.make, 0.25, steps.clock)
    assert steps.clock() < 0.5
