"""Flow control, pacing and long moves, on a made-up clock."""

import pytest

from backprop_lab.base.errors import RefusedError
from backprop_lab.live.lab import Action, Wait
from tests.support.labs import TURN, DrivenLab
from tests.support.runs import EXPLODING, run_of

STEPS_AN_EPOCH = 25


@pytest.fixture
def lab(clock):
    opened = DrivenLab(clock)
    opened.do("open", spec={})
    return opened


def test_two_frames_wait_for_an_ack_and_then_the_newest_comes(lab):
    lab.acknowledges = False
    last = [lab.send("step", unit="epoch") for _ in range(20)][-1]
    assert [frame["epoch"] for frame in lab.run_for(60)] == [1, 2]
    lab.lab.acknowledge()
    assert [(frame["epoch"], frame["done"]) for frame in lab.run_for(60)] == [(20, last)]
    lab.lab.acknowledge()
    assert lab.lab.next_action(TURN) == Wait()


def test_acks_that_are_not_owed_earn_no_frames(lab):
    lab.acknowledges = False
    for _ in range(5):
        lab.lab.acknowledge()
        lab.send("step")
    assert len(lab.run_for(1)) == 2


def test_training_does_not_wait_for_drawing(lab):
    lab.acknowledges = False
    assert len(lab.do("play", epochs_per_second=None, until_epoch=40)) == 2
    assert lab.step == 40 * STEPS_AN_EPOCH


def test_a_hidden_tab_gets_no_frames_and_does_no_training(lab):
    lab.send("view", view={"visible": False})
    assert lab.do("play", epochs_per_second=None) == []
    assert (lab.step, lab.lab.next_action(TURN)) == (0, Wait())
    assert lab.do("view", view={"visible": True})[0]["playing"]


@pytest.mark.parametrize("pace", [0.1, 2, 30])
def test_the_pace_is_kept_and_never_exceeded(lab, clock, pace):
    began, rate = clock.now, pace * STEPS_AN_EPOCH
    lab.send("play", epochs_per_second=pace)
    for _ in range(100):
        lab.run_for(0.02)
        elapsed = clock.now - began
        assert (elapsed - 0.1) * rate <= lab.step <= elapsed * rate + 1.001


def test_slow_motion_shows_every_phase_on_time(lab):
    lab.send("play", phases_per_second=2)
    shown = [[frame["phase"] for frame in lab.run_for(0.5 - 1e-3)][-1] for _ in range(4)]
    assert shown == ["forward:2", "forward:3", "forward:4", "cost"]


def test_time_lost_under_load_is_not_made_up(lab, clock):
    lab.do("play", epochs_per_second=4)
    before = lab.step
    clock.now += 60
    lab.run_for(1)
    assert lab.step - before == pytest.approx(1.25 * 4 * STEPS_AN_EPOCH, abs=5)


@pytest.mark.parametrize(("frame_seconds", "frames"), [(0, 40), (0.1, 10 / 3)])
def test_frames_leave_two_thirds_of_the_time_for_training(lab, clock, frame_seconds, frames):
    clock.frame_seconds, clock.step_seconds = frame_seconds, 0.001
    lab.send("play", epochs_per_second=None)
    assert len(lab.run_for(3)) == pytest.approx(3 * frames, rel=0.15)
    assert lab.step * clock.step_seconds >= 1.95


def test_training_waits_for_a_turn_and_keeps_within_it(lab, clock):
    lab.do("play", epochs_per_second=None)
    lab.lab.has_turn = False
    assert lab.lab.next_action(TURN) == Wait(for_turn=True)
    lab.lab.has_turn, began = True, clock.now
    lab.lab.next_action(TURN).do()
    assert TURN <= clock.now - began < TURN + 1.01 * clock.step_seconds
    assert lab.lab.next_action(TURN) == Wait(for_turn=True)


def test_a_command_needs_a_turn_only_once_the_clients_share_is_spent(lab):
    lab.send("step"), lab.send("step")
    assert lab.lab.next_action(TURN, may_go_first=True).is_out_of_turn
    assert lab.lab.next_action(TURN, may_go_first=False) == Wait(for_turn=True)
    lab.lab.has_turn = True
    assert not lab.lab.next_action(TURN, may_go_first=False).is_out_of_turn


@pytest.mark.parametrize(("hidden", "is_heavy"), [([4], False), ([200, 100], True)])
def test_opening_and_all_the_work_of_a_large_run_are_heavy(lab, hidden, is_heavy):
    lab.send("open", spec={"network": {"hidden": hidden}})
    lab.send("play")
    for expected in (True, is_heavy, is_heavy):
        lab.lab.has_turn = True
        task = lab.lab.next_action(TURN)
        assert isinstance(task, Action)
        assert task.is_heavy == expected
        task.do()


@pytest.mark.parametrize(("step_seconds", "is_finished"), [(0.002, True), (1, False)])
def test_a_pause_gives_up_a_step_only_once_it_is_long(lab, clock, step_seconds, is_finished):
    lab.do("open", spec={"training": {"batch_size": 5 if is_finished else 1}})
    clock.step_seconds = step_seconds
    lab.send("step", unit="epoch"), lab.send("step", unit="epoch")
    pause = lab.send("pause")
    last = lab.run_for(1000)[-1]
    assert (last["epoch"], last["done"], last["busy"]) == (2 * is_finished, pause, False)


def test_only_a_slow_seek_shows_its_progress(lab):
    assert [frame["step"] for frame in lab.do("seek", step=150)] == [150]
    assert lab.do("seek", step=1000)[0]["busy"]


def test_a_resumed_page_does_not_see_the_step_before_its_seek(lab):
    lab.send("open", spec={})
    assert [frame["step"] for frame in lab.do("seek", step=50)] == [50]


@pytest.mark.parametrize("is_watched", [True, False])
def test_a_run_that_blows_up_ends_at_the_same_step_drawn_or_not(lab, clock, is_watched):
    lab.do("open", spec=EXPLODING)
    lab.acknowledges = is_watched
    lab.send("play", epochs_per_second=None)
    lab.run_for(60)
    assert not lab.lab.player.is_playing
    assert lab.step == run_of(EXPLODING, 1000).step


def test_a_run_holds_its_edits_and_a_refusal_holds_nothing_more(clock):
    held = []

    def hold(size):
        if size > 10**9:
            raise RefusedError("", "no room")
        held.append(size)

    lab = DrivenLab(clock, hold=hold)
    lab.do("open", spec={})
    opened = held[-1]
    lab.do("open", spec={})
    assert max(held) == held[-1] == opened > 0
    lab.do("edit", weight=500, change={"l2": 1})
    for kind, fields in [("edit", {"change": {"l2": 2}}), ("open", {"spec": {}})]:
        assert lab.do(kind, weight=10**9, **fields)[0]["detail"] == "no room"
        assert held[-1] == opened + 500
    assert lab.lab.player.run.stretch.tuning.l2 == 1


def test_a_seek_that_a_refused_command_ends_is_reported_as_done(lab):
    seek = lab.send("seek", step=10**9)
    while not lab.run_for(TURN / 10):
        pass
    error, frame = lab.do("seek", step=0, phase="sideways")
    assert error["type"] == "error"
    assert (frame["busy"], frame["done"], frame["step"]) == (False, seek, lab.step)
