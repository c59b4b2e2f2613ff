"""Nothing that a teacher or a classmate does costs a student their work."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.classes import TEACHER_KEY
from tests.support.school import School, join, leave
from tests.support.server import Server, eventually

pytestmark = pytest.mark.slow
KEY = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}


@pytest.fixture(scope="module")
def class_server():
    with Server(env=KEY) as server:
        yield server


@pytest.fixture
def room(visit, class_server):
    with School(visit, class_server) as school:
        yield school


def trained(lab, epoch):
    lab.play_to(epoch)
    return epoch, lab.text("train-loss")


def begin(lab, room, index):
    lab.press("Assignments")
    lab.choose(room.wall()["assignments"][index]["title"])


def test_a_set_up_a_lesson_and_a_challenge_each_put_the_last_run_aside(room):
    room.assign("challenge", data="blobs")
    room.assign("lesson", lesson="forward")
    ada = room.student("Ada")
    own = trained(ada, 7)
    room.do("PUT", "/setup", spec={"network": {"hidden": [3]}})
    expect(ada.field("Hidden layers")).to_have_value("3")
    begin(ada, room, 0)
    expect(ada.button("Hand in")).to_be_visible()
    attempt = trained(ada, 9)
    begin(ada, room, 1)
    expect(ada.field("Your answer")).to_be_visible()
    begin(ada, room, 0)
    ada.expect_moment(*attempt)
    expect(ada.page.locator(".lesson")).to_have_count(0)
    ada.open_run("Epoch 7")
    ada.expect_moment(*own)


def test_follow_me_keeps_a_half_typed_answer_and_giving_up_warns(room):
    ada = room.student("Ada")
    ada.page.goto(f"{room.url}/#lesson=forward")
    ada.field("Your answer").fill("12.")
    teacher = room.open_wall().another_tab(f"{room.url}/#teach={room.id}")
    teacher.press("Follow me")
    expect(ada.page.locator(".lesson")).to_be_hidden()
    teacher.press("Give back their work")
    expect(ada.field("Your answer")).to_have_value("12.")
    ada.press("Check", "Show the answer")
    expect(ada.page.get_by_role("alert")).to_contain_text("no mark")
    ada.press("Keep trying", "Show the answer", "Show it anyway")
    expect(ada.page.locator(".response.given")).to_be_visible()


def test_a_second_tab_overwrites_nothing(room):
    ada = room.student("Ada")
    first = trained(ada, 6)
    second = ada.another_tab(f"{room.url}/#spec={{}}")
    second.type("Hidden layers", "2")
    newer = trained(second, 11)
    expect(second.runs()).to_have_count(2)
    second.page.close()
    ada.neuron(2, 0).hover()
    third = ada.another_tab()
    third.expect_moment(*newer)
    third.open_run("Epoch 6")
    third.expect_moment(*first)


def test_the_class_follows_the_tab_in_which_the_button_was_pressed(room):
    ada, wall = room.student("Ada"), room.open_wall()
    labs = [wall.another_tab(f"{room.url}/#teach={room.id}") for _ in range(2)]
    moments = [trained(lab, epoch) for lab, epoch in zip(labs, (3, 5), strict=True)]
    for leader in 0, 1, 0:
        labs[leader].press("Follow me")
        ada.expect_moment(*moments[leader])
        idle = labs[1 - leader]
        expect(idle.page.locator(".class-bar")).to_contain_text("another of your labs")
        expect(idle.button("Give them a copy")).to_have_count(0)
        idle.neuron(2, 0).hover()
        labs[leader].press("Step")
        ada.expect_phase(
            labs[leader].page.locator("#phases [aria-current]").get_attribute("data-tip")
        )
        ada.expect_moment(*moments[leader])


def test_the_next_student_at_a_computer_inherits_nothing(room):
    ada = room.student("Ada")
    moment = trained(ada, 8)
    expect(ada.runs()).to_contain_text("Epoch 8")
    ada.press("Close")
    door = ada.another_tab(f"{room.url}/#lesson=forward&index=2")
    expect(door.page.locator(".lesson header")).to_contain_text("3 of")
    ada_id = room.id_of("Ada")
    leave(door, room)
    expect(ada.page.get_by_role("alert")).to_contain_text("no longer in the class")
    expect(ada.epoch).to_have_text("0")
    for tab in ada, door:
        assert ada_id not in tab.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    ben = join(door, room, "Ben")
    expect(ben.runs()).to_have_count(0)
    ben.page.goto(f"{room.url}/lessons")
    expect(ben.page.locator("#lessons li").first).not_to_contain_text("done")

    leave(ben, room)
    ben.press("I have a reconnect code")
    ben.type("Reconnect code", room.do("POST", f"/students/{ada_id}/claim")["code"])
    ben.expect_moment(*moment)
    ben.page.goto(f"{room.url}/lessons")
    expect(ben.page.locator("#lessons li").first).to_contain_text("2 of 5 steps done")


def test_a_removed_student_is_brought_back_or_erased(room):
    ada, wall = room.student("Ada"), room.open_wall()
    moment = trained(ada, 4)
    expect(ada.runs()).to_contain_text("Epoch 4")
    watcher = wall.another_tab(f"{room.url}/#watch={room.id}.{room.id_of('Ada')}")
    watcher.expect_moment(*moment)
    sockets = []
    watcher.page.on("websocket", sockets.append)

    def remove_and(action):
        wall.press("More…")
        wall.choose("Remove")
        expect(wall.page.locator("#sheet")).to_contain_text("marks leave the gradebook")
        wall.press("Remove")
        expect(ada.page.get_by_role("alert")).to_contain_text("no longer in the class")
        wall.press("Class")
        wall.choose("Removed students")
        wall.press(action)

    remove_and("Bring back…")
    expect(watcher.page.locator("#status")).to_contain_text("no longer in the class")
    expect(watcher.page.locator("#plane")).to_be_hidden()
    wall.press("Bring back")
    eventually(lambda: room.wall()["students"])
    ada.page.goto(f"{room.url}/class")
    ada.page.get_by_role("link", name="Go to my lab").click()
    ada.expect_moment(*moment)
    remove_and("Erase…")
    wall.press("Erase for good")
    eventually(lambda: not room.wall()["removed"])
    assert not sockets


def test_a_deleted_class_leaves_no_name_on_any_screen(room):
    room.student("Ada")
    wall = room.open_wall()
    room.change(projected=room.id_of("Ada"))
    projector = wall.another_tab(f"{room.url}/projector#class={room.id}")
    bodies = [lab.page.locator("body") for lab in (wall, projector)]
    for body in bodies:
        expect(body).to_contain_text("Ada")
    room.do("DELETE")
    for body in bodies:
        expect(body).not_to_contain_text(re.compile("Ada|Year 12"))
    expect(projector.page.locator("iframe")).to_have_count(0)


def test_a_restart_during_a_pause_keeps_the_epoch(visit):
    with Server(env=KEY) as server, School(visit, server) as room:
        ada = room.student("Ada")
        ada.press("Play")
        expect(ada.epoch).to_have_text(re.compile(r"\d\d"))
        with ada.page.expect_response(lambda reply: reply.request.method == "PUT"):
            room.change(paused=True)
            expect(ada.page.locator(".class-state")).to_contain_text("paused")
        ada.page.wait_for_timeout(1000)
        epoch = ada.epoch.inner_text()
        ada.page.get_by_label("Add a neuron to layer 2").dispatch_event("click")
        expect(ada.page.get_by_role("alert")).to_contain_text("paused")
        server.stop(kill=True)
        expect(ada.page.locator("#status")).to_contain_text("cannot be reached")
        server.start()
        expect(ada.page.locator("#status")).to_be_empty()
        expect(ada.epoch).to_have_text(epoch)
        room.change(paused=False)
        expect(ada.page.get_by_role("alert")).to_have_count(0)
        expect(ada.epoch).not_to_have_text(epoch)
        expect(ada.field("Hidden layers")).to_have_value("4,4")


def test_a_run_past_the_quota_says_so_and_costs_no_other_run(visit):
    small = KEY | {"BACKPROP_LAB_MAX_STORED_BYTES": str(5 * 2**20)}
    with Server(env=small) as server, School(visit, server) as room:
        ada = room.student("Ada")
        trained(ada, 3)
        ada.choose_data("Digits 28×28")
        expect(ada.page.locator("#unkept")).to_contain_text("will not be kept")
        expect(ada.button("Save it as a file")).to_be_visible()
        expect(ada.another_tab().runs()).to_contain_text("Epoch 3")


def test_a_student_who_is_removed_while_playing_loses_no_training(room):
    ada = room.student("Ada")
    ada.press("Play")
    expect(ada.epoch).to_have_text(re.compile(r"[5-9]\d"))
    path = f"/students/{room.id_of('Ada')}"
    room.do("DELETE", path)
    expect(ada.page.get_by_role("alert")).to_contain_text("no longer in the class")
    room.do("POST", f"{path}/restore")
    ada.page.goto(f"{room.url}/class")
    ada.page.get_by_role("link", name="Go to my lab").click()
    expect(ada.epoch).to_have_text(re.compile(r"[5-9]\d|\d\d\d"))


def test_the_browsers_back_does_not_get_round_a_pause(room):
    ada = room.student("Ada")
    trained(ada, 3)
    ada.press("Reset")
    moment = trained(ada, 5)
    room.change(paused=True)
    expect(ada.page.locator(".class-state")).to_contain_text("paused")
    ada.page.go_back()
    expect(ada.page.get_by_role("alert")).to_contain_text("paused")
    ada.expect_moment(*moment)
