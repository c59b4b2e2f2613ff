"""Turns a digit drawn with a mouse or a finger into a picture like MNIST's."""

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.data.digits import FULL_SIDE, INK, as_pixels, crop

BOX = 20
"""MNIST's digits were scaled to fit a square of this many pixels."""
PEN = 2.6
"""In pixels. It leaves as much ink as MNIST's writers did."""
CENTRE = 14
"""The row and column of MNIST's centres of mass."""
GRAIN = 4
"""The pen's path is followed to one part in this many of a pixel."""


def _fit(points: Array) -> Array:
    """Scales the points so that their ink fills the box, keeping the aspect."""
    # Halves cannot overflow when they are subtracted.
    points = points / 2 - points.min(axis=0) / 2
    fitted: Array = points / (points.max() or 1) * (BOX - PEN)
    return fitted + PEN / 2


def _path(starts: Array, ends: Array) -> Array:
    """The distinct places that the pen passes, which bounds the work of inking them."""
    moves = ends - starts
    counts = np.ceil(np.abs(moves).max(axis=1) * GRAIN).astype(int) + 1
    index = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    along = index / np.maximum(counts - 1, 1).repeat(counts)
    places = starts.T.repeat(counts, axis=1) + along * moves.T.repeat(counts, axis=1)
    across, down = np.rint(places * GRAIN).astype(int)
    visited = np.zeros((BOX * GRAIN, BOX * GRAIN), bool)
    visited[down, across] = True
    return np.argwhere(visited) / GRAIN


def _ink(path: Array) -> Array:
    """The box, in which ink fades over one pixel at the pen's edge."""
    down, across = np.square(np.arange(BOX)[:, None] + 0.5 - path.T[:, None])
    distance = np.sqrt([(row + across).min(axis=1) for row in down])
    ink: Array = (PEN / 2 + 0.5 - distance).clip(0, 1)
    return ink


def _centre(box: Array) -> Array:
    """Moves the centre of mass to the middle, by whole pixels. Ink pushed past an edge is lost."""
    mass = (np.indices(box.shape) * box).sum(axis=(1, 2)) / box.sum()
    top, left = np.rint(mass).astype(int)
    return np.pad(box, CENTRE)[top : top + FULL_SIDE, left : left + FULL_SIDE]


def digit_from_strokes(strokes: list[list[tuple[float, float]]], side: int) -> Array:
    """`side` × `side` pixels, row by row, from lines of finite (x, y) in any units, y downwards."""
    lengths = [len(stroke) for stroke in strokes if stroke]
    if not lengths:
        return np.zeros(side * side, np.uint8)
    starts = _fit(np.array([point for stroke in strokes for point in stroke], float))
    ends = np.roll(starts, -1, axis=0)
    # The pen lifts at the end of each stroke.
    last = np.cumsum(lengths) - 1
    ends[last] = starts[last]
    return crop(as_pixels(INK * _centre(_ink(_path(starts, ends)))), side)
