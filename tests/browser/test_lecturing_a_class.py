"""A class's notation and its projector, and an embedded view in a student's browser."""

import pytest
from playwright.sync_api import expect

from tests.support.classes import TEACHER_KEY
from tests.support.page import Lab
from tests.support.school import School
from tests.support.server import Server

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def class_server():
    with Server(env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as server:
        yield server


@pytest.fixture
def room(visit, class_server):
    with School(visit, class_server) as school:
        yield school


def test_one_choice_of_notation_is_followed_by_lessons_the_checker_and_exports(visit):
    lab = visit("lesson=backward", newcomer=True, ready=False)
    prompt = lab.page.locator(".prompt")
    expect(prompt).to_have_text("What is δ1[2]?")
    expect(lab.page.locator("#headings")).to_contain_text("Output · layer 2")
    lab.type("Your answer", "7")
    lab.press("Show the answer", "Display")
    lab.field("Notation").select_option("theta")
    expect(prompt).to_have_text("What is δ1(3)?")
    expect(lab.page.locator(".response")).to_contain_text("δ1(3)")

    site = lab.page.url.partition("#")[0]
    checker = lab.another_tab(f"{site}check")
    expect(checker.page.locator(".handout pre")).to_contain_text("Theta1 =")
    other = lab.another_tab(f"{site}#data=xor")
    assert b"Theta1 =" in other.export("NumPy script")
    checker.field("Notation").select_option("columns")
    expect(prompt).to_have_text("What is δ1[2]?")
    assert b"W1 =" in other.export("NumPy script")


def test_the_teacher_sets_the_notation_of_every_page(room):
    room.assign("gradient")
    ada, wall = room.student("Ada", newcomer=True), room.open_wall()
    ada.press("Assignments")
    ada.choose(room.wall()["assignments"][0]["title"])
    handout = ada.page.locator(".handout pre")
    expect(handout).to_contain_text("W1 =")
    wall.field("Notation").select_option("theta")
    expect(handout).to_contain_text("Theta1 =")
    expect(ada.page.locator("#headings")).to_contain_text("Input · layer 1")
    checker = ada.another_tab(f"{room.url}/check")
    expect(checker.page.locator(".handout pre")).to_contain_text("Theta1 =")


def test_the_projector_shows_the_teachers_lab_and_slides_while_students_keep_theirs(room):
    ada, wall = room.student("Ada"), room.open_wall()
    teacher = wall.another_tab(f"{room.url}/#teach={room.id}")
    screen = wall.another_tab(f"{room.url}/projector#class={room.id}").page
    screen.set_viewport_size({"width": 1280, "height": 720})
    teacher.play_to(3)
    teacher.press("On the projector")
    shown = screen.frame_locator("iframe")
    expect(shown.get_by_test_id("epoch")).to_have_text("3")

    teacher.press("Present")
    teacher.choose("Add to slides")
    teacher.press("Show slide 1")
    expect(shown.locator("#slide-title")).to_have_text("Circle, after 3 epochs")
    teacher.page.keyboard.press("ArrowRight")
    expect(shown.locator("#inspector")).to_be_hidden()
    assert Lab(screen.frames[1]).layout_faults(smallest_type=20) == []
    expect(ada.epoch).to_have_text("0")

    teacher.page.keyboard.press("Escape")
    teacher.press("On the projector")
    expect(screen.get_by_test_id("code")).to_be_visible()


def test_a_student_who_is_presenting_is_brought_back_to_answer_a_question(room):
    ada, wall = room.student("Ada"), room.open_wall()
    teacher = wall.another_tab(f"{room.url}/#teach={room.id}")
    ada.page.keyboard.press("p")
    expect(ada.page.locator(".masthead")).to_be_hidden()
    teacher.press("Ask the room")
    expect(ada.page.get_by_label("Your prediction")).to_be_visible()


def test_an_embedded_view_is_nobodys_even_in_a_students_or_a_teachers_browser(room):
    ada, wall = room.student("Ada"), room.open_wall()
    ada.play_to(2)
    room.change(paused=True)
    embed = ada.another_tab(f"{room.url}/embed/#data=xor")
    embed.press("Play")
    expect(embed.epoch).not_to_have_text("0")
    expect(ada.page.get_by_role("region", name="Class", exact=True)).to_contain_text("paused")
    expect(ada.epoch).to_have_text("2")
    for lab, path in (ada, "api/class"), (wall, room.path[1:]):
        statuses = [lab.page.request.get(f"{room.url}/{at}{path}").status for at in ("", "embed/")]
        assert statuses == [200, 403]
