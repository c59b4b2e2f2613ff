import re

import numpy as np
import pytest
from playwright.sync_api import expect

from backprop_lab.runs.presets import PRESETS
from tests.support.page import assert_prints, number
from tests.support.runs import WORKED
from tests.support.specs import evaluate, random_spec

READ_LINES = """rows => rows.map(row => [
    row.querySelector("[data-testid=result]")?.textContent,
    [...row.querySelectorAll("[data-testid=numbers]")].map(line => {
        const copy = line.cloneNode(true);
        for (const up of copy.querySelectorAll("sup")) up.replaceWith(`**(${up.textContent})`);
        return copy.textContent.slice(1).trim();
    }),
])"""
ADDRESS_NAMES = {"builtin": "data", "learning_rate": "rate", "batch_size": "batch"}


def address_of(spec):
    values = spec["data"] | spec["network"] | spec["training"] | {"seed": spec["seed"]}
    values["hidden"] = ",".join(map(str, values["hidden"])) or "none"
    return "&".join(f"{ADDRESS_NAMES.get(name, name)}={value}" for name, value in values.items())


def result(lab, quantity):
    return lab.page.locator(f'[data-quantity="{quantity}"]').get_by_test_id("result")


def expect_title(lab, title):
    expect(lab.page.locator("#inspector h2")).to_have_text(title)


def cells(lab, name):
    rows = lab.page.locator(f'[data-matrix="{name}"] tr')
    return np.array([[number(text) for text in row.split("\t")] for row in rows.all_inner_texts()])


def test_mazurs_w5(visit):
    lab = visit()
    lab.example(PRESETS["mazur"].label)
    expect(lab.field("Hidden layers")).to_have_value("2")
    label = lab.page.locator('[data-edge="2.0.1"]').bounding_box()
    lab.page.mouse.click(label["x"] + label["width"] / 2, label["y"] + label["height"] / 2)
    expect_title(lab, "Weight 1 of neuron 1 of layer 3")
    expect(result(lab, "gradient")).to_have_count(0)
    lab.press(*["Step"] * 7)
    expect(result(lab, "gradient")).to_have_text("0.082167041")
    lab.press("Step")
    expect(result(lab, "next")).to_have_text("0.358916480")
    lab.press("Step")
    expect(lab.field("Value of this weight")).to_have_value("0.358916480")


@pytest.mark.parametrize("seed", range(8))
def test_the_printed_terms_add_up_to_the_printed_result(visit, seed):
    spec = random_spec(seed)
    lab, checked = visit(address_of(spec) + "&digits=9&unit=batch"), 0
    lab.press("Step", "Step")
    expect(lab.page.locator("#announcer")).to_contain_text("step 2.")
    for layer in range(2, len(spec["network"]["hidden"]) + 3):
        # The middle of a short neuron's button is its bias.
        lab.neuron(layer, 0).locator(".box").click(force=True)
        for title in ("Neuron 1", "Weight"):
            expect_title(lab, re.compile(f"^{title}.* of layer {layer}$"))
            expect(result(lab, "z" if title == "Neuron 1" else "gradient")).to_be_attached()
            for printed, lines in lab.page.locator(".equation").evaluate_all(READ_LINES):
                for line in lines:
                    assert evaluate(line) == pytest.approx(number(printed), abs=2e-6, rel=1e-5), (
                        line
                    )
                    checked += 1
            if title == "Neuron 1":
                lab.page.locator('[data-quantity="z"] [data-testid=numbers] .term').nth(
                    int(spec["network"]["biases"] != "none")
                ).click()
    assert checked >= 7


def test_a_term_lights_up_and_leads_to_its_origin_by_keyboard(visit):
    lab = visit()
    lab.go_to("Cost")
    lab.page.keyboard.press("Tab")
    lab.neuron(2, 3).focus()
    lab.page.keyboard.press("ArrowDown")
    expect_title(lab, "Neuron 1 of layer 3")
    lab.page.locator('[data-quantity="z"] [data-testid=numbers] .term').nth(4).focus()
    expect(lab.neuron(2, 1)).to_have_class(re.compile(r"\blit\b"))
    lab.page.keyboard.press("Enter")
    expect_title(lab, "Neuron 2 of layer 2")


def test_matrices_and_outer_products(visit, http):
    spec = {"data": {"builtin": "iris"}, "network": {"hidden": [2]}, "training": {"batch_size": 3}}
    trace = http.post("/api/trace", json={"spec": spec}).json()
    lab = visit("data=iris&hidden=2&batch=3&tab=matrices&digits=8")
    lab.go_to("Gradient")
    expect(lab.page.locator('[data-matrix="y"] small')).to_have_text("3 × 3")
    assert cells(lab, "y").tolist() == trace["y"]
    lab.field("Layer whose matrices are shown").select_option("2")
    expect(lab.page.locator('[data-matrix="returned"] .struck')).to_have_count(3)
    assert cells(lab, "source") == pytest.approx(np.c_[np.ones(3), trace["x"]], abs=1e-8)
    for name in ("theta", "z", "a", "delta", "accumulated", "gradient"):
        assert cells(lab, name) == pytest.approx(np.array(trace[name][0]), abs=1e-8)
    lab.press("Add the next example", "Add the next example")
    total = lab.page.locator('[data-matrix="accumulated"] table').text_content()
    expect(lab.page.locator('[data-matrix="running"] table')).to_have_text(total)


