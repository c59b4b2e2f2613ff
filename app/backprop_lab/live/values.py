"""The numbers of one step, as far as its phase reveals them."""

from math import ceil

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.explain.statistics import rms
from backprop_lab.explain.subject import ShownStep
from backprop_lab.live.pictures import NARROW, signed_bytes
from backprop_lab.live.wire import Frame
from backprop_lab.runs.run import CurrentStep

PICTURE_SIDE, TILES = 48, 25
RESULTS = {"accumulate": "accumulated", "gradient": "gradient", "update": "next_theta"}
"""The matrices that the last three phases work out, and show."""
FLOAT32_MAX = float(np.finfo("f4").max)


def _add_vector(frame: Frame, name: str, values: Array) -> None:
    """A wide layer is drawn as colours, for which float32 is plenty."""
    if len(values) > NARROW:
        values = values.clip(-FLOAT32_MAX, FLOAT32_MAX).astype("f4")
    frame.add(name, values)


def is_narrow(matrix: Array) -> bool:
    return bool(matrix.shape[0] <= NARROW and matrix.shape[1] - 1 <= NARROW)


def add_example(frame: Frame, step: ShownStep) -> None:
    """Arrays are named by layer: "a.2" is a⁽²⁾."""
    example, shown = step.example, step.shown
    layers, column = example.network.layers, example.column
    frame.header["example"] = {"row": example.row, "in_batch": example.in_batch}
    if "cost" in shown:
        frame.header["cost"] = float(step.current.trace.cost)
        frame.header["example"]["loss"] = example.loss_terms.sum()
    _add_vector(frame, "a.1", layers[0].source[1:, column])
    _add_vector(frame, "y", example.y)
    for number, layer in enumerate(layers, 2):
        if f"forward:{number}" in shown:
            _add_vector(frame, f"a.{number}", layer.a[:, column])
        if f"backward:{number}" in shown:
            _add_vector(frame, f"delta.{number}", layer.delta[:, column])


def _flat_matrices(current: CurrentStep) -> dict[str, Array]:
    """Everything shaped like Θ, by its name in a frame."""
    network = current.trace.network
    return {
        "theta": network.theta,
        "accumulated": network.accumulated,
        "gradient": network.gradient,
        "next_theta": current.trace.next_state[0],
    }


def add_matrices(frame: Frame, current: CurrentStep, shown: tuple[str, ...], every: bool) -> None:
    """Between narrow layers each matrix is exact; of a wider one, only a narrow layer's biases."""
    network, flat = current.trace.network, _flat_matrices(current)
    if "gradient" in shown:
        frame.header["gradient_rms"] = [float(rms(x.gradient)) for x in network.layers]
    results = [
        name for phase, name in RESULTS.items() if phase in shown and (every or name == "gradient")
    ]
    for name in "theta", *results:
        for number, matrix in enumerate(network.architecture.matrices(flat[name]), 1):
            if len(matrix) <= NARROW:
                frame.add(f"{name}.{number}", matrix if is_narrow(matrix) else matrix[:, :1])


def add_matrix_pictures(
    frame: Frame, current: CurrentStep, name: str, image_side: int | None, first_unit: int
) -> None:
    """Each wide matrix of that name as a small picture, from evenly spaced rows and columns.

    Where the inputs are an image, so is each first-layer unit's row: `TILES` of those are sent.
    """
    frame.header["pictures"] = {"of": name, "first_unit": first_unit}
    matrices = current.trace.network.architecture.matrices(_flat_matrices(current)[name])
    for number, matrix in enumerate(matrices, 1):
        weights = matrix[:, 1:]
        if number == 1 and image_side:
            tiles = weights[first_unit : first_unit + TILES].reshape(-1, image_side, image_side)
            reach = np.abs(tiles).max(axis=(1, 2), keepdims=True)
            frame.add("picture.1", signed_bytes(tiles, np.where(reach > 0, reach, 1)))
        elif not is_narrow(matrix):
            rows, columns = (ceil(size / PICTURE_SIDE) for size in weights.shape)
            sample = weights[::rows, ::columns]
            frame.add(f"picture.{number}", signed_bytes(sample, 3 * float(rms(sample)) or 1))
