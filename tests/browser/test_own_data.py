import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.server import Server

NASTY = "<script>alert(1)</script>\\input{x}%"


def table(separator=";"):
    random = np.random.default_rng(0)
    lines = ["Measurements, spring", "", separator.join(["id", NASTY, "größe, µm", "site", "kind"])]
    for row in range(80):
        kind = row % 2
        sizes = [f"{value:.2f}".replace(".", ",") for value in random.normal(100 + 9 * kind, 2, 2)]
        cells = [str(row + 1), *sizes, "NA" if row == 5 else "xyz"[row % 3], ["=1+1", "Elm"][kind]]
        lines.append(separator.join(cells))
    return "\r\n".join(lines)


def train_on_table(lab):
    lab.choose_file("trees.csv", table().encode("cp1252"))
    lab.press("Train on this")
    expect(lab.page).to_have_url(re.compile("upload="))


def test_a_messy_table_is_previewed_corrected_and_learned(visit):
    lab = visit("pace=1000")
    lab.choose_file("trees.csv", table().encode("cp1252"))
    dialog = lab.page.locator("#upload")
    expect(dialog).to_contain_text("80 rows, 5 columns")
    expect(lab.field("Separator")).to_have_value(";")
    expect(lab.field("Target column")).to_have_value("kind")
    expect(dialog.get_by_label("id", exact=True)).not_to_be_checked()
    expect(dialog.get_by_label(NASTY)).to_be_checked()
    lab.type("Header line", "0")
    expect(dialog).not_to_contain_text("80 rows")
    lab.type("Header line", "3")
    dialog.get_by_label("site", exact=True).uncheck()
    lab.press("Train on this")
    expect(lab.neuron(1, 0)).to_contain_text(NASTY[:8])
    expect(lab.neuron(1, 0).locator(".name")).to_have_attribute("data-tip", NASTY)
    lab.play_until_accuracy(95, seconds=10)
    expect(lab.page.locator("#plane-axes")).to_contain_text("105")
    lab.page.reload()
    expect(lab.neuron(1, 1)).to_contain_text("größe, µm")


def test_a_table_can_be_pasted_or_dropped(visit):
    lab = visit()
    for event, rows in [("paste", 80), ("drop", 40)]:
        lab.page.evaluate(
            """([kind, text]) => {
                const data = new DataTransfer();
                if (kind === "paste") data.setData("text/plain", text);
                else data.items.add(new File([text], "trees.tsv"));
                const how = {bubbles: true, clipboardData: data, dataTransfer: data};
                const Event = kind === "paste" ? ClipboardEvent : DragEvent;
                document.body.dispatchEvent(new Event(kind, how));
            }""",
            [event, "\n".join(table("\t").splitlines()[: rows + 3])],
        )
        expect(lab.page.locator("#upload")).to_contain_text(f"{rows} rows")


def test_a_damaged_file_is_explained_and_the_run_is_kept(visit):
    lab = visit("unit=epoch")
    lab.press("Step")
    lab.choose_file("run.json", b'{"hello": 1}')
    expect(lab.page.get_by_role("alert")).to_contain_text("not a run saved by Backprop Lab")
    expect(lab.epoch).to_have_text("1")


@pytest.mark.parametrize(("others", "outputs"), [("Blue", 1), ("Pink", 1), ("Blue Pink", 3)])
def test_drawn_points_are_learned_with_no_empty_class(visit, others, outputs):
    lab = visit("pace=1000")
    lab.page.get_by_role("button", name="Data set:").click()
    lab.page.get_by_role("button", name="Draw points").click()
    pad = lab.page.locator("#sketch .pad").bounding_box()
    for colour, y in zip(["Orange", *others.split()], [60, 190, 320], strict=False):
        lab.press(colour)
        lab.page.mouse.move(pad["x"] + 30, pad["y"] + y)
        lab.page.mouse.down()
        lab.page.mouse.move(pad["x"] + 300, pad["y"] + y + 30, steps=12)
        lab.page.mouse.up()
    lab.press("Train on these")
    expect(lab.page).to_have_url(re.compile("shuffle=1"))
    lab.play_to(100)
    assert lab.text("train-accuracy") == "100%"
    expect(lab.page.locator(".neuron .target")).to_have_count(outputs)


def test_a_link_and_a_run_file_open_this_exact_moment(visit):
    lab = visit("pace=1000")
    train_on_table(lab)
    lab.play_to(7)
    lab.go_to("Gradient")
    lab.neuron(3, 1).click()
    expect(lab.page.locator("#inspector h2")).to_have_text("Neuron 2 of layer 3")
    # The title changes at once, but the working comes from the server.
    expect(lab.page.locator("#inspector-body [data-quantity=z]")).to_be_attached()
    working = lab.page.locator("#inspector-body").text_content()
    saved = lab.export("Save this run")
    lab.press("Share", "Make a short link")
    link = lab.field("Link to this moment").input_value().partition("#")[2]

    def expect_moment(copy):
        expect(copy.epoch).to_have_text("7")
        copy.expect_phase("Gradient")
        expect(copy.page.locator("#inspector-body")).to_have_text(working)

    first = visit(link)
    expect_moment(first)
    first.play_to(9)
    expect_moment(visit(link))
    with Server() as elsewhere:
        other = visit(at=elsewhere)
        other.choose_file("run.json", saved)
        expect_moment(other)


