"""Near an overflow, some steps may be finite and others not. Being watched must change nothing."""

import pytest

from backprop_lab.runs.limits import Limits
from backprop_lab.runs.snapshot import Snapshot, restore
from tests.support.labs import DrivenLab
from tests.support.runs import EXPLODING, run_of

# Steps 453 and 454 overflow, 455 and 456 do not, and every later one does.
FLICKERING = EXPLODING | {"training": {"learning_rate": 0.3, "batch_size": 1}}
# The sum of the losses overflows from step 5 to about step 250, while the typed bias shrinks.
SPIKED = {
    "spec": {
        "data": {"x": [[1]] * 500, "y": [[0]] * 500},
        "network": {"output": "linear", "theta": [[[0, 0]]]},
        "training": {"batch_size": 1, "learning_rate": 0.005},
    },
    "edits": [{"step": 5, "weights": [{"matrix": 0, "row": 0, "column": 0, "value": 1e154}]}],
}


def opened(clock, **source):
    lab = DrivenLab(clock)
    lab.do("open", **source)
    return lab


def place(frames):
    return frames[-1]["step"], frames[-1]["phase"], frames[-1]["diverged"]


def test_step_never_goes_back_and_ends_where_playing_does(clock):
    lab = opened(clock, spec=FLICKERING)
    lab.do("seek", step=451)
    steps = [lab.do("step", unit="batch")[-1]["step"] for _ in range(4)]
    assert steps == [452, 455, 456, 456]
    assert run_of(FLICKERING, 10).step == 456


def test_a_run_ends_at_the_same_step_after_it_has_been_saved_and_opened(clock):
    lab = opened(clock, spec=FLICKERING)
    lab.do("seek", step=455)
    lab = opened(clock, snapshot=lab.do("snapshot")[0]["snapshot"])
    assert place(lab.do("play")) == (run_of(FLICKERING, 10).step, "all", True)


@pytest.mark.parametrize(("unit", "phase"), [("batch", "all"), ("phase", "update")])
def test_back_passes_over_steps_that_overflow(clock, unit, phase):
    lab = opened(clock, spec=FLICKERING)
    lab.do("seek", step=455, phase="input")
    assert place(lab.do("back", unit=unit)) == (452, phase, False)


def test_stepping_off_the_last_finite_step_does_not_start_it_again(clock):
    lab, last = opened(clock, spec=EXPLODING), run_of(EXPLODING, 1000).step
    lab.do("seek", step=last, phase="update")
    assert place(lab.do("step", unit="phase")) == (last, "all", True)


@pytest.mark.parametrize("target", [80, 120, 300])
def test_a_seek_into_an_overflow_stops_at_the_same_place_drawn_or_not(clock, target):
    clock.step_seconds, ends = 0.01, []
    for is_watched in (True, False):
        lab = opened(clock, **SPIKED)
        lab.acknowledges = is_watched
        # Unless these two frames are acknowledged, no more are drawn.
        for _ in range(2):
            lab.do("pause")
        lab.send("seek", step=target, phase="cost")
        lab.run_for(60)
        ends.append(lab.do("snapshot")[0]["snapshot"])
    assert ends[0] == ends[1]


def test_drawing_does_not_carry_a_paced_run_past_its_last_epoch(clock):
    """The losses overflow for most of the first epoch, but not at its end."""
    spec = SPIKED["spec"] | {"training": {"batch_size": 1, "learning_rate": 0.0035}}
    lab = opened(clock, spec=spec, edits=SPIKED["edits"])
    lab.send("play", epochs_per_second=0.1, until_epoch=1)
    assert place(lab.run_for(60)) == (500, "all", False)


def test_every_snapshot_of_a_playing_run_can_be_opened(clock):
    lab = opened(clock, spec=EXPLODING | {"training": {"learning_rate": 1, "batch_size": 1}})
    lab.acknowledges = False
    lab.send("play", epochs_per_second=None)
    for _ in range(100):
        lab.send("snapshot")
        for reply in lab.run_for(0.005):
            if "snapshot" in reply:
                restore(Snapshot.model_validate(reply["snapshot"]), Limits())
    assert lab.lab.player.run.diverged


def test_an_edit_while_playing_is_not_blamed_for_an_overflow_that_was_there(clock):
    lab = opened(clock, **SPIKED)
    lab.acknowledges = False
    for _ in range(2):
        lab.do("pause")
    lab.send("play", epochs_per_second=0.1)
    lab.run_for(0.5)
    assert 5 < lab.step < 100
    assert lab.do("edit", change={"learning_rate": 0.001}) == []
    assert lab.lab.player.run.stretch.tuning.learning_rate == 0.001
