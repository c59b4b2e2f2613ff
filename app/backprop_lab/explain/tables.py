"""The matrices of one layer for the whole batch, with an example in each row."""

from dataclasses import dataclass

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.explain.subject import ShownStep, Subject

EXAMPLES_SHOWN, UNITS_SHOWN = 10, 10


@dataclass(frozen=True)
class Table:
    """The part of a matrix of that `shape` which begins at `corner`."""

    values: Array
    shape: tuple[int, int]
    corner: tuple[int, int]


def _page(index: int, size: int) -> slice:
    return slice(index - index % size, index - index % size + size)


def tables(step: ShownStep, subject: Subject, added: int) -> dict[str, Table]:
    """Those of the subject's layer that are revealed, around the subject and the example.

    `added` is how many of the batch's outer products the running total of Δ has so far.
    """
    trace, number = step.current.trace, max(2, subject.layer)
    network = trace.network
    layer, every = network.layers[number - 2], slice(None)
    n = min(added, network.width) - 1
    examples = _page(step.example.column if step.example.in_batch else 0, EXAMPLES_SHOWN)
    units = _page(subject.unit if subject.layer > 1 else 0, UNITS_SHOWN)
    sources = _page(subject.column, UNITS_SHOWN + 1)
    forward, backward = f"forward:{number}", f"backward:{number}"
    before = f"forward:{number - 1}" if number > 2 else "input"
    next_theta = network.architecture.matrices(trace.next_state[0])[number - 2]

    parts = {
        "source": (before, layer.source.T, examples, sources),
        "theta": ("input", layer.theta, units, sources),
        "z": (forward, layer.z.T, examples, units),
        "a": (forward, layer.a.T, examples, units),
        "delta": (backward, layer.delta.T, examples, units),
        "one_delta": ("accumulate", layer.delta[:, n : n + 1], units, every),
        "one_source": ("accumulate", layer.source[:, n : n + 1].T, every, sources),
        "accumulated": ("accumulate", layer.accumulated, units, sources),
        "gradient": ("gradient", layer.gradient, units, sources),
        "next": ("update", next_theta, units, sources),
    }
    if layer is network.output:
        parts["y"] = "input", network.y.T, examples, units
    else:
        with_bias = slice(units.start, units.stop + 1)
        parts["returned"] = backward, layer.returned.T, examples, with_bias
    found = {
        name: Table(matrix[rows, columns], matrix.shape, (rows.start or 0, columns.start or 0))
        for name, (phase, matrix, rows, columns) in parts.items()
        if phase in step.shown
    }
    if total := found.get("accumulated"):
        deltas, inputs = layer.delta[units], layer.source[sources]
        for name, batch in (("outer", slice(n, n + 1)), ("running", slice(n + 1))):
            found[name] = Table(
                np.dot(deltas[:, batch], inputs[:, batch].T), total.shape, total.corner
            )
    # A part of a sum can overflow where the whole does not.
    return {name: table for name, table in found.items() if np.isfinite(table.values).all()}
