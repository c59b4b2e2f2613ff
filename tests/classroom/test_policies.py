"""What a class lets each kind of lab do, and what it hears of them, on a made-up clock."""

import json
from types import SimpleNamespace

import pytest

from backprop_lab.data.tables.table import no_tables
from backprop_lab.live.feed import Feed
from backprop_lab.runs.limits import Limits
from backprop_lab.server.classroom.policies import Room, Screen, TeacherPolicy, WatcherPolicy
from backprop_lab.server.classroom.student_policy import SAVE_WHILE_PLAYING, StudentPolicy
from tests.support.labs import DrivenLab

SMALL = {"network": {"hidden": [3]}}


@pytest.fixture
def year():
    ada = SimpleNamespace(name="Ada", removed=False, token_hash="hash")
    return Room("year", roster={"ada": ada})


def join(clock, policy):
    policy.room.policies.add(policy)
    policy.refresh()
    lab = DrivenLab(clock, policy)
    assert lab.run_for(1)[0]["class"]["role"] == policy.role
    return lab


@pytest.fixture
def ada(clock, year):
    lab = join(clock, StudentPolicy(year, "ada", "hash", None, 0))
    lab.do("open", spec={})
    return lab


def change(room, **switches):
    room.control, room.version = room.control.model_copy(update=switches), room.version + 1
    for policy in room.policies:
        policy.refresh()


def report(lab):
    """Asks for a report and takes it away, as the hub does."""
    lab.policy.wants_report = True
    lab.run_for(0.01)
    taken, lab.policy.pending = lab.policy.pending, None
    return taken


def test_a_pause_stops_a_playing_run_until_it_is_lifted(year, ada):
    ada.do("play", epochs_per_second=2)
    change(year, paused=True)
    step = ada.step
    assert ada.run_for(3600)[0]["class"]["paused"]
    assert ada.step == step
    change(year, paused=False)
    ada.run_for(1)
    assert 50 <= ada.step - step <= 65


def test_a_seek_waits_for_the_pause_to_end_and_holds_up_no_command(year, ada):
    change(year, paused=True)
    ada.send("seek", step=500)
    ada.run_for(3600)
    assert ada.do("snapshot")[0]["snapshot"]["step"] == 0
    change(year, paused=False)
    assert ada.run_for(1)[-1]["step"] == 500


def test_an_idle_tab_does_not_save_again_when_the_class_changes(year, ada):
    ada.do("seek", epoch=1)
    assert json.loads(report(ada).run.moment)["snapshot"]["step"] == 25
    change(year, paused=True)
    ada.run_for(3600)
    assert report(ada) is None


def test_a_playing_run_is_summarised_each_time_but_saved_only_now_and_then(ada):
    ada.do("play", epochs_per_second=1)
    assert report(ada).run
    ada.run_for(SAVE_WHILE_PLAYING - 0.5)
    early = report(ada)
    assert (json.loads(early.summary)["playing"], early.run) == (True, None)
    ada.run_for(1)
    assert report(ada).run


def test_a_student_who_is_removed_while_playing_keeps_the_last_of_their_run(year, ada):
    ada.do("snapshot", kept_as="mine")
    ada.do("play", epochs_per_second=1)
    year.roster["ada"].removed = True
    change(year)
    assert ada.run_for(1) == [{"type": "class", "class": None}]
    id, run = ada.policy.pending.last_of
    assert (id, json.loads(run.moment)["snapshot"]["step"]) == ("mine", ada.step)
    assert ada.lab.is_over


def test_a_follower_is_sent_each_screen_once_and_then_their_own_run_whole(clock, year, ada):
    teacher = join(clock, TeacherPolicy(year, year.id))
    teacher.do("open", spec=SMALL)
    change(year, following=True)
    teacher.policy.watch(True)
    screen = Screen.model_validate_json(report(teacher).moment)
    year.feeds[year.id].show(*Feed.draw(screen, False, Limits(), no_tables))
    _, borrowed = ada.run_for(3600)
    assert borrowed["setup"]["sizes"] == [2, 3, 1]
    assert report(teacher) is None
    change(year, following=False)
    _, own = ada.run_for(3600)
    assert own["setup"]["sizes"] == [2, 4, 4, 1]


def test_the_class_follows_only_the_teachers_tab_that_asked(clock, year):
    tabs = {name: join(clock, TeacherPolicy(year, year.id)) for name in ("desk", "projector")}
    for name, tab in tabs.items():
        tab.do("open", spec={}, view={"page": {"leader": name}})
        tab.policy.watch(True)
    change(year, following=True, leader="projector")
    assert [name for name, tab in tabs.items() if report(tab)] == ["projector"]


def test_a_watcher_is_shown_the_tab_that_the_student_used_last(clock, year, ada):
    report(ada)
    later = join(clock, StudentPolicy(year, "ada", "hash", None, 0))
    later.do("open", spec=SMALL)
    report(later)
    watcher = join(clock, WatcherPolicy(year, "ada"))
    for tab in (ada, later):
        tab.policy.watch(True)
    assert report(ada) is None
    assert report(later).moment
    assert "watched" in watcher.do("open", spec={})[0]["detail"]
