"""Summaries of a layer's values, which are finite even where the values overflowed."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np

from app.engine.activations import HIDDEN, Activation
from app.engine.backprop import Backprop
from app.engine.layer import Array, Layer

BINS = 24


@dataclass(frozen=True)
class LayerStatistics:
    """Over all of a layer's units and the sampled examples."""

    z_std: float
    a_std: float
    delta_std: float
    gradient_rms: float
    dead_share: float | None
    """None unless the layer is of ReLUs."""


@dataclass(frozen=True)
class Histogram:
    """Equal bins from `low` to `high`, which is always the greater."""

    counts: list[int]
    low: float
    high: float


@dataclass(frozen=True)
class LayerHistograms:
    activations: Histogram
    gradient: Histogram


def _shrunk(values: Array) -> tuple[Array, float]:
    """The values within ±1, and the factor that restores them. NaN counts as 0."""
    finite = np.nan_to_num(values).astype(float)
    largest = float(np.abs(finite).max()) or 1.0
    return finite / largest, largest


def _at_any_size(measure: Callable[[Array], float], values: Array) -> float:
    size = measure(values.ravel())
    # Outside this range, squares may have overflowed or vanished in float32.
    if 1e-15 < size < 1e15:
        return size
    shrunk, factor = _shrunk(values.ravel())
    return min(measure(shrunk), 1) * factor


def _root_mean_square(flat: Array) -> float:
    return sqrt(flat.dot(flat) / flat.size)


def rms(values: Array) -> float:
    return _at_any_size(_root_mean_square, values)


def std(values: Array) -> float:
    return _at_any_size(lambda flat: _root_mean_square(flat - flat.sum() / flat.size), values)


def dead_units(layer: Layer, activation: Activation) -> Array | None:
    """True for each ReLU that no example turns on."""
    return layer.z.max(axis=1) <= 0 if activation is HIDDEN["relu"] else None


def _summarise_layer(layer: Layer, activation: Activation) -> LayerStatistics:
    dead = dead_units(layer, activation)
    share = None if dead is None else float(dead.mean())
    return LayerStatistics(std(layer.z), std(layer.a), std(layer.delta), rms(layer.gradient), share)


def summarise(network: Backprop) -> list[LayerStatistics]:
    return list(map(_summarise_layer, network.layers, network.activations))


def histogram(values: Array) -> Histogram:
    shrunk, factor = _shrunk(values.ravel())
    low, high = float(shrunk.min()), float(shrunk.max())
    if low == high:
        low, high = (min(low, 0), max(high, 0)) if low else (-1, 1)
    bins = ((shrunk - low) / (high - low) * BINS).astype(int).clip(max=BINS - 1)
    return Histogram(np.bincount(bins, minlength=BINS).tolist(), low * factor, high * factor)
