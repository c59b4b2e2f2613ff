"""The run spec: one model for the page, the REST API and saved runs.

A field that defaults to None depends on the data, and problem.py fills it in.
"""

from collections.abc import Iterable
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Discriminator, Field, Tag, model_validator

from backprop_lab.base.model import Model
from backprop_lab.data.builtin import BUILTINS
from backprop_lab.data.tables.roles import TargetTask
from backprop_lab.engine.activations import HIDDEN, OUTPUT
from backprop_lab.engine.architecture import Biases
from backprop_lab.engine.initialisers import INITIALISERS
from backprop_lab.engine.losses import LOSS_LABELS
from backprop_lab.engine.mistakes import MISTAKES, MOST_AT_ONCE
from backprop_lab.engine.objective import Reduction
from backprop_lab.engine.optimisers import OPTIMISERS


def one_of(names: Iterable[str]) -> Any:
    return Literal[tuple(names)]


if TYPE_CHECKING:
    BuiltInName = str
    HiddenName = str
    OutputName = str
    InitName = str
    LossName = str
    OptimiserName = str
    MistakeName = str
else:
    # Taken from the tables, so that a new entry there needs no edit here.
    BuiltInName, HiddenName, OutputName = one_of(BUILTINS), one_of(HIDDEN), one_of(OUTPUT)
    InitName, LossName = one_of(INITIALISERS), one_of(LOSS_LABELS)
    OptimiserName, MistakeName = one_of(OPTIMISERS), one_of(MISTAKES)


def _rectangular(rows: list[list[float]]) -> list[list[float]]:
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"row {number + 1} has {len(row)} values, but row 1 has {len(rows[0])}"
            )
    return rows


def _compatible(ids: list[str]) -> list[str]:
    for first, second in combinations(ids, 2):
        if first == second:
            raise ValueError(f"{first} is given twice")
        if MISTAKES[first].piece == MISTAKES[second].piece:
            raise ValueError(
                f"{first} and {second} replace the same step of the backward pass; choose one"
            )
    return ids


Mistakes = Annotated[
    list[MistakeName], Field(max_length=MOST_AT_ONCE, fail_fast=True), AfterValidator(_compatible)
]
Row = Annotated[list[float], Field(min_length=1, fail_fast=True)]
Matrix = Annotated[list[Row], Field(min_length=1, fail_fast=True), AfterValidator(_rectangular)]
Count = Annotated[int, Field(ge=1, le=10**9)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Fraction = Annotated[float, Field(ge=0, lt=1)]
Strength = Annotated[float, Field(ge=0)]
BatchSize = Annotated[
    Annotated[Count, Tag("<number>")] | Annotated[Literal["full"], Tag("<word>")],
    Discriminator(lambda value: "<word>" if isinstance(value, str) else "<number>"),
]
Activations = Annotated[
    Annotated[HiddenName, Tag("<one>")]
    | Annotated[list[HiddenName], Field(fail_fast=True), Tag("<each>")],
    Discriminator(lambda value: "<each>" if isinstance(value, list) else "<one>"),
]


class BuiltInData(Model):
    builtin: BuiltInName = "circle"
    size: Count | None = None
    """How many examples, test ones included. A real table gives at most the rows that it has."""
    noise: Annotated[float, Field(ge=0, le=1)] = 0
    """The standard deviation of the jitter, as a share of half the data's range."""
    test_fraction: Fraction | None = None
    features: Annotated[list[str], Field(min_length=1, fail_fast=True)] | None = None
    seed: Seed = 0
    """Fixes the points and the split."""


class InlineData(Model):
    x: Matrix
    """A row for each example."""
    y: Matrix
    """A row for each example, with a column for each output."""
    standardise: bool = False
    scale_fractions: bool | None = None
    """Whether `standardise` reaches a linear output's targets when all lie between 0 and 1.
    It does, unless this is false."""
    shuffle: bool = False
    test_fraction: Fraction = 0
    seed: Seed = 0

    @model_validator(mode="after")
    def _same_length(self) -> Self:
        if len(self.x) != len(self.y):
            raise ValueError(f"x has {len(self.x)} rows, but y has {len(self.y)}")
        return self


class UploadData(Model):
    upload: Annotated[str, Field(min_length=1, max_length=100)]
    """The id of a table that was uploaded."""
    target: str | None = None
    """The name of the column to predict."""
    features: Annotated[list[str], Field(min_length=1, fail_fast=True)] | None = None
    """The names of the columns to predict it from."""
    task: TargetTask | None = None
    test_fraction: Fraction = 0.25
    seed: Seed = 0
    """Fixes the split."""


def _data_kind(value: Any) -> str:
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    if "upload" in fields:
        return "<upload>"
    return "<inline>" if "x" in fields or "y" in fields else "<builtin>"


Data = Annotated[
    Annotated[BuiltInData, Tag("<builtin>")]
    | Annotated[InlineData, Tag("<inline>")]
    | Annotated[UploadData, Tag("<upload>")],
    Discriminator(_data_kind),
]


class NetworkSpec(Model):
    hidden: Annotated[list[Count], Field(fail_fast=True)] | None = None
    """The units of each hidden layer: [4, 4], or what `theta` implies."""
    activation: Activations = "tanh"
    """One name, or one for each hidden layer."""
    output: OutputName | None = None
    init: InitName = "xavier"
    init_scale: Strength = 1
    biases: Biases = "trained"
    theta: Annotated[list[Matrix], Field(min_length=1, fail_fast=True)] | None = None
    """Starting weights: a matrix for each layer, with the bias in column 0."""


class TrainingSpec(Model):
    loss: LossName | None = None
    reduction: Reduction = "mean"
    optimizer: OptimiserName = "sgd"
    learning_rate: Strength | None = None
    batch_size: BatchSize | None = None
    l2: Strength = 0
    l1: Strength = 0
    precision: Literal["float64", "float32"] = "float64"
    mistakes: Mistakes = Field([], exclude_if=lambda ids: not ids)
    """Mistakes to make on purpose in the backward pass."""


class Spec(Model):
    data: Data = BuiltInData()
    network: NetworkSpec = NetworkSpec()
    training: TrainingSpec = TrainingSpec()
    seed: Seed = 0
    """Fixes the starting weights and the shuffling."""


def as_first_released(spec: Spec) -> Spec:
    """What the spec meant to release 0.1.0, which had no `scale_fractions` and never did."""
    if not isinstance(spec.data, InlineData) or spec.data.scale_fractions is not None:
        return spec
    return spec.model_copy(update={"data": spec.data.model_copy(update={"scale_fractions": False})})
