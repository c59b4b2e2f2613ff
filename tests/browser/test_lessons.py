import httpx
import pytest
from playwright.sync_api import expect

from app.engine.mistakes import MISTAKES
from tests.support.page import assert_prints, number
from tests.support.runs import run_of


def assert_not_given_away(page, answer):
    """Round answers are let off, and so is one that the lesson itself states."""
    if round(answer, 3) != round(answer, 4):
        for text in page.get_by_test_id("result").all_inner_texts():
            assert number(text) != round(answer, 4) or text in page.inner_text("#lesson")


def work_through(lab, http, lesson):
    """Answers each question wrongly and then rightly, as a learner might."""
    page, panel = lab.page, lab.page.locator("#lesson")
    for index in range(lesson["steps"]):
        expect(panel.locator("header span")).to_have_text(f"{index + 1} of {lesson['steps']}")
        seed = page.evaluate("Number(localStorage['backprop-lab seed'])")
        path = f"/api/lessons/{lesson['id']}/{index}"
        if question := http.get(path, params={"seed": seed}).json()["question"]:
            right = http.post(path, json={"seed": seed, "answer": None}).json()["answer"]
            expect(lab.button("Next")).to_have_count(0)
            if question["kind"] == "choice":
                panel.locator(".choice").nth(int(right == "0")).click()
                expect(panel.locator(".response.wrong")).to_be_visible()
                panel.locator(".choice").nth(int(right)).click()
            elif question["kind"] == "number":
                expect(lab.button("Step")).to_have_count(0)
                assert_not_given_away(page, float(right))
                lab.type("Your answer", "-987654")
                expect(panel.locator(".response.wrong")).to_be_visible()
                lab.type("Your answer", right)
            else:
                lab.press("Open the problem…")
                panel.locator("textarea[name=answer]").fill(right)
                lab.press("Check")
                expect(panel.locator(".diagnosis h3")).to_be_in_viewport()
                lab.press("Close")
            expect(panel.locator(".response.right")).to_be_visible()
        expect(page.get_by_role("alert").filter(has_not_text="blew up")).to_have_count(0)
        if index + 1 < lesson["steps"]:
            lab.press("Next")
    panel.get_by_role("link", name="Finish").click()


@pytest.mark.parametrize(
    "place", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 11))]
)
def test_every_lesson_can_be_completed(visit, server, place):
    with httpx.Client(base_url=server.url, timeout=60) as http:
        lessons = http.get("/api/lessons").json()
        assert len(lessons) == 11
        lab = visit(path="/lessons", ready=False)
        lab.page.locator("#lessons a").nth(place).click()
        work_through(lab, http, lessons[place])
    expect(lab.page.locator("#lessons a").nth(place)).to_contain_text("Finished")


def test_progress_and_numbers_survive_a_reload(visit, http):
    lesson = http.get("/api/lessons").json()[0]
    lab = visit(f"lesson={lesson['id']}", ready=False)
    expect(lab.page.locator("#lesson header span")).to_contain_text("1 of")
    seed = lab.page.evaluate("Number(localStorage['backprop-lab seed'])")
    right = http.post(f"/api/lessons/{lesson['id']}/0", json={"seed": seed, "answer": None})
    if right.is_success and right.json()["answer"]:
        lab.type("Your answer", right.json()["answer"])
    lab.press("Next")
    expect(lab.page.locator("#lesson header span")).to_contain_text("2 of")
    before = lab.page.locator("main").inner_text()
    lab.page.reload()
    expect(lab.page.locator("main")).to_have_text(before, use_inner_text=True)


def test_a_mistake_trains_beside_the_correct_run_and_fails_the_check(visit):
    lab = visit("pace=1000")
    lab.press("More training settings")
    lab.field("Mistake").select_option("missing_hidden_slope")
    lab.page.keyboard.press("Escape")
    expect(lab.page.locator("#mistake")).to_contain_text(MISTAKES["missing_hidden_slope"].does)
    lab.play_to(40)
    correct = run_of({}, 40).look().figures
    expect(lab.page.locator("#pinned")).to_contain_text(f"run: test {correct.test_accuracy:.0%}")
    wrong = run_of({"training": {"mistakes": ["missing_hidden_slope"]}}, 40).look().figures
    assert_prints(lab.text("train-loss"), wrong.train_loss)
    assert wrong.train_loss > 2 * correct.train_loss
    lab.press("Check")
    expect(lab.page.locator(".verdict")).to_contain_text("The gradient is wrong")
    lab.press("Put it right")
    expect(lab.page.locator(".verdict")).to_contain_text("The gradient is right")
