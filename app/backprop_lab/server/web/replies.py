"""Describes the replies about runs and sweeps. Other processes write them, as bytes."""

from backprop_lab.experiments.reports import Report, RunReport, SweepReport
from backprop_lab.runs.spec import Spec
from backprop_lab.server.store.jobs import Status

Matrix = list[list[float]]


class Progress(Report):
    id: str
    status: Status
    progress: float
    """From 0 to 1."""
    error: str | None
    """Why it failed."""


class Job(Progress):
    epochs: int
    """Epochs asked for."""


class New(Report):
    token: str
    """Send it as `Authorization: Bearer …` to change or delete."""


class StoredRun(RunReport, Job):
    lab_url: str
    """Opens a copy of the run in the lab."""


class NewRun(StoredRun, New):
    pass


class StoredSweep(SweepReport, Job):
    pass


class NewSweep(StoredSweep, New):
    pass


class HistoryRow(Report):
    step: int
    epoch: int
    train_loss: float
    test_loss: float | None
    penalty: float


class Curves(Report):
    epochs: list[int]
    train_loss: list[float]
    test_loss: list[float] | None


class Predictions(Report):
    predictions: list[str] | list[float] | Matrix
    """A class, or a value in the target's units, for each row."""
    outputs: Matrix
    """The output layer's activations."""
    classes: list[str] | None
    notes: list[str]
    """What was filled in."""


class StepTrace(Report):
    """Each list of matrices has one for each layer after the input."""

    spec: Spec
    step: int
    cost: float
    rows: list[int]
    """The examples in the batch."""
    x: Matrix
    y: Matrix
    z: list[Matrix]
    a: list[Matrix]
    delta: list[Matrix]
    theta: list[Matrix]
    accumulated: list[Matrix]
    gradient: list[Matrix]
    next_theta: list[Matrix]
