"""What is asked for."""

from typing import Annotated

from pydantic import Field, JsonValue

from backprop_lab.base.model import Model
from backprop_lab.runs.spec import Spec

MOST_EPOCHS = 10_000_000
MOST_COMBINATIONS = 10_000
MOST_GRID_FIELDS = 16

Epochs = Annotated[int, Field(ge=0, le=MOST_EPOCHS)]
FieldPath = Annotated[str, Field(min_length=1, max_length=60)]
Values = Annotated[list[JsonValue], Field(min_length=1, max_length=MOST_COMBINATIONS)]


class RunRequest(Model):
    spec: Spec = Spec()
    epochs: Epochs = 100
    """0 only evaluates."""


class SweepRequest(RunRequest):
    grid: Annotated[
        dict[FieldPath, Values], Field(min_length=1, max_length=MOST_GRID_FIELDS, fail_fast=True)
    ]
    """Values to try for fields of the spec, such as `seed` or `training.learning_rate`.
    Every combination is run; the last field changes fastest."""
