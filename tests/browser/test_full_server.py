"""What a page does when its client has no memory left on the server."""

from playwright.sync_api import expect

from tests.support.classes import TEACHER_KEY, Classroom
from tests.support.client import lab_client
from tests.support.server import Server

DIGITS = {"data": {"builtin": "digits28"}}
ROOM_FOR_ONE = {"BACKPROP_LAB_MAX_CLIENT_BYTES": "70000000"}
NOTE_BANNERS = """status => {
  window.banners = [];
  const changes = {subtree: true, childList: true, characterData: true};
  new MutationObserver(() => banners.push(status.textContent)).observe(status, changes);
}"""


def test_a_page_waits_for_room_and_a_refused_run_costs_it_nothing(visit):
    with Server(env=ROOM_FOR_ONE) as server:
        with lab_client(server) as other:
            other.do("open", spec=DIGITS)
            small = visit(at=server)
            small.press("Step")
            small.page.get_by_role("button", name="Data set:").click()
            small.page.locator("#sets").get_by_role("button", name="Digits 28×28").click()
            expect(small.page.locator("#toast")).to_contain_text("no room for this")
            small.expect_data("Circle")

            large = visit("data=digits28", at=server, ready=False)
            expect(large.page.locator("#status")).to_contain_text("This page keeps trying")
        expect(large.button("Data set: Digits 28×28")).to_be_visible()
        expect(large.button("Play")).to_be_enabled()


def test_the_banner_stays_through_each_try_and_has_a_phones_width(visit):
    with Server(env=ROOM_FOR_ONE) as server, lab_client(server) as other:
        other.do("open", spec=DIGITS)
        page = visit("data=digits28", at=server, ready=False, width=375, height=740).page
        status = page.locator("#status")
        expect(status).to_contain_text("This page keeps trying")
        status.evaluate(NOTE_BANNERS)
        page.wait_for_event("websocket").wait_for_event("close")
        assert all("This page keeps trying" in text for text in page.evaluate("banners"))
        box = status.get_by_role("status").bounding_box()
        assert 0 < box["x"] < box["x"] + 280 < box["x"] + box["width"] < 375


def test_an_old_refusal_is_not_given_as_the_reason_why_watching_ended(visit):
    def refuse_once(route):
        if refused:
            route.connect_to_server()
        else:
            refused.append(route)
            route.close(code=1013, reason="No room")

    refused = []
    with Server(env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as at, Classroom(at.url) as room:
        student = room.join("Ada")
        page = visit(f"class={room.id}&key={room.key}", at=at, path="/teach", ready=False).page
        expect(page.get_by_test_id("code")).to_be_visible()
        page.route_web_socket("**/ws/lab?*", refuse_once)
        page.goto(f"{at.url}/#watch={room.id}.{student.id}")
        expect(page.locator("#status")).to_contain_text("No room")
        expect(page.locator("#status")).to_contain_text("Waiting for this student")
        room.do("DELETE", f"/students/{student.id}")
        expect(page.locator("#status")).to_contain_text("no longer in the class")


def test_a_page_is_told_that_every_socket_is_taken_and_comes_back(visit):
    with Server(env={"BACKPROP_LAB_MAX_SOCKETS": "1"}) as server:
        with lab_client(server):
            lab = visit(at=server, ready=False)
            expect(lab.page.locator("#status")).to_contain_text("This page keeps trying")
        expect(lab.button("Play")).to_be_enabled(timeout=15_000)
