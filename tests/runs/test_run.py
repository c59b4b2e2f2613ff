import random
import tracemalloc
import zlib

import numpy as np
import pytest

from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.runs.checkpoints import FIRST_SPACING, MOST_CHECKPOINTS, Checkpoints
from backprop_lab.runs.edits import Change, Edit
from backprop_lab.runs.history import BUCKETS, History, Record
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.run import Run
from backprop_lab.runs.snapshot import Snapshot, restore, take_snapshot
from tests.support.runs import EXPLODING, problem_of, run_of

EDITS = {
    0: {"l2": 0.2},
    40: {"learning_rate": 0.02},
    64: {"weights": [{"matrix": 1, "row": 0, "column": 2, "value": 0.5}]},
    131: {"batch_size": "full"},
    150: {"batch_size": 4, "l1": 0.01},
}


def spec_with(optimiser, precision="float64"):
    training = {"optimizer": optimiser, "learning_rate": 0.01, "precision": precision}
    return {"data": {"size": 66}, "network": {"hidden": [13, 13]}, "training": training}


def edited_run(spec, end):
    run, states = run_of(spec), []
    for step in range(end + 1):
        run.advance(step)
        if step in EDITS:
            run.edit(Change.model_validate(EDITS[step]))
        states.append((run.state.tobytes(), run.epoch, run.offset))
    return run, states


def through_json(run):
    return restore(Snapshot.model_validate_json(take_snapshot(run).model_dump_json()), Limits())


@pytest.mark.parametrize("precision", ["float64", "float32"])
@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_slicing_looking_and_resuming_change_no_bit(optimiser, precision):
    spec, chance = spec_with(optimiser, precision), random.Random(1)
    straight, sliced = run_of(spec, 300), run_of(spec)
    while sliced.step < straight.step:
        sliced.advance(min(straight.step, sliced.step + chance.choice([1, 2, 7, 90])))
        sliced.look()
        sliced.history.records()
        if chance.random() < 0.1:
            sliced = through_json(sliced)
    assert take_snapshot(sliced) == take_snapshot(straight)


def test_the_trace_shows_the_update_that_training_makes():
    run = run_of(spec_with("adam"), 2)
    promised = run.look().trace.next_state
    run.advance(run.step + 1)
    assert np.array_equal(run.state, promised)


def test_each_epoch_uses_every_training_example_once_in_a_new_order():
    run, batches = run_of({"data": {"size": 46}}), []
    for step in range(6):
        run.advance(step)
        batches.append(run.look().rows.tolist())
    assert [len(batch) for batch in batches] == [10, 10, 3] * 2
    first, second = (np.concatenate(part).tolist() for part in (batches[:3], batches[3:]))
    assert first != second
    assert sorted(first) == sorted(second) == list(range(23))


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize("optimiser", ["sgd", "adam"])
def test_rewinding_to_any_step_gives_the_same_bits(optimiser, resumed):
    run, states = edited_run(spec_with(optimiser), 300)
    curve = list(run.history.records())
    run = through_json(run) if resumed else run
    for step in random.Random(2).sample(range(301), 301):
        run.seek(step)
        assert (run.state.tobytes(), run.epoch, run.offset) == states[step]
        assert run.timeline.step_near(run.timeline.progress(step)) == step
        if step % 10 == 0:
            run.advance(300)
            assert run.state.tobytes() == states[300][0]
    assert run.history.records() == curve


def test_an_edit_in_the_past_replaces_the_future():
    rewound, _ = edited_run(spec_with("adam"), 300)
    fresh, _ = edited_run(spec_with("adam"), 100)
    rewound.seek(100)
    for run in (rewound, fresh):
        run.edit(Change(learning_rate=0.05))
        run.advance(400)
        run.seek(200)
    assert take_snapshot(rewound) == take_snapshot(fresh)


def test_an_edit_that_overflows_is_refused_and_loses_nothing():
    run = run_of({"data": {"builtin": "plane"}}, 5)
    run.seek(30)
    before = take_snapshot(run)
    huge = {"weights": [{"matrix": 2, "row": 0, "column": 1, "value": 1e300}]}
    with pytest.raises(RefusedError, match="overflows"):
        run.edit(Change.model_validate(huge))
    assert take_snapshot(run) == before


@pytest.mark.parametrize(
    "training",
    [
        {},
        {"precision": "float32"},
        {"optimizer": "momentum", "learning_rate": 3},
        {"batch_size": 1},
    ],
)
def test_a_run_that_blows_up_stops_at_the_same_finite_step_watched_or_not(training):
    spec = EXPLODING | {"training": EXPLODING["training"] | training}
    unwatched, watched = run_of(spec, 1000), run_of(spec)
    while not watched.diverged:
        watched.advance(watched.step + 1)
        assert watched.look().trace.is_finite()
    assert unwatched.diverged
    assert unwatched.look().figures.train_loss > 1e20
    assert take_snapshot(watched) == take_snapshot(unwatched)
    assert through_json(watched).diverged


def test_looking_never_moves_a_run_on_its_way_to_an_overflow():
    run = run_of(EXPLODING)
    while not run.diverged:
        run.advance(run.step + 1)
        before = take_snapshot(run)
        run.look()
        assert take_snapshot(run) == before


