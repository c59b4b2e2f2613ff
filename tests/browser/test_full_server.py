"""What a page does when its client has no memory left on the server."""

from playwright.sync_api import expect

from tests.support.client import lab_client
from tests.support.server import Server

DIGITS = {"data": {"builtin": "digits28"}}


def test_a_page_waits_for_room_and_a_refused_run_costs_it_nothing(visit):
    with Server(env={"BACKPROP_LAB_MAX_CLIENT_BYTES": "70000000"}) as server:
        with lab_client(server) as other:
            other.do("open", spec=DIGITS)
            small = visit(at=server)
            small.press("Step")
            small.page.get_by_role("button", name="Data set:").click()
            small.page.locator("#sets").get_by_role("button", name="Digits 28×28").click()
            expect(small.page.locator("#toast")).to_contain_text("no room for this")
            expect(small.button("Data set: Circle")).to_be_visible()

            large = visit("data=digits28", at=server, ready=False)
            expect(large.page.locator("#status")).to_contain_text("This page keeps trying")
        expect(large.button("Data set: Digits 28×28")).to_be_visible()
        expect(large.button("Play")).to_be_enabled()
