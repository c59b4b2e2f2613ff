"""Which address students are shown, on a machine with several."""

import json
from types import SimpleNamespace

import pytest
import segno
from playwright.sync_api import expect
from pydantic import HttpUrl

from backprop_lab.server import network
from backprop_lab.server.web.class_pages import invitation
from tests.support.classes import TEACHER_KEY, Classroom
from tests.support.server import Server, command_after

WIRED, WIRELESS = "192.0.2.7", "198.51.100.23"
ADAPTERS = {WIRED: "Ethernet 3", WIRELESS: "Wi-Fi"}


@pytest.mark.parametrize(
    ("page", "client", "chosen", "shown", "choices"),
    [
        ("localhost", "127.0.0.1", "", WIRED, ADAPTERS),
        ("localhost", "127.0.0.1", WIRELESS, WIRELESS, ADAPTERS),
        ("localhost", "127.0.0.1", "elsewhere.example", WIRED, ADAPTERS),
        (WIRELESS, WIRELESS, "", WIRELESS, ADAPTERS),
        (WIRED, WIRED, WIRELESS, WIRELESS, ADAPTERS),
        (WIRED, "192.0.2.99", WIRELESS, WIRED, {}),
        ("school.test", "127.0.0.1", WIRELESS, "school.test", {}),
    ],
)
def test_only_a_teacher_at_the_server_chooses(monkeypatch, page, client, chosen, shown, choices):
    monkeypatch.setattr(network, "local_addresses", lambda family: ADAPTERS)
    reply = invitation(
        SimpleNamespace(code="ABC234"),
        HttpUrl(f"http://{page}:8000/class"),
        SimpleNamespace(settings=SimpleNamespace(host="0.0.0.0")),
        SimpleNamespace(client=SimpleNamespace(host=client)),
        chosen,
    )
    assert (reply.address, reply.choices) == (f"{shown}:8000/class", choices)
    assert reply.reachable


def server_with(adapters):
    """`adapters` is a dict, or Python that gives one."""
    return Server(
        *("--host", "0.0.0.0"),
        command=command_after(
            f"from backprop_lab.server import network\n"
            f"network.local_addresses = lambda _: {adapters}"
        ),
        env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY},
    )


def test_the_choice_reaches_the_projector_and_outlasts_a_reload(visit):
    def expect_shown(host):
        address = f"{host}:{at.port}/class"
        expect(wall.field("Students' network")).to_have_value(host)
        expect(wall.page.get_by_text("Join at")).to_contain_text(address)
        expect(projector.locator(".address")).to_have_text(address)
        qr = segno.make_qr(f"http://{address}#code={room.code}", error="m")
        picture = qr.svg_data_uri(light="white", omitsize=True)
        expect(projector.get_by_alt_text("QR code")).to_have_attribute("src", picture)

    with server_with(ADAPTERS) as at, Classroom(at.url) as room:
        wall = visit(f"class={room.id}&key={room.key}", at=at, path="/teach", ready=False)
        expect(wall.page.get_by_test_id("code")).to_be_visible()
        projector = wall.another_tab(f"{at.url}/projector#class={room.id}").page
        expect_shown(WIRED)
        wall.field("Students' network").select_option(label=f"Wi-Fi: {WIRELESS}")
        expect_shown(WIRELESS)
        wall.page.reload()
        projector.reload()
        expect_shown(WIRELESS)


def test_one_address_needs_no_choice(visit):
    with server_with({WIRED: "Ethernet"}) as at, Classroom(at.url) as room:
        wall = visit(f"class={room.id}&key={room.key}", at=at, path="/teach", ready=False)
        expect(wall.page.get_by_text("Join at")).to_contain_text(WIRED)
        expect(wall.page.get_by_text("Students' network")).to_have_count(0)


def test_the_address_follows_a_computer_that_joins_the_rooms_network_late(visit, tmp_path):
    adapters = tmp_path / "adapters.json"
    adapters.write_text("{}")
    read = f"__import__('json').load(open({str(adapters)!r}))"
    with server_with(read) as at, Classroom(at.url) as room:
        page = visit(f"class={room.id}&key={room.key}", at=at, path="/teach", ready=False).page
        expect(page.get_by_test_id("code")).to_be_visible()
        page.clock.install()
        page.goto(f"{at.url}/projector#class={room.id}")
        expect(page.get_by_text("Only this computer")).to_contain_text("the room's network")
        adapters.write_text(json.dumps({WIRELESS: "Wi-Fi"}))
        page.clock.fast_forward(5000)
        expect(page.locator(".address")).to_have_text(f"{WIRELESS}:{at.port}/class")
        expect(page.get_by_text("Only this computer")).to_have_count(0)


def test_a_refused_invitation_is_asked_for_again(visit):
    with server_with(ADAPTERS) as at, Classroom(at.url) as room:
        page = visit(f"class={room.id}&key={room.key}", at=at, path="/teach", ready=False).page
        expect(page.get_by_text("Join at")).to_contain_text(WIRED)
        page.clock.install()
        page.route("**/invitation?*", lambda route: route.fulfill(status=503), times=1)
        with page.expect_response("**/invitation?*"):
            page.goto(f"{at.url}/projector#class={room.id}")
        page.clock.fast_forward(5000)
        expect(page.locator(".address")).to_contain_text(WIRED)
        expect(page.get_by_alt_text("QR code")).to_be_visible()
