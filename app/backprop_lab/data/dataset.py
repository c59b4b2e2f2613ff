"""Examples that are ready to train on, and what it takes to show them in their own units."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.data.tables.wording import counted, quoted
from backprop_lab.engine.matrices import with_ones
from backprop_lab.engine.randomness import Purpose, stream

Task = Literal["binary", "classes", "regression"]


@dataclass(frozen=True)
class Scale:
    """Standardises columns: (value − mean) / spread."""

    mean: Array | float = 0.0
    spread: Array | float = 1.0

    @classmethod
    def fit(cls, training_rows: Array) -> "Scale":
        varies = np.ptp(training_rows, axis=0) > 0
        spread = training_rows.std(axis=0)
        return cls(training_rows.mean(axis=0), np.where(varies & (spread > 0), spread, 1))

    def __call__(self, values: Array) -> Array:
        return (values - self.mean) / self.spread

    def undo(self, values: Array) -> Array:
        return values * self.spread + self.mean


UNSCALED = Scale()


@dataclass(frozen=True)
class InputColumn:
    """A column as its owner knows it. Text becomes an axis of 0 and 1 for each category."""

    name: str
    fill: float
    """Stands in for a missing value. For text it is an index into `categories`."""
    categories: tuple[str, ...] | None = None

    @property
    def axes(self) -> tuple[str, ...]:
        if self.categories is None:
            return (self.name,)
        return tuple(f"{self.name} = {category}" for category in self.categories)

    def expand(self, values: Array) -> Array:
        """The coordinates of those values, of which NaN is a missing one."""
        filled = np.where(np.isnan(values), self.fill, values)[:, None]
        if self.categories is None:
            return filled
        one_hot: Array = filled == np.arange(len(self.categories))
        return one_hot.astype(float)

    def describe_filling(self, missing: int) -> str:
        filled = f"Filled {counted(missing, 'missing cell')} of {quoted(self.name)} with"
        if self.categories is None:
            return f"{filled} {self.fill:.6g}, the mean of the training rows."
        return f"{filled} {quoted(self.categories[int(self.fill)])}, the commonest in training."


@dataclass(frozen=True)
class Dataset:
    """A row is an example. The first `train` rows are for training and the rest for testing."""

    coordinates: Array
    """The examples in their own units, with a column for each of `axes`."""
    axes: tuple[str, ...]
    encode: Callable[[Array], Array]
    """Turns coordinates into the network's inputs, with a column for each of `inputs`."""
    inputs: tuple[str, ...]
    y: Array
    """The targets as the network sees them, with a column for each output."""
    train: int
    task: Task
    outputs: tuple[str, ...]
    """The names of the classes, or of a regression's targets."""
    threshold: float = 0.5
    """The output at which two classes part."""
    standardised: bool = False
    target_scale: Scale = UNSCALED
    image_side: int | None = None
    """Set where an example is a square picture, whose coordinates are its pixels, row by row."""
    columns: tuple[InputColumn, ...] = ()
    """Set for an upload: the columns that the coordinates were made from, in order."""
    unused: frozenset[str] = frozenset()
    """The names of an upload's other columns."""
    notes: tuple[str, ...] = ()
    """What was filled in or left out."""
    _arrays: dict[str, tuple[Array, Array]] = field(default_factory=dict, init=False, repr=False)

    @property
    def size(self) -> int:
        return len(self.y)

    def arrays(self, precision: str) -> tuple[Array, Array]:
        """The inputs behind a column of ones, and the targets. Runs share them."""
        if precision not in self._arrays:
            x = with_ones(self.encode(self.coordinates).astype(precision, copy=False))
            self._arrays[precision] = np.ascontiguousarray(x), self.y.astype(precision, order="C")
        return self._arrays[precision]

    def classify(self, outputs: Array) -> Array:
        """The class of each column of `outputs` (outputs, examples)."""
        if self.task == "binary":
            return (outputs[..., 0, :] > self.threshold).astype(int)
        classes: Array = outputs.argmax(axis=-2)
        return classes

    @cached_property
    def labels(self) -> Array:
        return self.classify(self.y.T)


def encode_classes(labels: Array, count: int) -> Array:
    """One column of 0 and 1 for two classes; a column for each class beyond that."""
    y = np.zeros((len(labels), count))
    y[np.arange(len(labels)), labels] = 1
    return y[:, 1:] if count == 2 else y


def training_size(size: int, test_fraction: float) -> int:
    return max(1, size - round(size * test_fraction))


def split(strata: Array, size: int, test_fraction: float, seed: int) -> tuple[Array, int]:
    """Picks `size` rows, training rows first, and says how many those are.

    The choice is random, each stratum keeps its share, and each part keeps the rows' order.
    """
    random = stream(seed, Purpose.SPLIT)
    shuffled = random.permutation(len(strata))
    grouped = shuffled[np.argsort(strata[shuffled], kind="stable")]
    _, starts, counts = np.unique(strata[grouped], return_index=True, return_counts=True)
    # Spreading each stratum evenly from 0 to 1 makes any prefix a fair sample, with one of each.
    place = (np.arange(len(strata)) - starts.repeat(counts)) / counts.repeat(counts)
    order = grouped[np.argsort(place, kind="stable")]
    train = training_size(size, test_fraction)
    return np.concatenate([np.sort(order[:train]), np.sort(order[train:size])]), train
