"""Turns a table into examples, for one choice of target and inputs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.data import dataset
from backprop_lab.data.tables.errors import TableError
from backprop_lab.data.tables.roles import TargetTask, gives_away
from backprop_lab.data.tables.table import Column, Table
from backprop_lab.data.tables.wording import counted, listed, quoted


def _fit(column: Column, training_rows: Array) -> dataset.InputColumn:
    values = column.values[training_rows]
    values = values[~np.isnan(values)]
    if not len(values):
        raise TableError(f"{quoted(column.name)} is empty in every training row; leave it out")
    if column.categories is None:
        return dataset.InputColumn(column.name, float(values.mean()))
    return dataset.InputColumn(
        column.name, int(np.bincount(values.astype(int)).argmax()), column.categories
    )


def _scale(training_rows: Array, names: tuple[str, ...], numeric: list[bool]) -> dataset.Scale:
    fitted = dataset.Scale.fit(training_rows)
    finite = np.isfinite(fitted.mean) & np.isfinite(fitted.spread)
    if not finite.all():
        raise TableError(f"the numbers in {quoted(names[finite.argmin()])} are too large")
    return dataset.Scale(np.where(numeric, fitted.mean, 0), np.where(numeric, fitted.spread, 1))


def _notes(
    target: Column, used: list[Column], inputs: tuple[dataset.InputColumn, ...], rows: Array
) -> Iterator[str]:
    if target.missing:
        yield f"Left out {counted(target.missing, 'row')} with no {quoted(target.name)}."
    for column, fitted in zip(used, inputs, strict=True):
        if missing := int(np.isnan(column.values[rows]).sum()):
            yield fitted.describe_filling(missing)
        if gives_away(column, target):
            yield f"{quoted(column.name)} gives the target away: each of its values is one answer."
    if texts := [quoted(column.name) for column in used if column.kind == "text"]:
        yield f"Made an input of 0 or 1 for each category of {listed(texts)}."


# Few are kept, since each holds on to its table.
@lru_cache(maxsize=3)
@np.errstate(all="ignore")
def table_dataset(
    table: Table,
    target_name: str,
    features: tuple[str, ...],
    wanted: TargetTask,
    test_fraction: float,
    seed: int,
) -> dataset.Dataset:
    target, used = table.by_name[target_name], [table.by_name[name] for name in features]
    kept = np.flatnonzero(target.present)
    ranks = np.searchsorted(target.distinct, target.values[kept])
    strata = ranks if wanted == "classes" else np.zeros(len(kept))
    order, train = dataset.split(strata, len(kept), test_fraction, seed)
    rows = kept[order]

    inputs = tuple(_fit(column, rows[:train]) for column in used)
    coordinates = np.hstack(
        [fitted.expand(column.values[rows]) for column, fitted in zip(used, inputs, strict=True)]
    )
    axes = tuple(axis for column in inputs for axis in column.axes)
    numeric = [column.categories is None for column in inputs for _ in column.axes]
    # A mean taken again, over the filled cells, can differ in its last bit: a gap would not be 0.
    means = np.where(numeric, [column.fill for column in inputs for _ in column.axes], 0)

    task: dataset.Task
    if wanted == "classes":
        outputs = tuple(str(target.text(value)) for value in target.distinct)
        task = "binary" if len(outputs) == 2 else "classes"
        y, target_scale = dataset.encode_classes(ranks[order], len(outputs)), dataset.UNSCALED
    else:
        task, outputs, y = "regression", (target.name,), target.values[rows, None]
        target_scale = _scale(y[:train], outputs, [True])
    return dataset.Dataset(
        coordinates=coordinates,
        axes=axes,
        encode=replace(_scale(coordinates[:train], axes, numeric), mean=means),
        inputs=axes,
        y=target_scale(y),
        train=train,
        task=task,
        outputs=outputs,
        standardised=True,
        target_scale=target_scale,
        columns=inputs,
        unused=frozenset(table.by_name) - set(features),
        notes=tuple(_notes(target, used, inputs, rows)),
    )