def test_the_notation_renumbers_everything_and_the_code_follows_the_phase(visit):
    lab = visit("tab=code")
    lab.go_to("Forward to layer 2")
    expect(lab.page.locator(".listing mark").first).to_contain_text("z2 = ")
    lab.press("Display")
    lab.field("Notation").select_option("wb")
    expect(lab.page.locator(".listing mark").first).to_contain_text("z1 = W1 @ x + b1")
    lab.expect_phase("Forward to layer 1")
    expect(lab.page.locator("#headings")).to_contain_text("Output · layer 3")
    assert "Θ" not in lab.page.locator("main").inner_text().replace("Θ, bias column", "")


def test_a_typed_starting_weight_is_in_the_link(visit):
    lab = visit()
    lab.neuron(2, 1).locator(".bias").click()
    lab.type("Value of this weight", "−0,75")
    expect(lab.page).to_have_url(re.compile(r"theta=.*-0\.75"))
    lab.page.reload()
    expect(lab.neuron(2, 1).get_by_test_id("bias")).to_have_text("−0.75")


@pytest.mark.parametrize(
    "matrix",
    [
        "0.4 0.1\n0.3 0.2",
        "0,4\t0,1\r\n0,3\t0,2\r\n",
        "Theta1 = [0.4, 0.1; 0.3, 0.2];",
        "np.array([[0.4,\n 0.1],\n [.3, 2e-1]], dtype=float32)",
        r"\begin{bmatrix} 0.4 & 0.1 \\ 0.3 & 0.2 \end{bmatrix}",
        r"$W^{(1)} = \begin{bmatrix} 0.4 & 0.1 \\ 0.3 & 0.2 \end{bmatrix}$",
        r"\[ W^{[1]} = \left[\begin{array}{rr} 0.4 & 0.1 \\ 0.3 & 0.2 \end{array}\right] \]",
    ],
)
def test_a_homework_problem_as_people_paste_it(visit, matrix):
    lab = visit("hidden=2&activation=sigmoid&digits=9")
    lab.example("Type in your own…")
    for label, text in [("Inputs", "0.13\n0.42"), ("Targets", "0.9 0.23"), ("Matrix 1", matrix)]:
        lab.page.locator("#homework").get_by_label(label, exact=True).fill(text)
    lab.field("Matrix 2").fill("0.7 0.5")
    lab.press("Open")
    expect(lab.page.get_by_role("alert")).to_contain_text("Θ2: a row needs 3 numbers")
    lab.field("Matrix 2").fill("0.7 0.5 0.6")
    lab.press("Open")
    lab.go_to("Cost")
    assert_prints(result(lab, "J").inner_text(), WORKED["umass_cs589_example1"]["trace"]["cost"])


@pytest.mark.parametrize(
    ("address", "verdict"),
    [
        ("", "The gradient is right.*over 37 parameters"),
        ("data=xor&activation=relu&hidden=3", "is right.*Left out at a kink"),
        ("data=xor&init=zeros", "Too small to check"),
        ("data=digits28", "is right.*a sample of"),
    ],
)
def test_the_gradient_check(visit, address, verdict):
    lab = visit(f"{address}&tab=check")
    expect(lab.page.locator(".verdict")).to_have_text(re.compile(verdict, re.S), timeout=30_000)
    expect(lab.page.locator(".plot .line.tangent")).to_be_attached()


def test_a_notice_points_at_its_neurons(visit):
    lab = visit("init=constant&init_scale=0.1&hidden=3")
    expect(lab.page.locator(".neuron.flagged")).to_have_count(3)
    lab.page.locator(".notice").first.click()
    expect(lab.page.locator(".histogram")).to_have_count(4)


def test_frozen_biases_say_so(visit):
    lab = visit("biases=frozen")
    expect(lab.page.locator("#diagram-footer")).to_contain_text("Biases frozen")
    lab.go_to("Gradient")
    expect(lab.neuron(2, 0).get_by_test_id("bias")).to_have_text("frozen")


def test_a_number_with_an_exponent_is_bracketed_before_it_is_squared(visit):
    lab = visit(
        "x=[[1]]&y=[[0]]&hidden=none&output=linear&loss=half_squared&optimizer=adam&theta=[[[0,2e-5]]]"
    )
    lab.go_to("Update")
    numbers = lab.page.locator('[data-quantity="s"]').get_by_test_id("numbers")
    expect(numbers).to_contain_text("· (2.00e−5)2")
