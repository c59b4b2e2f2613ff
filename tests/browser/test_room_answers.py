"""Asking the room, and sending answers, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.classes import TEACHER_KEY, Classroom, ok
from tests.support.page import assert_prints
from tests.support.server import Server
from tests.support.textbook import textbook


@pytest.fixture(scope="module")
def class_server():
    with Server(env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as server:
        yield server


@pytest.fixture
def room(class_server):
    with Classroom(class_server.url) as classroom:
        yield classroom


@pytest.fixture
def teacher(visit, class_server, room):
    lab = visit(f"class={room.id}&key={room.key}", at=class_server, path="/teach", ready=False)
    lab.page.get_by_role("link", name="Open my lab").wait_for()
    lab.page.goto(f"{room.url}/#teach={room.id}")
    expect(lab.button("Ask the room")).to_be_visible()
    return lab


def step(lab):
    current = lab.page.locator("#phases [aria-current]")
    before = current.get_attribute("data-tip")
    lab.press("Step")
    expect(current).not_to_have_attribute("data-tip", before)


def assert_asks_for_what_the_next_step_shows(teacher, room, quantity):
    teacher.press("Ask the room", "Reveal")
    expect(teacher.button("Reveal")).to_have_count(0)
    answer = room.wall()["question"]["answer"]
    teacher.press("End the question")
    step(teacher)
    shown = teacher.page.locator(f'[data-quantity="{quantity}"]').get_by_test_id("result")
    assert_prints(shown.inner_text(), answer)


def test_each_question_is_about_the_next_phase(teacher, room):
    for quantity in "z", "z", "z", "loss", "delta":
        assert_asks_for_what_the_next_step_shows(teacher, room, quantity)


@pytest.mark.slow
def test_a_question_is_about_the_drawing_on_screen(teacher, room):
    teacher.page.evaluate("location.hash = 'data=digits28'")
    teacher.press("Draw a digit")
    pad = teacher.page.get_by_label("Drawing pad")
    pad.drag_to(pad, source_position={"x": 40, "y": 10}, target_position={"x": 50, "y": 80})
    expect(teacher.page.get_by_test_id("guess")).to_be_visible()
    teacher.page.locator("#phases button").first.click()
    expect(teacher.page.get_by_test_id("guess")).to_have_count(0)
    assert_asks_for_what_the_next_step_shows(teacher, room, "z")


def test_a_double_click_on_reveal_does_not_end_the_question(teacher, room):
    teacher.press("Ask the room", "Reveal")
    expect(teacher.button("Reveal")).to_have_count(0)
    teacher.button("End the question").dispatch_event("click", {"detail": 2})
    step(teacher)
    assert room.wall()["question"]["revealed"]


@pytest.mark.parametrize(
    "wrong", [[0.3794, 0.37], [0.21, 0.25, 0.3, 0.35, 0.39, 0.05, 0.5, 0.62, 0.9, 1.1, -0.2]]
)
def test_only_right_answers_are_ticked(teacher, room, wrong):
    spec = {
        "data": {"x": [[1]], "y": [[1]]},
        "network": {"theta": [[[0, 0.37754]]]},
    }
    question = room.do("PUT", "/question", spec=spec)["question"]["id"]
    for guess in ["0.3775", "0.378", "0.38", *map(str, wrong)]:
        answer = {"question": question, "answer": guess}
        ok(room.join(guess).post("/api/class/answer", json=answer))
    room.do("POST", "/question/reveal")
    teacher.page.goto(f"{room.url}/projector#class={room.id}")
    expect(teacher.page.locator(".spread .right")).to_have_text(re.compile(r"^\s*0.3775\s*3\s*$"))
    counts = teacher.page.locator(".spread li:not(.right) b").all_inner_texts()
    assert sum(map(int, counts)) == len(wrong)


def test_a_double_click_sends_one_answer(visit, class_server, room):
    path = f"{room.url}/api/class/assignments/{room.assign('gradient')}"
    ada = visit(f"code={room.code}", at=class_server, path="/class", ready=False)
    ada.type("Your name", "Ada")
    ada.press("Assignments")
    with ada.page.expect_response(path) as handed_out:
        ada.page.get_by_text("The gradient of a").click()
    gradient = textbook(handed_out.value.json()["spec"], "flipped_sign")
    sent = []
    ada.page.on("request", lambda request: request.url == path and sent.append(request))
    ada.field("What your code printed").fill(json.dumps([matrix.tolist() for matrix in gradient]))
    ada.page.get_by_role("dialog").get_by_role("button", name="Check").dblclick()
    expect(ada.page.get_by_role("heading", name="Flipped sign")).to_be_visible()
    assert len(sent) == 1


def test_an_assignments_numbers_are_typed_as_anywhere_else(teacher, room):
    teacher.page.goto(f"{room.url}/teach#class={room.id}")
    teacher.press("Assignments", "New assignment", "Challenge")
    teacher.field("Accuracy, %").fill("97,5%")
    teacher.type("Most epochs", "1,500")
    expect(teacher.page.get_by_text(re.compile(r"97\.5% on .* 1,500 epochs"))).to_be_visible()
