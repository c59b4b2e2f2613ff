"""A file of weights as a spec's `network.theta`, whichever library wrote it."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.wording import quoted
from backprop_lab.exports.loading.chains import Orientation, arrange
from backprop_lab.exports.loading.formats import (
    NoWeightsError,
    Stored,
    contents_of,
    damaged_if_failing,
)
from backprop_lab.exports.loading.names import (
    Layer,
    layers_by_name,
    layers_by_place,
    share_a_length,
)
from backprop_lab.exports.weights import with_bias
from backprop_lab.runs.limits import Limits

THETA = re.compile(r"Theta[1-9]\d{0,3}")
UNNAMED = re.compile(r"arr_\d+")
# An unnamed x and y have the shapes of one layer, with a unit for each example.
MOST_UNITS_ALONE = Limits().max_units


@dataclass(frozen=True)
class Weights:
    theta: list[list[list[float]]]
    naming: Literal["theta", "named", "unnamed"]
    """`theta` is the lab's own: Theta1, Theta2, …"""
    orientation: Orientation
    layers: list[str]
    """The name of each matrix in the file, from the first layer to the last."""
    unused: list[str]
    """The names of the file's other arrays."""


def _not_a_matrix(name: str) -> RefusedError:
    return RefusedError("file", f"{name} must be a matrix of finite real numbers")


def _theta_layers(found: dict[str, Stored]) -> list[Layer]:
    layers: list[Layer] = []
    for number in range(1, len(found) + 1):
        name = f"Theta{number}"
        if (matrix := found.get(name)) is None:
            raise RefusedError("file", f"it has no {name}; name the matrices Theta1, Theta2, …")
        if not matrix.is_numbers or len(matrix.shape) != 2:
            raise _not_a_matrix(name)
        if layers and matrix.shape[1] != (columns := layers[-1].weight.shape[0] + 1):
            cause = f"{name} needs {columns} columns, one for the bias and one for each row of "
            raise RefusedError("file", f"{cause}Theta{number - 1}, not {matrix.shape[1]}")
        layers.append(Layer(matrix))
    return layers


def _unnamed_layers(
    arrays: list[Stored], given: Orientation | None
) -> tuple[list[Layer], Orientation]:
    """Tables are saved like this too, so what could be one and is no network is called that."""
    try:
        layers, orientation = arrange(layers_by_place(arrays), True, given)
    except RefusedError as error:
        if share_a_length(arrays) and (error.field == "file" or len(arrays) == 1):
            raise NoWeightsError.because(error.cause) from None
        raise
    if len(layers) == 1 and arrays[-1].size > MOST_UNITS_ALONE:
        raise NoWeightsError.because("its arrays have the shapes of examples and their targets")
    return layers, orientation


def _values(array: Stored) -> Array:
    with damaged_if_failing(), np.errstate(all="ignore"):
        values = array.load().astype(float)
    if not np.isfinite(values).all():
        raise RefusedError("file", f"{quoted(array.name)} must hold only finite numbers")
    return values


def read_weights(
    data: bytes, limits: Limits, filename: str = "", orientation: Orientation | None = None
) -> Weights:
    limits.require("max_upload_bytes", len(data), "file")
    contents = contents_of(data, filename, limits)
    arrays = contents.arrays
    naming: Literal["theta", "named", "unnamed"]
    if own := {array.name: array for array in arrays if THETA.fullmatch(array.name)}:
        naming, layers, orientation = "theta", _theta_layers(own), "units_by_inputs"
    elif layers := layers_by_name(arrays):
        limits.require("max_hidden_layers", len(layers) - 1, "file")
        naming, (layers, orientation) = "named", arrange(layers, contents.keeps_order, orientation)
    elif unnamed := [array for array in arrays if UNNAMED.fullmatch(array.name)]:
        naming, (layers, orientation) = "unnamed", _unnamed_layers(unnamed, orientation)
    else:
        reason = "name them Theta1, Theta2, …, or W1, b1, W2, …, or as PyTorch or Keras does"
        raise NoWeightsError.because(reason)

    used = [array for layer in layers for array in layer.arrays]
    limits.require("max_parameters", sum(array.size for array in used), "file")
    theta = []
    for layer in layers:
        matrix = _values(layer.weight)
        if naming != "theta":
            weight = matrix if orientation == "units_by_inputs" else matrix.T
            matrix = with_bias(weight, _values(layer.bias) if layer.bias else None)
        theta.append(matrix.tolist())
    names = {array.name for array in used}
    unused = [array.name for array in arrays if array.name not in names]
    return Weights(theta, naming, orientation, [layer.weight.name for layer in layers], unused)
