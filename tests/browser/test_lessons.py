import re
from typing import get_args

import httpx
import pytest
from playwright.sync_api import expect

from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.live.messages import Unit, View
from backprop_lab.teaching.lessons.lesson import OPTIONS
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


def settled(visit, lesson, index, answer):
    """The lab at that step, once its question has been answered."""
    lab = visit(f"lesson={lesson}&index={index}", ready=False)
    lab.page.evaluate("localStorage['backprop-lab seed'] = 0")
    lab.page.goto("about:blank")
    lab.page.go_back()
    if answer[0].isdigit():
        lab.type("Your answer", answer)
    else:
        lab.press(answer)
    expect(lab.page.locator(".response.right")).to_be_visible()
    return lab, lab.page.locator(".response.right").inner_text()


@pytest.mark.slow
def test_the_line_without_a_bias_and_its_origin_are_on_the_plot(visit):
    lab, _ = settled(visit, "forward", 4, "Only turn it about (0, 0)")
    expect(lab.epoch).to_have_text("300")
    for axis in ("across", "up"):
        expect(
            lab.page.locator(f"#plane-axes span.{axis}", has_text=re.compile("^0$"))
        ).to_be_visible()
    lab.field("Biases").select_option("trained")
    expect(lab.epoch).to_have_text("0")
    lab.press("Play")
    expect(lab.page.get_by_test_id("train-accuracy")).to_have_text("100%")


def test_the_plateau_is_a_fifth_of_the_curve_and_can_be_dragged_to(visit):
    lab, _ = settled(visit, "backward", 4, "Linger, then drop to nearly 0")
    expect(lab.epoch).to_have_text("1000")
    chart = lab.page.locator("#loss-chart")
    chart.click(position={"x": chart.bounding_box()["width"] / 4, "y": 20})
    expect(lab.page.get_by_test_id("train-loss")).to_have_text(re.compile(r"0\.6[5-9]"))


@pytest.mark.slow
def test_the_rate_that_hides_a_bug_gives_the_losses_that_the_lesson_states(visit):
    lab, said = settled(visit, "batch", 3, "0.5")
    buggy, pink = re.search(r"reaches ([\d.]+)\..* slows it to ([\d.]+)\.", said).groups()
    expect(lab.page.locator("#pinned")).to_contain_text(f"The correct run: loss {buggy}")
    lab.type("Learning rate α", "0.5")
    lab.press("Reset")
    expect(lab.epoch).to_have_text("0")
    lab.press("Play")
    expect(lab.epoch).to_have_text("500", timeout=30_000)
    expect(lab.page.get_by_test_id("train-loss")).to_have_text(buggy)
    expect(lab.page.locator("#pinned")).to_contain_text(f"The correct run: loss {pink}")


def test_the_race_stops_where_it_is_judged(visit):
    lab, said = settled(visit, "shortcut", 2, "Only log loss")
    expect(lab.epoch).to_have_text(re.search(r"After (\d+) steps", said)[1])


def test_the_delta_that_is_said_to_explode_is_on_show(visit):
    lab, said = settled(visit, "depth", 2, "16")
    stated = number(re.search(r"and (\S+) at neuron", said)[1].replace(",", ""))
    assert abs(stated) > 100
    lab.expect_phase(re.compile("Gradient"))
    assert round(number(lab.page.get_by_test_id("result").last.inner_text())) == stated


def test_lessons_and_the_page_know_the_same_options(visit):
    lab = visit()
    lab.press("Display")
    for name, label in {"pace": "Pace", "digits": "Decimal places"}.items():
        offered = lab.field(label).evaluate("select => [...select.options].map(o => o.value)")
        assert tuple(offered) == OPTIONS[name]
    assert get_args(Unit) == OPTIONS["unit"]
    assert get_args(View.model_fields["edges"].annotation) == OPTIONS["edges"]
    assert get_args(get_args(View.model_fields["panel"].annotation)[0]) == OPTIONS["tab"]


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


def test_an_answer_is_explained_on_the_steps_own_run(visit):
    lab = visit("lesson=forward&index=4", ready=False)
    lab.field("Biases").select_option("trained")
    lab.press("Play")
    expect(lab.epoch).not_to_have_text("0")
    expect(lab.field("Biases")).to_have_value("trained")
    for choice in lab.page.locator(".lesson .choice").all():
        if choice.is_enabled():
            with lab.page.expect_response("**/api/lessons/forward/4"):
                choice.click()
            lab.page.wait_for_timeout(100)
    expect(lab.field("Biases")).to_have_value("none")
