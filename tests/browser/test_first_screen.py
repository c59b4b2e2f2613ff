"""What a newcomer sees, and the words that they are refused in."""

from itertools import pairwise

from playwright.sync_api import expect

CONTROLS = 'a[href], button, input, select, textarea, summary, [tabindex]:not([tabindex="-1"])'


def test_the_first_screen_is_calm_and_the_rest_stays_open_once_it_is_opened(visit):
    lab = visit(newcomer=True)
    assert lab.page.locator(CONTROLS).filter(visible=True).count() <= 40
    assert lab.page.locator("#plane").bounding_box()["width"] >= 340
    expect(lab.page.locator("#phases b")).to_have_text(["Forward", "Loss", "Backward", "Update"])
    assert lab.accessibility_faults() == []

    lab.press("Spiral", "Add a layer", "Add a neuron to layer 3")
    lab.expect_settings(data="spiral", hidden="4,4,5")
    other = lab.another_tab()
    expect(other.button("More controls")).to_be_visible()
    lab.press("More controls")
    lab.page.reload()
    for each in lab, other:
        for label in "Pace", "Batch size", "Biases", "Data seed", "Log scale":
            expect(each.field(label)).to_be_visible()


def test_the_working_is_whole_while_the_diagram_has_room_to_give(visit):
    lab = visit(newcomer=True)
    heights = []
    for _ in range(10):
        said = lab.page.locator("#announcer").inner_text()
        lab.press("Step")
        expect(lab.page.locator("#announcer")).not_to_have_text(said)
        lab.layout_faults()
        assert lab.page.locator(".sheet").evaluate("e => e.scrollHeight - e.clientHeight") <= 1
        heights.append(lab.page.locator(".sheet").bounding_box()["height"])
    assert all(later > earlier - 1 for earlier, later in pairwise(heights))


def test_a_word_of_the_strip_goes_through_its_phases(visit):
    lab = visit("data=xor&hidden=2", newcomer=True)
    for title in "Deltas of layer 2", "Deltas of layer 1", "Accumulate":
        lab.button("Backward").press("Enter")
        lab.expect_phase(title)


def test_an_edge_whose_weight_is_0_can_be_seen(visit):
    lab = visit("data=xor&hidden=2&init=zeros")
    strongest = lab.page.locator("#edges").evaluate("""canvas => {
      const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((value, i) => i % 4 === 3 && value > 80).length;
    }""")
    assert strongest > 500


def test_a_lesson_shows_only_what_its_step_is_about(visit):
    lab = visit("lesson=forward", newcomer=True, ready=False)
    equations = lab.page.locator("#inspector .equation")
    expect(equations).to_have_count(1)
    expect(lab.page.locator("[data-panel]").filter(visible=True)).to_have_count(2)
    expect(lab.page.locator("#phases")).not_to_contain_text("δ")
    lab.type("Your answer", "7")
    lab.press("Show the answer")
    expect(equations).to_have_count(2)
    expect(lab.page.locator("#inspector")).not_to_contain_text("δ")


def test_refusals_are_in_the_pages_words(visit):
    lab = visit("data=digits28&last_epoch=NaN")
    alert = lab.page.get_by_role("alert").filter(visible=True)
    expect(lab.field("Last epoch")).to_have_value("")
    lab.press("Try many")
    lab.choose("Try 100 seeds")
    expect(alert).to_contain_text("Too much to try at once: ")
    lab.press("Close")

    lab.choose_data("Circle")
    lab.type("Batch size", "every")
    expect(alert).to_contain_text("“full”")
    lab.type("Batch size", "all")
    lab.expect_settings(batch="full")

    lab.page.route("**/homework/dialog.js", lambda route: route.abort())
    lab.example("Type in your own…")
    expect(alert).to_contain_text("could not be fetched")

    checker = visit(path="/check", ready=False)
    checker.type("Hidden layer sizes", "7")
    expect(checker.page.get_by_role("alert").filter(visible=True)).to_have_text(
        "Hidden layers: it should be at most 6"
    )
