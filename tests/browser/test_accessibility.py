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
@pytest.mark.parametrize(("path", "address"), SCREENS)
def test_axe_finds_no_violation(visit, path, address):
    lab = visit(address, path=path, ready=False, reduced_motion="reduce")
    if path == "/":
        expect(
            lab.page.locator(".verdict" if "check" in address else ".sheet > * > *").first
        ).to_be_visible()
    lab.page.wait_for_load_state("networkidle")
    assert not lab.accessibility_faults()


@pytest.mark.slow
def test_axe_finds_no_violation_in_an_open_menu_or_dialog(visit):
    lab = visit("data=xor&hidden=2", reduced_motion="reduce")
    page, faults = lab.page, {}

    def examine(name, ready):
        expect(page.locator(ready).first).to_be_visible()
        faults[name] = lab.accessibility_faults("dialog[open], .menu:popover-open")
        page.keyboard.press("Escape")

    def choose(menu, item):
        page.locator(f"[popovertarget={menu}]").click()
        page.get_by_role("button", name=item).click()

    choose("sweeps", "Try learning rates")
    for box in range(2):
        page.locator(".outcomes input").nth(box).check()
    examine("sweep", "#sweep .outcomes")
    lab.runs()
    examine("runs", "#runs li")
    page.locator("#pinned").get_by_role("button", name="Compare").click()
    examine("comparison", "#comparison table")
    choose("export", "Worked solution")
    examine("solution", "#solution .equation")
    choose("examples", "Type in your own")
    examine("homework", "#homework textarea")
    choose("sets", "Draw points")
    examine("sketch", "#sketch .pad")
    with page.expect_file_chooser() as chooser:
        choose("sets", "Upload a table")
    table = b"size,kind\n" + b"1.5,cat\n2.5,dog\n" * 10
    chooser.value.set_files({"name": "pets.csv", "mimeType": "text/csv", "buffer": table})
    examine("upload", "#upload table")

    lab.example("Circle")
    expect(lab.field("Hidden layers")).to_have_value("4,4")
    for opener in page.locator("[popovertarget]").all():
        opener.click()
        for summary in page.locator(":popover-open summary").all():
            summary.click()
        examine(opener.get_attribute("popovertarget"), ".menu:popover-open")

    page.goto(page.url.partition("#")[0] + "#lesson=backward&index=5")
    lab.press("Open the problem…")
    examine("code", "#lesson pre")
    assert {name: found for name, found in faults.items() if found} == {}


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
    lab.tab_to(lab.button("Step"))
    lab.page.keyboard.press("Enter")
    lab.expect_phase("Forward to layer 2")
    lab.tab_to(lab.neuron(1, 0))
    for key in ("ArrowDown", "ArrowDown"):
        lab.page.keyboard.press(key)
    lab.tab_to(lab.page.locator('[data-quantity="z"] [data-testid=numbers] .term').nth(1))
    lab.page.keyboard.press("Enter")
    lab.tab_to(lab.field("Value of this weight"))
    lab.page.keyboard.type("2\n")
    expect(lab.field("Value of this weight")).to_have_value("2.0000")
    lab.tab_to(lab.field("Seed"))


def test_focus_survives_a_control_that_goes_away(visit):
    lab = visit("spec={}&phase=cost")
    lab.tab_to(lab.button("Next example"))
    expect(lab.page.locator("#inspector h2")).to_have_text("The cost")
    lab.page.keyboard.press("Enter")
    expect(lab.button("Follow the batch")).to_be_visible()
    lab.button("Follow the batch").press("Enter")
    expect(lab.page.get_by_role("region", name="Network diagram")).to_be_focused()


def test_a_settled_question_hands_the_focus_to_next(visit):
    lab = visit("lesson=forward", ready=False)
    expect(lab.page.locator(".lesson > h3")).to_be_focused()
    lab.tab_to(lab.field("Your answer"))
    lab.page.keyboard.type("99\n")
    lab.button("Show the answer").press("Enter")
    expect(lab.button("Next")).to_be_focused()