def test_a_rest_run_opens_in_the_lab(visit, http):
    run = http.post("/api/runs?wait=true", json={"spec": {}, "epochs": 12}).json()
    expect(visit(run["lab_url"].partition("#")[2]).epoch).to_have_text("12")


@pytest.mark.parametrize(
    ("label", "name"), [("Weights for NumPy", "w.npz"), ("Weights for MATLAB", "w.mat")]
)
def test_weights_load_back_once_their_activations_are_named(visit, label, name):
    lab, other = visit("hidden=3,3&activation=relu&pace=1000"), visit("biases=none")
    lab.play_to(20)
    other.choose_file(name, lab.export(label))
    expect(other.button("Load the weights")).to_be_disabled()
    other.page.locator("#weights").get_by_label("Activation of layer 2").select_option("relu")
    other.press("Load the weights")
    expect(other.page.get_by_test_id("train-loss")).to_have_text(lab.text("train-loss"))


def test_names_stay_text_in_pictures_scripts_and_latex(visit):
    lab = visit("hidden=2")
    train_on_table(lab)
    lab.go_to("Update")
    for panel in ("Diagram", "Boundary", "Loss curve"):
        picture = lab.export(f"{panel} as SVG").decode()
        assert "<script" not in picture
        assert "<text" in picture
        assert lab.export(f"{panel} as PNG").startswith(b"\x89PNG")
    compile(lab.export("NumPy script"), "script", "exec")
    lab.press("Export")
    lab.page.get_by_role("button", name="Worked solution").click()
    expect(lab.page.locator("#solution [data-quantity=next]")).to_have_count(2 * 6 + 3)
    lab.press("LaTeX")
    latex = lab.field("LaTeX").input_value()
    assert r"größe, $\mu $m" in latex
    assert r"\textless{}script\textgreater{}" in latex
    assert r"\textbackslash{}input\{x\}\%" in latex


def test_a_sweep_shows_the_spread_and_opens_one_with_its_weights(visit):
    lab = visit("data=plane&activation=linear&hidden=2&size=60")
    for title, count in [("Try 100 seeds", 100), ("Try learning rates", 12)]:
        lab.page.keyboard.press("Escape")
        lab.press("Try many")
        lab.page.get_by_role("button", name=title).click()
        expect(lab.page.locator(".outcomes button")).to_have_count(count, timeout=30_000)
    expect(lab.page.locator(".outcomes button").last).to_contain_text("blew up")
    first = lab.page.locator(".outcomes button").first
    loss = float(first.locator("b").inner_text())
    first.click()
    expect(lab.epoch).to_have_text("100")
    expect(lab.field("Learning rate α")).to_have_value("0.0001")
    assert abs(float(lab.text("train-loss")) - loss) < 0.06 * loss


def test_the_api_page_works_offline_and_its_examples_run(visit):
    page = visit(path="/docs", ready=False).page
    page.locator('[data-path="/api/trace"]').click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"cost"')


def test_points_can_be_drawn_with_the_keyboard(visit):
    lab = visit()
    lab.page.get_by_role("button", name="Data set:").click()
    lab.page.get_by_role("button", name="Draw points").click()
    pad = lab.field("The plane")
    for tool, keys in [
        ("Orange", ["Space", "ArrowLeft", "ArrowUp", "Space"]),
        ("Blue", ["ArrowRight"] * 12 + ["Enter"]),
        ("Erase", ["ArrowLeft"] * 9 + ["ArrowDown", "Space"]),
    ]:
        lab.button(tool).press("Enter")
        lab.tab_to(pad)
        for key in keys:
            lab.page.keyboard.press(key)
    expect(lab.page.locator("#sketch-keys")).to_be_visible()
    drawn = pad.locator("[transform]").evaluate_all(
        "all => all.map((p) => [p.getAttribute('class'), p.getAttribute('transform')])"
    )
    assert drawn == [
        ["class-0", "translate(-0.5 -0.5) scale(0.11)"],
        ["class-1", "translate(4.5 -0.5) scale(0.11)"],
    ]
    expect(lab.button("Train on these")).to_be_enabled()


@pytest.mark.parametrize("leave", ["Escape", "Close"])
def test_a_dialog_that_is_left_with_typing_in_it_stays_closed(visit, leave):
    lab = visit("data=xor")
    lab.press("Try many")
    lab.page.get_by_role("button", name="Try learning rates").click()
    expect(lab.page.locator(".outcomes button")).to_have_count(12, timeout=30_000)
    lab.field("Epochs for each run").fill("7")
    lab.page.keyboard.press(leave) if leave == "Escape" else lab.press(leave)
    lab.press("Step")
    expect(lab.page.locator("#sweep")).to_be_hidden()


def test_another_target_keeps_the_test_share_and_the_unticked_inputs(visit):
    lab = visit()
    train_on_table(lab)
    lab.type("Test share", "0.4")
    lab.page.get_by_role("button", name="Inputs:").click()
    lab.page.locator("#inputs").get_by_label(NASTY).uncheck()
    expect(lab.page).not_to_have_url(re.compile("alert"))
    lab.field("Target").select_option("site")
    lab.expect_settings(target="site", test=0.4)
    assert "alert" not in lab.page.url
