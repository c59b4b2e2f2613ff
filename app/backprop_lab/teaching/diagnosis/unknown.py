"""What can be said of a wrong gradient that no known mistake explains."""

from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.architecture import Architecture
from backprop_lab.teaching.diagnosis.layouts import Layout, entries

# An entry says something about a ratio once it is this many times its tolerance.
LEGIBLE = 10


def _is_wrong(layout: Layout, right: Array) -> Array:
    wrong: Array = np.abs(layout.given - right) > layout.tolerance
    return wrong


def _layers(architecture: Architecture) -> list[Array]:
    return [own.ravel() for own in architecture.matrices(np.arange(architecture.parameters))]


def _factor(layout: Layout, right: Array, places: Array) -> float | None:
    """The one number that turns the right entries at `places` into the given ones."""
    given, expected, tolerance = layout.given[places], right[places], layout.tolerance[places]
    if np.count_nonzero(np.abs(expected) > LEGIBLE * tolerance) < 2:
        return None
    factor = float(given @ expected / (expected @ expected))
    # The fitted factor carries the rounding too.
    return factor if (np.abs(given - factor * expected) <= 2 * tolerance).all() else None


def likeliest(layouts: list[Layout], right: Array, architecture: Architecture) -> Layout:
    """The first layout in which most layers are right but for a factor, or for their biases."""
    # With nothing to explain the numbers, only their shapes can show a transposed matrix.
    layouts = [one for one in layouts if one.arrangement.standing != "mistaken"] or layouts
    weights = [own[architecture.is_weight[own]] for own in _layers(architecture)]
    return max(layouts, key=lambda one: sum(bool(_factor(one, right, own)) for own in weights))


def describe(layout: Layout, right: Array, architecture: Architecture) -> dict[str, Any]:
    wrong, layers = _is_wrong(layout, right), _layers(architecture)
    faulty = [index for index, own in enumerate(layers) if wrong[own].any()]
    only_bias = not wrong[architecture.is_weight].any()
    places = np.concatenate([layers[index] for index in faulty])
    if only_bias:
        places = places[~architecture.is_weight[places]]
    first_wrong = faulty[-1] + 1
    return {
        "last_right_layer": first_wrong + 1 if first_wrong < len(layers) else None,
        "first_wrong_layer": first_wrong,
        "factor": _factor(layout, right, places),
        "only_bias": only_bias,
        "entries": entries(wrong, architecture),
    }
