"""The rules that the page is given must be those that the server enforces."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from backprop_lab.base.errors import RefusedError
from backprop_lab.runs.edits import Change
from backprop_lab.server.web.catalogue import CHOICES, Rules
from tests.support.runs import problem_of

RULES = Rules()
TARGETS = {"one": [[0], [1]], "two": [[0, 1], [1, 0]], "large": [[0, 5], [5, 0]]}


def is_accepted(output, loss, y):
    data = {"x": [[0], [1]], "y": y}
    try:
        problem_of({"data": data, "network": {"output": output}, "training": {"loss": loss}})
    except RefusedError:
        return False
    return True


@pytest.mark.parametrize("targets", TARGETS)
def test_the_rules_foretell_which_outputs_and_losses_are_refused(targets):
    for output, loss in product(CHOICES["output"], CHOICES["loss"]):
        has_probabilities = output in RULES.probability_outputs and targets != "large"
        suits_loss = has_probabilities or loss not in RULES.probability_losses
        suits_units = output not in RULES.joint_outputs or targets != "one"
        assert is_accepted(output, loss, TARGETS[targets]) == (suits_loss and suits_units)


def test_the_tunable_settings_are_those_that_an_edit_takes():
    assert set(RULES.tunable) == {f"training.{n}" for n in Change.model_fields if n != "weights"}


def test_the_page_moves_the_settings_that_depend_on_a_change(visit):
    lab = visit("hidden=none&theta=[[[1,2,3]]]")
    lab.field("Output").select_option("linear")
    expect(lab.page).to_have_url(re.compile("theta=.*loss=half_squared"))
    lab.type("Hidden layers", "2")
    expect(lab.page).to_have_url(re.compile("hidden=2&(?!.*theta=)"))


def test_every_dependency_is_between_settings_of_a_spec():
    specs = [{}, {"data": {"x": [[0], [1]], "y": TARGETS["one"]}}]
    dumps = [problem_of(spec).spec.model_dump(exclude={"seed"}) for spec in specs]
    paths = {f"{part}.{name}" for dump in dumps for part in dump for name in dump[part]}
    for setting, causes in RULES.depends_on.items():
        assert {setting, *causes} <= paths


def test_another_spelling_of_a_setting_keeps_the_weights_and_the_training(visit):
    lab = visit("hidden=1,1&theta=[[[1,2,3]],[[4,5]],[[6,7]]]")
    lab.play_to(2)
    lab.type("Hidden layers", "1, 1")
    expect(lab.field("Hidden layers")).to_have_value("1,1")
    expect(lab.epoch).to_have_text("2")
    expect(lab.page).to_have_url(re.compile("theta="))


def test_choosing_the_usual_initial_weights_replaces_typed_ones(visit):
    lab = visit("hidden=none&init=xavier&theta=[[[1,2,3]]]")
    lab.field("Initial weights").select_option(label="Xavier")
    expect(lab.page).not_to_have_url(re.compile("theta="))
