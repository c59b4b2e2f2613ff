"""The slice of the input space that is drawn: two of the data's axes, or its only one."""

from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.data.dataset import Dataset
from backprop_lab.engine.matrices import with_ones

MOST_POINTS = 2000
MARGIN = 0.07
# The line through the data is fitted to at most this many numbers.
FIT_VALUES = 200_000


def padded_range(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = (high * MARGIN - low * MARGIN) * (3 if len(values) < 10 else 1) or max(1, abs(low))
    return low - margin, high + margin


def default_axes(dataset: Dataset) -> list[int]:
    """The first two, unless there is a choice: then the two that best explain the targets."""
    count = len(dataset.axes)
    if count <= 2 or dataset.train < 10:
        return [0, 1][:count]
    rows = slice(0, dataset.train, 1 + dataset.train * count // FIT_VALUES)
    x, y = (values[rows] - values[rows].mean(axis=0) for values in (dataset.coordinates, dataset.y))
    chosen: list[int] = []
    for _ in range(2):
        unit = np.nan_to_num(x / (np.linalg.norm(x, axis=0) + 1e-9))
        explained = np.square(unit.T @ y).sum(axis=1)
        explained[chosen] = -1
        chosen.append(int(explained.argmax()))
        best = unit[:, chosen[-1:]]
        x = x - best @ (best.T @ x)
    return sorted(chosen)


class Plane:
    """Any other axis follows its least-squares fit to these, so the slice runs through the data."""

    def __init__(self, dataset: Dataset, axes: list[int]) -> None:
        self.dataset, self.axes = dataset, axes
        self.ranges = np.array([padded_range(dataset.coordinates[:, axis]) for axis in axes])
        rows = slice(0, dataset.train, 1 + dataset.train * len(dataset.axes) // FIT_VALUES)
        places, others = self.place(rows), dataset.coordinates[rows]
        self._centre, self._mean = places.mean(axis=0), others.mean(axis=0)
        self._slopes = np.linalg.pinv(places - self._centre, rcond=1e-6) @ (others - self._mean)

    def place(self, rows: Array | slice | int) -> Array:
        """Where those examples are, from 0 to 1 along each axis."""
        low, high = self.ranges.T / 2
        places: Array = (self.dataset.coordinates[rows][..., self.axes] / 2 - low) / (high - low)
        return np.where(np.isfinite(places), places, 0)

    def grid(self, side: int) -> Array:
        """The network's inputs at the centres of the cells, row by row from the top."""
        centres = (np.arange(side) + 0.5) / side
        mesh = np.meshgrid(*(centres, centres[::-1])[: len(self.axes)])
        places = np.column_stack([part.ravel() for part in mesh])
        coordinates = self._mean + (places - self._centre) @ self._slopes
        low, high = self.ranges.T
        coordinates[:, self.axes] = low + places * (high - low)
        return with_ones(self.dataset.encode(coordinates))

    def describe(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """The axes, and the points to draw on them."""
        dataset = self.dataset
        rows = np.linspace(0, dataset.size - 1, min(dataset.size, MOST_POINTS)).round().astype("u4")
        numeric = dataset.task == "regression"
        targets = (
            dataset.target_scale.undo(dataset.y[rows])[:, 0] if numeric else dataset.labels[rows]
        )
        arrays = {
            "point_rows": rows,
            "point_places": self.place(rows).astype("f4"),
            "point_targets": targets.astype("f8" if numeric else "u2"),
        }
        return {"axes": self.axes, "ranges": self.ranges.tolist()}, arrays
