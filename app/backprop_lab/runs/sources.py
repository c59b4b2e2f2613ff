"""The data of a spec: how large it will be, and how to get it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.builtin import BUILTINS, builtin_dataset, other_pictures, usual_pictures
from backprop_lab.data.dataset import Dataset
from backprop_lab.data.inline import inline_dataset
from backprop_lab.data.tables.encoding import table_dataset
from backprop_lab.data.tables.errors import TableError
from backprop_lab.data.tables.roles import TargetTask, default_inputs, suggest_target, task_of
from backprop_lab.data.tables.table import Column, Table, TableFinder, no_tables
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.spec import BuiltInData, Data, InlineData, UploadData

DEFAULT_SIZE = 500
DEFAULT_LIMITS = Limits()
# The usual layers of four units are a bottleneck for a table with more than these.
FEW_INPUTS, FEW_OUTPUTS = 40, 4


@dataclass(frozen=True)
class Source:
    """Known before `load` allocates anything, so that limits can be checked first."""

    data: Data
    """With its defaults filled in."""
    examples: int
    inputs: int
    outputs: int
    shuffle: bool
    defaults: Mapping[str, Any]
    load: Callable[[], Dataset]
    is_shared: bool = False
    """Whether every run that has this data uses one copy, which the process keeps for good."""

    @property
    def bytes(self) -> int:
        """Each number is held in its own units and as the network sees it."""
        return 0 if self.is_shared else 16 * self.examples * (self.inputs + self.outputs + 4)


def check_features(features: list[str], offered: Mapping[str, object]) -> None:
    seen = set()
    for name in features:
        if name not in offered:
            choices = ", ".join(list(offered)[:12])
            raise RefusedError("data.features", f"there is no input {name[:40]!r}; try {choices}")
        if name in seen:
            raise RefusedError("data.features", f"{name!r} is listed twice")
        seen.add(name)


def _builtin(data: BuiltInData) -> Source:
    entry = BUILTINS[data.builtin]
    size = min(data.size or entry.rows, entry.rows) if entry.rows else data.size or DEFAULT_SIZE
    test_fraction = entry.test_fraction if data.test_fraction is None else data.test_fraction
    settings = data.builtin, size, data.noise, test_fraction
    is_usual = (size, data.noise, test_fraction, data.seed) == (
        entry.rows,
        0,
        entry.test_fraction,
        0,
    )
    if entry.image_side:
        if data.features:
            cause = "a picture's inputs are all its pixels; leave this out"
            raise RefusedError("data.features", cause)
        pictures = usual_pictures if is_usual else other_pictures
        features, load = None, partial(pictures, *settings, data.seed)
    else:
        features = data.features or list(entry.axes)
        check_features(features, entry.features)
        load = partial(builtin_dataset, *settings, (*features,), data.seed)
    filled = {"size": size, "test_fraction": test_fraction, "features": features}
    return Source(
        data.model_copy(update=filled),
        examples=size,
        inputs=len(features or entry.axes),
        outputs=len(entry.classes) if entry.task == "classes" else 1,
        shuffle=True,
        defaults=entry.defaults,
        load=load,
        is_shared=is_usual and bool(entry.image_side),
    )


def _inline(data: InlineData) -> Source:
    def load() -> Dataset:
        x, y = np.array(data.x), np.array(data.y)
        return inline_dataset(x, y, data.standardise, data.test_fraction, data.seed)

    shape = len(data.x), len(data.x[0]), len(data.y[0])
    filled = data.model_copy(update={"scale_fractions": data.scale_fractions is not False})
    return Source(filled, *shape, data.shuffle, {"batch_size": "full"}, load)


def _target(data: UploadData, table: Table) -> tuple[Column, TargetTask]:
    name = suggest_target(table) if data.target is None else data.target
    if name is None:
        raise RefusedError("data.target", "no column of this table has classes or numbers to learn")
    if name not in table.by_name:
        choices = ", ".join(list(table.by_name)[:12])
        raise RefusedError("data.target", f"there is no column {name[:40]!r}; try {choices}")
    target = table.by_name[name]
    if len(target.distinct) < 2:
        raise RefusedError("data.target", f"{name!r} never varies, so there is nothing to learn")
    task = data.task or task_of(target)
    if task is None:
        cause = f"{name!r} is free text, with {len(target.distinct):,} different values"
        raise RefusedError("data.target", cause)
    if task == "regression" and target.kind == "text":
        raise RefusedError("data.task", f"regression needs numbers, and {name!r} is text")
    return target, task


def _upload(data: UploadData, limits: Limits, tables: TableFinder) -> Source:
    table = tables(data.upload)
    if table is None:
        raise RefusedError("data.upload", "there is no such upload here; upload the table again")
    limits.require("max_examples", table.rows, "data.upload")
    target, task = _target(data, table)
    features = data.features or default_inputs(table, target.name)
    if not features:
        raise RefusedError("data.features", "no other column looks like an input; name some")
    check_features(features, table.by_name)
    if target.name in features:
        raise RefusedError("data.features", f"{target.name!r} is the target, so it is no input")

    examples, classes = table.rows - target.missing, len(target.distinct)
    inputs = sum(len(table.by_name[name].categories or [name]) for name in features)
    outputs = classes if task == "classes" and classes > 2 else 1
    limits.require("max_table_values", (inputs + outputs) * examples, "data")

    def load() -> Dataset:
        try:
            return table_dataset(
                table, target.name, (*features,), task, data.test_fraction, data.seed
            )
        except TableError as error:
            raise RefusedError("data", str(error)) from None

    filled = data.model_copy(update={"target": target.name, "features": features, "task": task})
    defaults = {"hidden": [25]} if inputs > FEW_INPUTS or outputs > FEW_OUTPUTS else {}
    return Source(filled, examples, inputs, outputs, True, defaults, load)


def source_of(
    data: Data, limits: Limits = DEFAULT_LIMITS, tables: TableFinder = no_tables
) -> Source:
    if isinstance(data, UploadData):
        return _upload(data, limits, tables)
    return _builtin(data) if isinstance(data, BuiltInData) else _inline(data)