@pytest.mark.parametrize("stride", [1, 50, 10_000])
def test_an_overflow_that_passes_before_any_check_does_not_end_the_run(stride):
    """The sum of the losses overflows for over 64 steps, until the typed bias has shrunk."""
    data = {"x": [[1]] * 500, "y": [[0]] * 500}
    network = {"output": "linear", "theta": [[[0, 0]]]}
    spec = {"data": data, "network": network, "training": {"batch_size": 1, "learning_rate": 0.01}}
    spike = Edit(step=5, weights=[{"matrix": 0, "row": 0, "column": 0, "value": 1e154}])
    straight, sliced = (Run(problem_of(spec), [spike]) for _ in range(2))
    straight.advance(400)
    while sliced.step < 400 and not sliced.diverged:
        sliced.advance(min(400, sliced.step + stride))
        assert sliced.look().trace.is_finite()
    assert (straight.step, straight.diverged) == (400, False)
    assert take_snapshot(sliced) == take_snapshot(straight)


def test_an_overflow_that_never_reaches_the_weights_ends_the_run_watched_or_not():
    network = {"hidden": [2, 2], "activation": "silu"}
    training = {"learning_rate": 3e38, "loss": "squared", "precision": "float32"}
    spec = {"data": {"x": [[1]], "y": [[1]]}, "network": network, "training": training}
    for run in (run_of(spec, 1), run_of(spec, 10**9)):
        assert (run.step, run.diverged) == (0, True)


def test_a_smaller_rate_rescues_a_diverged_run():
    run = run_of(EXPLODING, 1000)
    run.seek(5)
    run.edit(Change(learning_rate=0.01))
    run.advance(2000)
    assert run.look().figures.train_loss < 1e-6


def test_history_is_bounded_and_keeps_its_spikes():
    history = History([Record(0, 0, 1, 1, 0)])
    for epoch in range(1, 50_000):
        train, test = (9 if epoch == 777 else 1 / epoch), (8 if epoch == 31_111 else 1 / epoch)
        history.add(Record(epoch, epoch, train, test, 0))
    epochs = [record.epoch for record in history.records()]
    assert len(epochs) <= 3 * BUCKETS + 1
    assert {0, 777, 31_111} <= set(epochs)
    assert epochs == sorted(set(epochs))


@pytest.mark.parametrize(
    "damage",
    [{"state": "AAAA"}, {"state": "é"}, {"history": ""}, {"phase": "sideways"}, {"step": 10**6}],
)
def test_a_damaged_snapshot_is_refused_by_name(damage):
    snapshot = take_snapshot(run_of({}, 2)).model_copy(update=damage)
    with pytest.raises(RefusedError, match=f"snapshot.{next(iter(damage))}"):
        restore(snapshot, Limits())


def test_checkpoints_stop_growing_and_stay_close_together():
    state = np.zeros(400)
    tracemalloc.start()
    checkpoints = Checkpoints(state)
    for step in range(0, 4_000_001, FIRST_SPACING):
        checkpoints.offer(step, state)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.2 * MOST_CHECKPOINTS * state.nbytes
    assert max(step - checkpoints.latest(step)[0] for step in range(0, 4_000_000, 9973)) < 4096


def test_the_curve_starts_from_a_typed_weight():
    run = run_of({})
    run.edit(Change.model_validate(EDITS[64]))
    assert [record.train_loss for record in run.history.records()] == [
        run.look().figures.train_loss
    ]


def test_a_tiny_problem_has_the_same_history_however_it_is_sliced():
    spec = {"data": {"builtin": "xor"}, "training": {"l2": 0.01}}
    whole, sliced = run_of(spec, 200), run_of(spec)
    losses = []
    for step in range(1, 201):
        sliced.advance(step)
        losses.append(sliced.look().figures.train_loss)
    assert sliced.history.records() == whole.history.records()
    recorded = [record.train_loss for record in whole.history.records()[1:]]
    assert recorded == pytest.approx(losses, rel=1e-13)


def test_an_infinite_z_behind_a_sigmoid_ends_the_run_whether_or_not_it_is_watched():
    spec = {
        "data": {"x": [[1e150]], "y": [[1]]},
        "network": {"activation": "sigmoid", "theta": [[[0, 0]], [[0, 1]]]},
        "training": {"learning_rate": 1e10},
    }
    alone, watched = run_of(spec, 500), run_of(spec)
    while not watched.diverged:
        watched.advance(watched.step + 1)
        watched.look()
    assert alone.diverged
    assert alone.step == watched.step


@pytest.mark.parametrize("rate", [0.9, 3, 1e40])
def test_a_tiny_problem_blows_up_at_the_same_step_watched_or_not(rate):
    spec = EXPLODING | {"data": {"x": [[1], [3]], "y": [[2], [5]]}}
    spec |= {"training": {"learning_rate": rate}}
    alone, watched = run_of(spec, 5000), run_of(spec)
    while not watched.diverged:
        watched.advance(watched.step + 1)
        watched.look()
    assert take_snapshot(alone) == take_snapshot(watched)


def test_the_order_of_an_epoch_is_as_the_manual_gives_it():
    run = run_of({"seed": 5}, 3)
    order = np.random.RandomState(zlib.crc32(b"5 3")).permutation(250)
    assert run.look().rows.tolist() == order[:10].tolist()
