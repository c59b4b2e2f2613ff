"""What an example or a data set chose goes away with it; what the person chose stays."""

from playwright.sync_api import expect

from tests.support.page import assert_prints


def test_an_example_takes_its_settings_with_it_even_after_a_reload(visit):
    lab = visit()
    lab.example("Digits, 400-25-10")
    lab.expect_settings(precision="float32")
    lab.field("Optimiser").select_option("adam")
    lab.expect_settings(optimizer="adam")
    lab.page.reload()
    lab.choose_data("Circle")
    lab.expect_settings(activation="tanh", l2=0, precision="float64", rate=0.1, optimizer="adam")


def test_an_example_takes_its_data_settings_with_it(visit):
    lab = visit()
    lab.example("Noisy moons")
    lab.expect_settings(data="moons")
    lab.type("Noise", "0.2")
    lab.choose_data("Circle")
    lab.expect_settings(noise=0.2, size=500, seed=0, batch=10, hidden="4,4")


def test_choices_stay_through_data_with_defaults_of_its_own(visit):
    lab = visit()
    lab.type("Learning rate α", "0.3")
    lab.type("Hidden layers", "6")
    for label in "Digits 20×20", "Wave", "Iris", "Circle":
        lab.choose_data(label)
        lab.expect_settings(rate=0.3, hidden=6)
    lab.expect_settings(batch=10, output="sigmoid", loss="log")


def test_what_is_unusual_in_a_link_counts_as_chosen(visit):
    lab = visit("data=wave&hidden=8,8&optimizer=adam&loss=half_squared&rate=0.03")
    lab.choose_data("Circle")
    lab.expect_settings(hidden="8,8", optimizer="adam", loss="log", rate=0.1)


def test_a_table_of_many_classes_gets_the_documented_layer(visit):
    lab = visit()
    rows = "".join(f"{n % 20 + n / 1000},{n % 7},kind{n % 20}\n" for n in range(200))
    lab.choose_file("many.csv", f"a,b,label\n{rows}".encode())
    lab.press("Train on this")
    lab.expect_settings(hidden=25)
    lab.choose_data("Circle")
    lab.expect_settings(hidden="4,4")


def test_a_problem_typed_after_an_example_trains_its_biases(visit):
    lab = visit()
    lab.example("Mazur's 2-2-2")
    lab.expect_settings(biases="frozen", digits=9)
    lab.type_problem(Inputs="1", Targets="1", Matrix_1="0 0", Matrix_2="0 0")
    lab.go_to("Update")
    # δ = (0.5 − 1) × 0.25 and α = 0.5, so the output's bias becomes 0.0625.
    assert_prints(lab.neuron(3, 0).get_by_test_id("bias").inner_text(), 0.0625)
    assert "digits=" not in lab.page.url


def test_a_typed_problem_reopens_as_it_was_typed(visit):
    lab = visit("unit=epoch")
    weights = {"Matrix_1": "0.1  0.2", "Matrix_2": "0  1", "Matrix_3": "0  1\n0.5  -1"}
    settings = {"Output": "softmax", "Loss": "half_squared", "Biases": "frozen"}
    lab.type_problem(Inputs="1", Targets="0 1", **weights, **settings)
    lab.expect_settings(loss="half_squared")
    typed = lab.page.url
    lab.press("Step")
    expect(lab.epoch).to_have_text("1")
    lab.type_problem()
    expect(lab.epoch).to_have_text("0")
    assert lab.page.url == typed


def test_closing_the_dialog_keeps_what_was_typed(visit):
    lab = visit()
    lab.example("Type in your own…")
    lab.page.locator("#homework").get_by_label("Inputs", exact=True).fill("7 8")
    lab.press("Cancel")
    lab.example("Mazur's 2-2-2")
    lab.expect_settings(biases="frozen")
    lab.page.reload()
    lab.example("Type in your own…")
    inputs = lab.page.locator("#homework").get_by_label("Inputs", exact=True)
    expect(inputs).to_have_value("7 8")
    lab.press("Start again from the run on screen")
    expect(inputs).to_have_value("0.05  0.1")


def test_a_typed_problem_follows_the_rules_for_numbers_and_shows_its_loss(visit):
    lab = visit()
    lab.example("Type in your own…")
    box = lab.page.locator("#homework").get_by_label
    box("Targets", exact=True).fill("5")
    box("Inputs", exact=True).fill("1,000 2,500")
    expect(box("Loss")).to_have_value("half_squared")
    lab.press("Open")
    expect(lab.page.get_by_role("alert")).to_contain_text("mean 1000 or 1.000?")
    box("Inputs", exact=True).fill("1/2 75%")
    lab.press("Open")
    lab.expect_settings(x="[[0.5,0.75]]", output="linear")


def test_an_example_takes_even_a_hidden_setting_with_it(visit):
    lab = visit("hide=biases")
    lab.example("Mazur's 2-2-2")
    lab.expect_settings(biases="frozen")
    lab.choose_data("Circle")
    lab.expect_settings(biases="trained")
