"""The built-in data sets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import RandomState

from backprop_lab.base.arrays import Array
from backprop_lab.data import digits, shapes
from backprop_lab.data.dataset import Dataset, Scale, Task, encode_classes, split
from backprop_lab.data.features import FEATURES, compute_features, subscript
from backprop_lab.engine.randomness import Purpose, stream

BUNDLED = Path(__file__).parent / "bundled"


@dataclass(frozen=True)
class BuiltIn:
    label: str
    about: str
    points: Callable[[int, RandomState], shapes.Points]
    classes: tuple[str, ...] = ("class 0", "class 1")
    """Empty for regression."""
    axes: tuple[str, ...] = ("x1", "x2")
    rows: int | None = None
    """How many examples exist, where they are not generated."""
    is_table: bool = False
    """A table's inputs are its columns, standardised; the others' come from FEATURES."""
    test_fraction: float = 0.5
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Settings of the network and its training that suit this set better than the usual ones."""
    image_side: int | None = None
    """Set for square pictures, whose inputs are all their pixels."""

    @property
    def task(self) -> Task:
        if not self.classes:
            return "regression"
        return "binary" if len(self.classes) == 2 else "classes"

    @property
    def features(self) -> dict[str, str]:
        """The name and label of each input on offer."""
        if self.image_side:
            return {}
        if self.is_table:
            return {name: name.replace("_", " ") for name in self.axes}
        return {name: f.label for name, f in FEATURES.items() if f.needs <= len(self.axes)}


@cache
def _read(name: str) -> shapes.Points:
    table = np.loadtxt(BUNDLED / f"{name}.csv", delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1].astype(int)


def _digits(side: int, hidden: int, learning_rate: float) -> BuiltIn:
    return BuiltIn(
        f"Digits {side}×{side}",
        "5,000 handwritten digits from MNIST, which Yann LeCun, Corinna Cortes and Christopher "
        "Burges made from NIST's data (CC BY-SA 3.0).",
        lambda size, random: digits.read_digits(side),
        classes=tuple("0123456789"),
        axes=tuple(subscript("x", pixel + 1) for pixel in range(side * side)),
        rows=5000,
        test_fraction=0.2,
        defaults={"hidden": [hidden], "batch_size": 50, "learning_rate": learning_rate},
        image_side=side,
    )


BUILTINS = {
    "circle": BuiltIn("Circle", "One class inside a ring of the other.", shapes.circle),
    "xor": BuiltIn(
        "XOR",
        "The four rows of exclusive or.",
        shapes.xor,
        rows=4,
        test_fraction=0,
        defaults={"batch_size": "full"},
    ),
    "quadrants": BuiltIn("Quadrants", "Opposite corners share a class.", shapes.quadrants),
    "blobs": BuiltIn("Blobs", "Two clouds that a straight line separates.", shapes.blobs),
    "moons": BuiltIn("Moons", "Two arcs that hook into each other.", shapes.moons),
    "spiral": BuiltIn("Spiral", "Two arms, hard to learn.", partial(shapes.spiral, 2, 1.75)),
    "spiral3": BuiltIn(
        "Three arms",
        "A spiral of three classes.",
        partial(shapes.spiral, 3, 0.8),
        classes=("class 0", "class 1", "class 2"),
    ),
    "plane": BuiltIn("Plane", "Predict the height of a slope.", shapes.plane, classes=()),
    "bumps": BuiltIn("Bumps", "Predict the height of hills and dips.", shapes.bumps, classes=()),
    "wave": BuiltIn("Wave", "Fit a curve to one input.", shapes.wave, classes=(), axes=("x1",)),
    "iris": BuiltIn(
        "Iris",
        "Three species of iris, measured by Edgar Anderson and published by R. A. Fisher (1936).",
        lambda size, random: _read("iris"),
        classes=("setosa", "versicolor", "virginica"),
        axes=("sepal_length", "sepal_width", "petal_length", "petal_width"),
        rows=150,
        is_table=True,
        test_fraction=0.25,
    ),
    "penguins": BuiltIn(
        "Penguins",
        "Three species of penguin, measured by Kristen Gorman at Palmer Station, Antarctica.",
        lambda size, random: _read("penguins"),
        classes=("Adelie", "Chinstrap", "Gentoo"),
        axes=("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"),
        rows=342,
        is_table=True,
        test_fraction=0.25,
    ),
    "digits20": _digits(20, hidden=25, learning_rate=0.3),
    "digits28": _digits(28, hidden=128, learning_rate=0.3),
}


def _add_noise(points: Array, targets: Array, entry: BuiltIn, noise: Array) -> shapes.Points:
    """Noise of 1 is as wide as half the data's range. It moves a regression's targets only."""
    if entry.task == "regression":
        return points, targets + noise[:, 0] * np.ptp(targets) / 2
    return points + noise * np.ptp(points, axis=0) / 2, targets


def _pictures(name: str, size: int, noise: float, test_fraction: float, seed: int) -> Dataset:
    entry, random = BUILTINS[name], stream(seed, Purpose.POINTS)
    pictures, labels = entry.points(size, random)
    rows, train = split(labels, size, test_fraction, seed)
    return Dataset(
        coordinates=digits.speckle(pictures[rows], noise, random) if noise else pictures[rows],
        axes=entry.axes,
        encode=digits.PIXEL_SCALE,
        inputs=entry.axes,
        y=encode_classes(labels[rows], len(entry.classes)),
        train=train,
        task=entry.task,
        outputs=entry.classes,
        image_side=entry.image_side,
    )


# The inputs of one take up to 31 MB. A class shares the usual ones, and few of the others are kept.
usual_pictures, other_pictures = cache(_pictures), lru_cache(maxsize=2)(_pictures)


@lru_cache(maxsize=8)
def builtin_dataset(
    name: str, size: int, noise: float, test_fraction: float, features: tuple[str, ...], seed: int
) -> Dataset:
    entry, random = BUILTINS[name], stream(seed, Purpose.POINTS)
    points, targets = entry.points(size, random)
    if noise:
        points, targets = _add_noise(points, targets, entry, random.normal(0, noise, points.shape))
    rows, train = split(targets if entry.classes else np.zeros(size), size, test_fraction, seed)
    points, targets = points[rows], targets[rows]

    encode: Callable[[Array], Array] = partial(compute_features, features)
    axes, labels = entry.axes, entry.features
    if entry.is_table:
        points, axes = points[:, [axes.index(feature) for feature in features]], features
        encode = Scale.fit(points[:train])
    return Dataset(
        coordinates=points,
        axes=tuple(labels[axis] for axis in axes),
        encode=encode,
        inputs=tuple(labels[feature] for feature in features),
        y=encode_classes(targets, len(entry.classes)) if entry.classes else targets[:, None],
        train=train,
        task=entry.task,
        outputs=entry.classes or ("y",),
        standardised=entry.is_table,
    )
