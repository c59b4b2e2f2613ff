import pytest
from playwright.sync_api import expect

from tests.support.page import assert_prints

SCREENS = [
    ("/", ""),
    ("/", "spec={}&phase=gradient"),
    ("/", "spec={}&phase=accumulate&tab=matrices"),
    ("/", "spec={}&phase=cost&tab=code"),
    ("/", "tab=check"),
    ("/", "tab=health&init=constant&mistakes=flipped_sign"),
    ("/", "data=penguins&hidden=12,3"),
    ("/", "data=digits20"),
    ("/", "lesson=forward"),
    *((path, "") for path in ("/lessons", "/check", "/class", "/teach", "/projector", "/docs")),
]


@pytest.mark.slow
@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize(("path", "address"), SCREENS)
def test_axe_finds_no_violation(visit, path, address, theme):
    lab = visit(address, path=path, ready=False, color_scheme=theme, reduced_motion="reduce")
    if path == "/":
        expect(
            lab.page.locator(".verdict" if "check" in address else ".sheet > *").first
        ).to_be_visible()
    lab.page.wait_for_load_state("networkidle")
    assert not lab.accessibility_faults()


def test_a_screen_reader_hears_each_phase_and_can_read_the_diagram(visit, http):
    trace = http.post("/api/trace", json={}).json()
    lab = visit()
    lab.press("Step")
    expect(lab.page.locator("[aria-live]")).to_contain_text("Forward to layer 2. Each neuron")
    table = lab.page.get_by_role("table", name="The network as a table")
    cells = (
        table.get_by_role("row", name="neuron 3 of layer 2").get_by_role("cell").all_text_contents()
    )
    assert_prints(cells[0], trace["a"][0][0][2])
    assert cells[1] == "not yet"
    for text, weight in zip(cells[3].split(", "), trace["theta"][0][2][1:], strict=True):
        assert_prints(text, weight)


def test_the_keyboard_alone_reaches_play_a_weight_and_a_setting(visit):
    lab = visit()

    def tab_to(target):
        for _ in range(80):
            lab.page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail("Tab never reached it")

    tab_to(lab.button("Step"))
    lab.page.keyboard.press("Enter")
    lab.expect_phase("Forward to layer 2")
    tab_to(lab.neuron(1, 0))
    for key in ("ArrowDown", "ArrowDown"):
        lab.page.keyboard.press(key)
    tab_to(lab.page.locator('[data-quantity="z"] [data-testid=numbers] .term').nth(1))
    lab.page.keyboard.press("Enter")
    tab_to(lab.field("Value of this weight"))
    lab.page.keyboard.type("2\n")
    expect(lab.field("Value of this weight")).to_have_value("2.0000")
    tab_to(lab.field("Seed"))
