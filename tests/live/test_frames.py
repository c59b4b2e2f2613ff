import numpy as np
import pytest

from backprop_lab.data.builtin import BUILTINS
from backprop_lab.runs.edits import Change
from tests.support.client import decode
from tests.support.runs import run_of


def field_of(frame):
    return np.sinh(frame["field"]["low"] + frame["field"]["unit"] * frame["arrays"]["field"])


def test_the_boundary_is_the_network_at_the_centres_of_the_cells(client):
    theta = [[[0.5, 0.3, -0.2]]]
    frame = client.do("open", spec={"network": {"theta": theta}})
    (left, right), (bottom, top) = frame["plane"]["ranges"]
    (field,) = field_of(frame)
    centres = (np.arange(len(field)) + 0.5) / len(field)
    x1, x2 = np.meshgrid(left + centres * (right - left), top - centres * (top - bottom))
    np.testing.assert_allclose(field, 0.5 + 0.3 * x1 - 0.2 * x2, atol=1e-3)


def test_the_boundary_survives_weights_too_large_for_float32(client):
    theta = [[[0, 1e60, -1e60]]]
    (field,) = field_of(client.do("open", spec={"network": {"theta": theta}}))
    assert field[0, 0] < 0 < field[-1, -1]


def test_softmax_planes_are_the_log_odds_of_probabilities(client):
    field = field_of(client.do("open", spec={"data": {"builtin": "spiral3"}}))
    np.testing.assert_allclose((1 / (1 + np.exp(-field))).sum(axis=0), 1, atol=1e-3)


def test_what_has_not_changed_is_not_sent_again(client):
    first = client.do("open", spec={})
    again = client.do("step", unit="phase")
    once = {"point_places", "field", "thumbnails.2", "curve"}
    assert once <= set(first["arrays"])
    assert not once & set(again["arrays"])
    assert "setup" not in again


def test_the_pieces_of_the_curve_add_up_to_the_history(client):
    curve = client.do("open", spec={})["arrays"]["curve"].tolist()
    client.send("play", epochs_per_second=None, until_epoch=700)
    while True:
        frame = client.receive()
        if "curve_from" in frame:
            curve[frame["curve_from"] :] = frame["arrays"]["curve"].tolist()
        if frame["epoch"] == 700:
            break
    assert curve == [list(record[1:]) for record in run_of({}, 700).history.records()]


def test_a_followed_example_outside_the_batch_has_its_own_numbers(client, http):
    client.do("open", spec={})
    client.do("seek", phase="all")
    frame = client.do("view", view={"example": 400})
    dataset = run_of({}).problem.dataset
    alone = {"data": {"x": dataset.coordinates[400:401].tolist(), "y": dataset.y[400:401].tolist()}}
    trace = http.post("/api/trace", json={"spec": alone}).json()
    assert frame["example"] == {"row": 400, "in_batch": False, "loss": pytest.approx(trace["cost"])}
    np.testing.assert_allclose(frame["arrays"]["delta.2"], trace["delta"][0][0])


@pytest.mark.parametrize("name", BUILTINS)
@pytest.mark.parametrize("hidden", [[], [3], [40, 2]])
def test_every_set_gives_frames_for_every_focus(client, name, hidden):
    first = client.do("open", spec={"data": {"builtin": name}, "network": {"hidden": hidden}})
    for layer in range(1, len(hidden) + 3):
        frame = client.do("view", view={"focus": {"layer": layer, "unit": 0}})
        assert ("field" in frame) == ("field" in first)


def test_frames_of_a_large_network_stay_small(client):
    client.do("open", spec={"network": {"hidden": [1024, 900]}})
    assert client.do("step", unit="batch")["bytes"] < 30_000


def test_a_mistake_comes_with_the_correct_run_at_the_same_step(client):
    client.do("open", spec={"training": {"mistakes": ["missing_average"]}})
    client.do("seek", step=700)
    client.do("edit", change={"learning_rate": 0.01})
    client.send("seek", step=730)
    frame = client.until(lambda frame: frame["step"] == 730 and "twin" in frame["arrays"])
    correct = run_of({}, 28)
    correct.edit(Change(learning_rate=0.01))
    correct.advance(730)
    assert (
        decode(frame["arrays"]["twin"].tobytes())["train_loss"] == correct.look().figures.train_loss
    )


def test_an_example_outside_the_batch_suffers_the_mistake_too(client):
    deltas = []
    for mistakes in ([], ["flipped_sign"]):
        client.do("open", spec={"training": {"mistakes": mistakes}}, view={"example": 400})
        deltas.append(client.do("seek", phase="all")["arrays"]["delta.2"])
    assert np.array_equal(deltas[0], -deltas[1])


def test_pictures_of_wide_layers_show_each_phase_its_own_result(client):
    client.do("open", spec={"network": {"hidden": [20]}, "training": {"l2": 50}})
    phases = ["accumulate", "gradient", "update", "cost"]
    frames = [client.do("seek", phase=phase) for phase in phases]
    shown = [frame["pictures"]["of"] for frame in frames]
    assert shown == ["accumulated", "gradient", "next_theta", "theta"]
    assert len({frame["arrays"]["picture.1"].tobytes() for frame in frames}) == 4
