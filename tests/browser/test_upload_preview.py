"""The preview keeps what the person chose, and does nothing once it is closed."""

import re
from urllib.parse import unquote_plus

import pytest
from playwright.sync_api import expect

SALES = "size,cost,region,kind\n" + "".join(
    f"{n * 7 % 11}.5,{n % 4},{['NA', 'Europe', 'Asia'][n % 3]},{'ab'[n % 2]}\n" for n in range(24)
)
WIDE = "\n".join(
    [",".join(f"c{column}" for column in range(1, 71))]
    + [",".join(str(row % 3 + column) for column in range(1, 71)) for row in range(12)]
)
STORING = re.compile(r"api/datasets\?$")


def preview(lab, text):
    with lab.page.expect_file_chooser() as chooser:
        lab.example("Open a file…")
    chooser.value.set_files({"name": "t.csv", "mimeType": "", "buffer": text.encode()})
    expect(lab.button("Train on this")).to_be_enabled()
    return lab.page.locator("#upload")


def trained_address(lab):
    lab.press("Train on this")
    expect(lab.page).to_have_url(re.compile("upload="))
    return unquote_plus(lab.page.url)


def settle(lab):
    """Steps the run, which comes after anything that the page had already sent."""
    lab.press("Step")
    expect(lab.epoch).to_have_text("1")


def test_choosing_the_target_keeps_the_ticks(visit):
    lab = visit()
    dialog = preview(lab, SALES)
    dialog.get_by_label("size", exact=True).uncheck()
    lab.field("Target column").select_option("cost")
    expect(dialog.get_by_label("kind", exact=True)).to_be_checked()
    expect(dialog.get_by_label("size", exact=True)).not_to_be_checked()


def test_choices_outlive_a_new_reading_and_a_failed_one(visit):
    lab = visit()
    dialog = preview(lab, SALES)
    lab.field("Target column").select_option("cost")
    lab.field("Kind of target").select_option("regression")
    dialog.get_by_label("size", exact=True).uncheck()
    lab.field("Separator").select_option(";")
    expect(dialog.get_by_role("alert")).to_contain_text("only one column")
    lab.field("Separator").select_option(",")
    expect(lab.field("Target column")).to_have_value("cost")
    expect(lab.field("Kind of target")).to_have_value("regression")
    expect(dialog.get_by_label("size", exact=True)).not_to_be_checked()
    assert "target=cost" in trained_address(lab)


def test_na_can_be_kept_as_a_category(visit):
    lab = visit()
    dialog = preview(lab, SALES)
    expect(dialog).to_contain_text("8 missing")
    lab.field("NA among words").select_option("category")
    expect(dialog).to_contain_text("3 values")
    trained_address(lab)
    expect(lab.page.locator(".neuron", has_text="region = NA")).to_have_count(1)


def test_any_column_of_a_wide_table_can_be_unticked(visit):
    lab = visit()
    dialog = preview(lab, WIDE)
    lab.field("Columns shown").select_option(label="61 to 70")
    expect(dialog.locator("td").first).to_have_text("61")
    dialog.get_by_label("c65", exact=True).uncheck()
    assert "c64,c66" in trained_address(lab)


def test_cancel_while_the_table_is_being_stored_keeps_the_run(visit):
    lab, held = visit("unit=epoch"), []
    preview(lab, SALES)
    lab.page.route(STORING, lambda route: held.append(route))
    with lab.page.expect_request(STORING):
        lab.press("Train on this")
    lab.press("Cancel")
    with lab.page.expect_request_finished(lambda request: bool(STORING.search(request.url))):
        held[0].continue_()
    settle(lab)
    assert "upload=" not in lab.page.url


@pytest.mark.parametrize("close", ["Escape", "script"])
def test_typing_that_is_entered_late_does_not_reopen_the_dialog(visit, close):
    lab = visit("unit=epoch")
    dialog = preview(lab, SALES)
    lab.field("Header line").fill("2")
    if close == "Escape":
        lab.page.keyboard.press("Escape")
    dialog.evaluate("dialog => dialog.close()")
    dialog.get_by_label("Header line").dispatch_event("change")
    settle(lab)
    expect(dialog).to_be_hidden()
