"""Summaries of a layer's values, which are finite even where the values overflowed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.activations import HIDDEN
from backprop_lab.engine.backprop import Backprop, Layer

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


def _shrunk(flat: Array) -> tuple[Array, Array]:
    """Each row within ±1, and the factor that restores it. NaN counts as 0."""
    finite = np.nan_to_num(flat).astype(float)
    largest = np.abs(finite).max(axis=-1, keepdims=True)
    factor = np.where(largest, largest, 1)
    return finite / factor, factor[..., 0]


def _at_any_size(measure: Callable[[Array], Array], matrix: Array) -> Array:
    """A figure for the matrix, or for each of a stack of them."""
    flat = matrix.reshape(*matrix.shape[:-2], -1)
    size = measure(flat).astype(float)
    # Outside this range, squares may have overflowed or vanished in float32.
    is_safe = (size > 1e-15) & (size < 1e15)
    if all(is_safe.flat):
        return size
    shrunk, factor = _shrunk(flat)
    return np.where(is_safe, size, np.minimum(measure(shrunk), 1) * factor)


def _root_mean_square(flat: Array) -> Array:
    size: Array = np.sqrt(np.vecdot(flat, flat) / flat.shape[-1])
    return size


def std(matrix: Array) -> Array:
    return _at_any_size(lambda v: _root_mean_square(v - v.mean(axis=-1, keepdims=True)), matrix)


def rms(matrix: Array) -> Array:
    return _at_any_size(_root_mean_square, matrix)


def dead_units(layer: Layer) -> Array | None:
    """True for each ReLU that no example turns on."""
    return layer.z.max(axis=-1) <= 0 if layer.g is HIDDEN["relu"] else None


def _summarise_layer(layer: Layer) -> list[LayerStatistics]:
    figures = [std(layer.z), std(layer.a), std(layer.delta), rms(layer.gradient)]
    dead = dead_units(layer)
    figures.append(np.full_like(figures[0], None, object) if dead is None else dead.mean(axis=-1))
    return list(map(LayerStatistics, *(np.ravel(figure).tolist() for figure in figures)))


def summarise(network: Backprop) -> list[list[LayerStatistics]]:
    """The layers of each network in the stack, or of the only one."""
    layers = map(_summarise_layer, network.layers)
    return list(map(list, zip(*layers, strict=True)))


def histogram(values: Array) -> Histogram:
    shrunk, factor = _shrunk(values.ravel())
    low, high = float(shrunk.min()), float(shrunk.max())
    if low == high:
        low, high = (min(low, 0), max(high, 0)) if low else (-1, 1)
    bins = ((shrunk - low) / (high - low) * BINS).astype(int).clip(max=BINS - 1)
    counts = np.bincount(bins, minlength=BINS).tolist()
    return Histogram(counts, float(low * factor), float(high * factor))
