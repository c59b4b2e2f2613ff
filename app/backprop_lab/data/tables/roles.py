"""What each column is good for: an input, the target, or neither."""

import re
from typing import Literal

import numpy as np

from backprop_lab.data.tables.table import Column, Table

TargetTask = Literal["classes", "regression"]

MOST_CATEGORIES = 50
MOST_CLASSES = 100
MOST_NUMBERED_CLASSES = 12
ROW_NUMBERS, IDENTIFIER, OTHER_TARGET = "row numbers", "an identifier", "named as a target"
CLASS_WORDS = {"class", "label", "labels", "species"}
TARGET_WORDS = CLASS_WORDS | {"target", "outcome", "diagnosis", "survived", "quality", "response"}
DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b")


def _words(name: str) -> list[str]:
    """PassengerId and passenger_id are both "passenger", "id"."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def _is_whole(column: Column) -> bool:
    return column.kind == "number" and not (column.distinct % 1).any()


def _numbers_rows(column: Column) -> bool:
    values, distinct = column.values, column.distinct
    if len(distinct) < len(values) or not _is_whole(column):
        return False
    if re.fullmatch(r"unnamed.*|index|row|no\.?|nr\.?|#", column.name.lower()):
        return True
    counts = distinct[0] in (0, 1) and distinct[-1] == distinct[0] + len(values) - 1
    return bool(counts and len(values) >= (8 if (values == distinct).all() else 30))


def _is_free_text(column: Column, most: int) -> bool:
    distinct, present = len(column.distinct), len(column.values) - column.missing
    seldom_repeats = distinct == present > 4 or distinct > max(10, present / 2)
    return column.kind == "text" and (distinct > most or seldom_repeats)


def _unfit(column: Column) -> str | None:
    if len(column.distinct) < 2:
        return "one value" if len(column.distinct) else "empty"
    if _numbers_rows(column):
        return ROW_NUMBERS
    words = _words(column.name)
    if {words[0], words[-1]} & {"id", "uuid"} and (column.kind == "text" or _is_whole(column)):
        return IDENTIFIER
    if column.categories and all(map(DATE.match, column.categories[:20])):
        return "dates"
    return "free text" if _is_free_text(column, MOST_CATEGORIES) else None


def _named_outputs(table: Table) -> list[str]:
    """Y1 and Y2, where there are also X1, X2 and so on."""
    if not any(re.fullmatch(r"[xX]\d*", name) for name in table.by_name):
        return []
    outputs = [name for name in table.by_name if re.fullmatch(r"[yY]\d*", name)]
    # In x, y, colour and x1, y1, x2, y2, colour they are coordinates.
    return outputs if table.columns[-1].name in outputs else []


def reasons_unselected(table: Table) -> dict[str, str | None]:
    """Why each column does not start as an input, whichever is the target."""
    reasons = {column.name: _unfit(column) for column in table.columns}
    if len(outputs := _named_outputs(table)) > 1:
        reasons |= dict.fromkeys(outputs, OTHER_TARGET)
    if len(table.columns) == 2:
        # With nothing else to learn from, 1, 2, 3 … is the x of a curve.
        return {name: None if why == ROW_NUMBERS else why for name, why in reasons.items()}
    return reasons


def task_of(column: Column) -> TargetTask | None:
    """What the column would be as the target, if it can be one."""
    distinct, present = len(column.distinct), len(column.values) - column.missing
    if distinct < 2 or _is_free_text(column, MOST_CLASSES):
        return None
    if column.kind == "text" or distinct == 2:
        return "classes"
    most = MOST_CLASSES if _words(column.name)[-1] in CLASS_WORDS else MOST_NUMBERED_CLASSES
    return "classes" if _is_whole(column) and distinct <= min(most, present / 2) else "regression"


def suggest_target(table: Table) -> str | None:
    """A column that is named like a target; failing that, the last, or else the first."""
    possible = [column for column in table.columns if task_of(column)]
    likely = [column.name for column in possible if not _unfit(column)]
    likely = likely or [column.name for column in possible]
    whole_name = [name for name in likely if " ".join(_words(name)) in TARGET_WORDS]
    outputs = [name for name in _named_outputs(table) if name in likely]
    named = [name for name in likely if _words(name)[0] in TARGET_WORDS]
    last = [name for name in likely if name == table.columns[-1].name and name.lower() != "year"]
    return next(iter(whole_name[::-1] + outputs + named + last + likely), None)


def gives_away(column: Column, target: Column) -> bool:
    """Whether the column is the target under other names, as a class's code is."""
    count = len(target.distinct)
    if len(column.distinct) != count or len(target.values) < 10 * count:
        return False
    both = column.present & target.present
    return len(np.unique(column.values[both] + 1j * target.values[both])) == count


def default_inputs(table: Table, target: str) -> list[str]:
    reasons = reasons_unselected(table)
    return [name for name, reason in reasons.items() if name != target and not reason]
