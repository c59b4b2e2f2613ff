"""A run's answers for new rows, which are given as the data's own were."""

from collections.abc import KeysView, Mapping, Sequence
from math import isfinite, isnan, nan
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.data.builtin import BUILTINS
from backprop_lab.data.dataset import InputColumn
from backprop_lab.data.tables.cells import category_key, is_gap, parse_number
from backprop_lab.data.tables.wording import counted, listed, number_text, quoted
from backprop_lab.engine.evaluation import VALUES_AT_ONCE, Chunks
from backprop_lab.engine.matrices import with_ones
from backprop_lab.runs.problem import Problem
from backprop_lab.runs.reports import BYTES_A_REPLY_VALUE
from backprop_lab.runs.run import Run, quietly
from backprop_lab.runs.spec import BuiltInData

NewRow = Mapping[str, Any] | Sequence[Any]


def input_columns(problem: Problem) -> tuple[InputColumn, ...]:
    """The columns that a new row has, in order."""
    dataset, data = problem.dataset, problem.spec.data
    if dataset.columns:
        return dataset.columns
    names = [f"x{number + 1}" for number in range(len(dataset.axes))]
    if isinstance(data, BuiltInData) and BUILTINS[data.builtin].is_table:
        names = data.features or names
    means = dataset.coordinates[: dataset.train].mean(axis=0)
    return tuple(map(InputColumn, names, means.tolist()))


def _in_order(row: NewRow, number: int, names: KeysView[str], unused: frozenset[str]) -> list[Any]:
    if not isinstance(row, Mapping):
        if len(row) != len(names):
            cause = f"it has {counted(len(row), 'value')}, but the inputs are {listed([*names])}"
            raise RefusedError(f"rows.{number}", cause)
        return list(row)
    # Other columns do no harm, unless one of them may be an input that was misspelt.
    if names - row.keys() and (unknown := row.keys() - names - unused):
        cause = f"there is no column {quoted(min(unknown))}; the inputs are {listed([*names])}"
        raise RefusedError(f"rows.{number}", cause)
    return [row.get(name) for name in names]


def _number(cell: Any) -> float:
    if not isinstance(cell, str):
        if isfinite(cell) or isnan(cell):
            return float(cell)
        raise ValueError("the number is infinite")
    if is_gap(cell):
        return nan
    point, comma = parse_number(cell, "."), parse_number(cell, ",")
    if "," in cell and point is not None and comma is not None:
        cause = f"could be {number_text(comma)} or {number_text(point)}; send it as a number"
        raise ValueError(f"{quoted(cell)} {cause}")
    if (value := comma if point is None else point) is None:
        raise ValueError(f"{quoted(cell)} is not a number")
    return value


def _category(cell: Any, column: InputColumn, codes: dict[str, int]) -> float:
    text = str(cell) if isinstance(cell, str | int) else number_text(cell)
    if (code := codes.get(category_key(text))) is not None:
        return code
    if is_gap(text):
        return nan
    known = listed([quoted(category) for category in column.categories or ()])
    raise ValueError(f"the table has no category {quoted(text)}; it has {known}")


def _values(column: InputColumn, cells: Sequence[Any]) -> Array:
    codes = {category_key(name): code for code, name in enumerate(column.categories or ())}
    values = np.full(len(cells), nan)
    for number, cell in enumerate(cells):
        try:
            if isinstance(cell, str | int | float):
                values[number] = _category(cell, column, codes) if codes else _number(cell)
            elif cell is not None:
                raise ValueError("it must be a number, text or null")
        except (ValueError, OverflowError) as error:
            raise RefusedError(f"rows.{number}.{column.name}", str(error)) from None
    return values


def _outputs(run: Run, columns: Sequence[InputColumn], values: list[Array]) -> Array:
    """A row for each example. Text may expand a great deal, so a few rows are taken at a time."""
    problem, count = run.problem, len(values[0])
    outputs = np.empty((count, problem.architecture.sizes[-1]))
    at_once = max(1, 8 * VALUES_AT_ONCE // len(problem.dataset.inputs))
    for start in range(0, count, at_once):
        rows = slice(start, start + at_once)
        parts = [column.expand(cells[rows]) for column, cells in zip(columns, values, strict=True)]
        x = with_ones(problem.dataset.encode(np.hstack(parts)).astype(run.theta.dtype))
        outputs[rows] = Chunks(problem.architecture, run.theta, x).outputs().T
    return outputs


@quietly
def predict(run: Run, rows: Sequence[NewRow]) -> dict[str, Any]:
    """`predictions`, `outputs`, `classes` (None for regression), and `notes` on what was filled."""
    if not rows:
        raise RefusedError("rows", "give at least one row")
    problem, dataset = run.problem, run.problem.dataset
    columns, sizes = input_columns(problem), problem.architecture.sizes
    problem.limits.require("max_examples", len(rows), "rows")
    problem.limits.require("max_work", len(rows) * problem.architecture.parameters, "rows")
    problem.limits.require("max_table_values", len(rows) * (sizes[0] + sizes[-1]), "rows")
    problem.limits.require("max_reply_values", reply := len(rows) * 2 * sizes[-1], "rows")
    problem.reserve(run.stretch.width, BYTES_A_REPLY_VALUE * reply)

    names = dict.fromkeys(column.name for column in columns).keys()
    ordered = [_in_order(row, number, names, dataset.unused) for number, row in enumerate(rows)]
    values = list(map(_values, columns, zip(*ordered, strict=True)))
    outputs = _outputs(run, columns, values)
    answers = dataset.target_scale.undo(outputs)
    if not (finite := np.isfinite(answers).all(axis=1)).all():
        raise RefusedError(f"rows.{finite.argmin()}", "its numbers overflow in this network")

    if dataset.task == "regression":
        classes, predictions = None, (answers[:, 0] if sizes[-1] == 1 else answers).tolist()
    else:
        classes = list(dataset.outputs)
        predictions = [classes[label] for label in dataset.classify(outputs.T)]
    notes = [
        column.describe_filling(missing)
        for column, cells in zip(columns, values, strict=True)
        if (missing := int(np.isnan(cells).sum()))
    ]
    return {
        "predictions": predictions,
        "outputs": outputs.tolist(),
        "classes": classes,
        "notes": notes,
    }
