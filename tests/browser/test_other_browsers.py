"""The main paths in Firefox and WebKit. Each browser starts once, and goes through them all."""

import httpx
import numpy as np
import pytest
from selenium.webdriver import Keys

from tests.browser.test_checker import textbook_gradient
from tests.support.classes import TEACHER_KEY, Classroom, ok
from tests.support.other_browsers import firefox, webkit
from tests.support.page import number
from tests.support.server import Server
from tests.support.window import Window

pytestmark = pytest.mark.slow

ACTIVATION = '[data-neuron="2.0"] [data-testid=a]'


def expect_boundary(window):
    """Goes by a screenshot, since a canvas can hold a picture that the browser does not show."""

    def is_blue_within_orange():
        pixels = window.pixels("#plane", side=20)
        blueness = pixels[..., 2] - pixels[..., 0]
        return np.median(blueness[8:12, 8:12]) > 30 and np.median(blueness[[1, -2]]) < -30

    window.until(is_blue_within_orange, "the plane is not coloured")
    window.find("#outlines path")


def train_and_step(window):
    window.open("/")
    window.press("Play")
    assert not window.shown("#old-browser")
    window.until(lambda: number(window.text("[data-testid=test-accuracy]")) >= 98)
    window.press("Pause")
    window.find("button", "Play")
    expect_boundary(window)
    window.press("Step")
    window.find("#phases [aria-current][data-tip^=Input]")
    window.press("Step")
    window.find("#phases [aria-current][data-tip^=Forward]")
    assert -1 <= number(window.text(ACTIVATION)) <= 1


def reload(window):
    def moment():
        places = ["#phases [aria-current]", "#epoch", "[data-testid=train-loss]", ACTIVATION]
        return [window.text(place) for place in places]

    before = moment()
    window.reload()
    window.until(lambda: moment() == before)


def turn_upright_and_back(window):
    for width in (820, 1366):
        window.resize(width)
    expect_boundary(window)


def use_a_menu(window):
    def open_and(close):
        window.press("Examples")
        window.find("#examples .item")
        # A menu moves beside its button a frame after it opens, which would make a click miss.
        window.settle()
        close()
        window.until(lambda: not window.shown("#examples"))

    open_and(lambda: window.find(".masthead h1").click())
    open_and(lambda: window.find("#examples .item").send_keys(Keys.ESCAPE))
    open_and(lambda: window.find("#examples .item", "Spiral").click())
    window.until(lambda: "data=spiral" in window.evaluate("location.hash"))


def answer_a_lesson(window):
    window.open("/lessons")
    window.find("#lessons a").click()
    box = "#lesson input[name=answer]"
    window.find(box)
    give_up = {"seed": int(window.evaluate("localStorage['backprop-lab seed']")), "answer": None}
    right = ok(httpx.post(f"{window.url}/api/lessons/forward/0", json=give_up))["answer"]
    window.enter(box, right)
    window.find("#lesson .response.right")


def check_a_gradient(window):
    window.open("/check")
    window.find("pre", "W2")
    window.driver.execute_script(
        "arguments[0].value = 'theta'; arguments[0].dispatchEvent(new Event('change'))",
        window.find("select[aria-label=Notation]"),
    )
    gradient = textbook_gradient(window.find("pre", "Theta2").text)
    window.find("#paste textarea").send_keys(str([matrix.round(6).tolist() for matrix in gradient]))
    window.press("Check")
    window.find("#verdict", "Your gradient is correct")


def join_a_class(window):
    with Classroom(window.url) as room:
        window.open(f"/class#code={room.code}")
        window.enter("input[name=name]", "Ada")
        window.find("#class-bar", "Year 12")
        window.until(
            lambda: [(s["name"], s["online"]) for s in room.wall()["students"]] == [("Ada", True)]
        )
        room.change(paused=True)
        window.find("#class-bar .paused")


PATHS = [
    train_and_step,
    reload,
    turn_upright_and_back,
    use_a_menu,
    answer_a_lesson,
    check_a_gradient,
    join_a_class,
]


@pytest.fixture(scope="module")
def class_server():
    with Server(env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as server:
        yield server


# Selenium's own WebKitGTK driver makes the call that it warns of.
@pytest.mark.filterwarnings("ignore:setting remote_server_addr")
@pytest.mark.parametrize("launch", [firefox, webkit])
def test_the_main_paths(launch, class_server, tmp_path):
    with launch(tmp_path) as driver:
        window = Window(driver, class_server.url)
        window.resize(1366)
        for path in PATHS:
            try:
                path(window)
            except Exception as error:
                picture = tmp_path / f"{path.__name__}.png"
                driver.save_screenshot(picture)
                error.add_note(f"The window is in {picture}. It threw {window.errors()}")
                raise
            assert window.errors() == [], path.__name__
