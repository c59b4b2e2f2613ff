"""Release 0.1.0 left targets between 0 and 1 unscaled, so what it stored must stay that way.

fractions.json holds a snapshot and a sweep of such targets, as that release made them.
"""

import json
from base64 import b64decode
from pathlib import Path

import pytest

from backprop_lab.experiments.requests import SweepRequest
from backprop_lab.experiments.sweep import Sweep
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.snapshot import Snapshot, restore, take_snapshot

STORED = json.loads((Path(__file__).parent / "0.1.0/fractions.json").read_text())


def loss_of(snapshot):
    return restore(snapshot, Limits()).look().figures.train_loss


def test_its_snapshot_keeps_its_loss_when_saved_again():
    again = take_snapshot(restore(Snapshot.model_validate(STORED["snapshot"]), Limits()))
    assert loss_of(again) == pytest.approx(STORED["last_loss"])


def test_its_sweep_keeps_its_loss_when_saved_again():
    request, saved = SweepRequest.model_validate(STORED["sweep"]), b64decode(STORED["sweep_state"])
    for _ in range(2):
        task = Sweep(request, Limits(), lambda _: None, saved)
        assert loss_of(task.snapshot(0)) == pytest.approx(STORED["last_loss"])
        saved = task.save()
