"""What is charged covers what is held, and no list of errors grows with its input."""

import tracemalloc

import pytest
from pydantic import ValidationError

from backprop_lab.base.errors import MOST_ERRORS
from backprop_lab.calls.stored import PredictRequest
from backprop_lab.data.builtin import builtin_dataset, other_pictures
from backprop_lab.data.tables.table import no_tables
from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.experiments.requests import SweepRequest
from backprop_lab.live.messages import Open, Play, parse
from backprop_lab.live.player import Player
from backprop_lab.runs.limits import Limits
from backprop_lab.server.accounts.weight import weight_of_json
from backprop_lab.server.classroom.sending import SetupRequest
from tests.support.greed import compact, noisy_digits, wide_trace

WEIGHT = {"matrix": 0, "row": 0, "column": 0, "value": 0.5}


def held_by(make):
    """NumPy tells tracemalloc of its arrays, even those that are not yet written to."""
    tracemalloc.start()
    try:
        made = make()
        return tracemalloc.get_traced_memory()[0], made
    finally:
        tracemalloc.stop()


SPECS = {
    "usual": {},
    "deep": {"network": {"hidden": [8] * 6}, "training": {"optimizer": "adam"}},
    "many examples": {"data": {"size": 50_000, "builtin": "spiral3"}},
    "mistaken": {"network": {"hidden": [40, 40]}, "training": {"mistakes": [next(iter(MISTAKES))]}},
    "wide batch": wide_trace(200, 1500)["spec"],
    "digits": {"data": {"builtin": "digits28"}},
    "noisy digits": noisy_digits(0),
}


@pytest.mark.parametrize("name", SPECS)
def test_a_lab_is_charged_about_what_it_holds(name):
    command, charged = parse(compact({"type": "open", "spec": SPECS[name]})), []

    def played():
        player = Player(command, Limits().metered(charged.append), no_tables)
        player.carry_out(Play(type="play", epochs_per_second=None))
        player.work(0.02)
        player.frame(None)
        return player

    played()
    other_pictures.cache_clear(), builtin_dataset.cache_clear()
    held, _ = held_by(played)
    assert held <= max(charged) <= 3 * held


@pytest.mark.parametrize(
    "fields",
    [
        {"spec": {"data": {"x": [[1]] * 5000, "y": [[0]] * 5000}}},
        {"spec": {"network": {"theta": [[[1] * 100] * 100]}}},
        {"edits": [{"step": step, "weights": [WEIGHT] * 100} for step in range(30)]},
    ],
)
def test_a_message_weighs_what_it_holds(fields):
    text = compact({"type": "open", **fields})
    held, command = held_by(lambda: parse(text))
    assert isinstance(command, Open)
    assert held <= weight_of_json(text.encode())


MANY = {f"field{n}": 0 for n in range(2000)}


@pytest.mark.parametrize(
    ("model", "fields"),
    [
        (Open, {"type": "open", **MANY}),
        (Open, {"type": "open", "spec": {"network": MANY}}),
        (Open, {"type": "open", "edits": [{"step": 0, "weights": [0] * 1000}] * 100}),
        (Open, {"type": "open", "view": {"drawing": {"strokes": [[0] * 400] * 12}}}),
        (Open, {"type": "open", "view": {"page": MANY}}),
        (PredictRequest, {"rows": [0] * 2000}),
        (SetupRequest, {"hide": [0] * 100}),
        (SweepRequest, {"grid": MANY}),
    ],
)
def test_errors_are_few(model, fields):
    with pytest.raises(ValidationError) as caught:
        model.model_validate_json(compact(fields))
    assert caught.value.error_count() <= 4 * MOST_ERRORS
