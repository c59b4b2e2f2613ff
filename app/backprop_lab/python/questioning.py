"""Calls a learner's backward pass on one problem, and says plainly if that goes wrong."""

import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, ValuesView
from contextlib import suppress
from copy import copy
from dataclasses import fields, is_dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.runs.problem import Problem
from backprop_lab.teaching.diagnosis.arrangements import meaning_of
from backprop_lab.teaching.diagnosis.notations import NOTATIONS, LayoutName

Backward = Callable[..., Any]
Arrays = list[tuple[str | None, Array]]


class FaultError(Exception):
    """The function gave no gradient that could be judged. The text is for the learner."""


def _as_array(value: Any) -> Array:
    """Always a copy, since the function may write into the same memory next time."""
    is_tensor = hasattr(value, "detach")
    return np.array(value.detach().cpu().double().numpy() if is_tensor else value, float)


def _fields(returned: Any) -> Mapping[Any, Any] | None:
    if isinstance(returned, SimpleNamespace):
        return vars(returned)
    if is_dataclass(returned):
        return {field.name: getattr(returned, field.name) for field in fields(returned)}
    if isinstance(returned, tuple) and hasattr(returned, "_fields"):
        return dict(zip(returned._fields, returned, strict=True))
    return returned if isinstance(returned, Mapping) else None


def _holds_arrays(returned: Any) -> bool:
    """A list of numbers, or of lists of them, is itself one array."""
    is_ragged = isinstance(returned, np.ndarray) and returned.dtype == object and returned.ndim == 1
    if is_ragged or isinstance(returned, list):
        return any(getattr(each, "shape", ()) for each in returned)
    return isinstance(returned, tuple | ValuesView)


def _values(returned: Any, name: str | None = None) -> Iterator[tuple[str | None, Any]]:
    """All that is in nested dicts, records, lists and tuples, with the names that they give."""
    if (named := _fields(returned)) is not None:
        for key, value in named.items():
            yield from _values(value, str(key))
    elif _holds_arrays(returned):
        for number, value in enumerate(returned, 1):
            yield from _values(value, name and f"{name}{number}")
    else:
        yield name, returned


def _matrix(name: str | None, value: Any) -> Array:
    if value is None or value is ...:
        what = f"Your {name} is still" if name else "Your function returned"
        raise FaultError(f"{what} {'None' if value is None else '...'}, and not an array.")
    try:
        array = _as_array(value)
    except (TypeError, ValueError):
        what = f"Your {name}" if name else "What your function returned"
        raise FaultError(f"{what} is not an array of numbers.") from None
    if array.ndim > 2 or not array.size:
        raise FaultError(
            f"Your {name or 'gradient'} has the shape {array.shape}, and not that of a matrix."
        )
    if not np.isfinite(array).all():
        what = "NaN" if np.isnan(array).any() else "infinity"
        raise FaultError(
            f"Your {name or 'gradient'} holds {what}. Look for a division by 0, or the "
            "logarithm or a power of a number that is not positive."
        )
    return array


def _arrays(returned: Any) -> Arrays:
    """What is returned beside a named gradient, such as a cache, never makes it wrong."""
    arrays, faults = Arrays(), []
    for name, value in _values(returned):
        try:
            array = _matrix(name, value)
        except FaultError as fault:
            faults.append((name, fault))
        else:
            # A number by itself, beside the gradients, is the cost.
            arrays.append((name or (None if array.ndim else "cost"), array))
    has_named_gradient = any(meaning_of(name) for name, _ in arrays)
    if faults and (not has_named_gradient or any(meaning_of(name) for name, _ in faults)):
        raise faults[0][1]
    return arrays


def is_same(first: Arrays, again: Arrays) -> bool:
    return len(first) == len(again) and all(
        _is_close(a, b) for (_, a), (_, b) in zip(first, again, strict=True)
    )


def _is_close(a: Array, b: Array) -> bool:
    return a.shape == b.shape and np.allclose(a, b, 1e-9, 1e-12)


class Question:
    def __init__(self, problem: Problem, layout: LayoutName) -> None:
        self.problem, self._layout, notation = problem, layout, NOTATIONS[layout]
        self.given = notation.examples(problem) | notation.parameters(problem)
        self._penalty = {"l2": problem.tuning.l2} if problem.tuning.l2 else {}

    def put_to(self, backward: Backward) -> Arrays:
        # Whoever writes for PyTorch has imported it. Nobody else should have to.
        torch = sys.modules.get("torch") if self._layout == "torch" else None
        handed = {name: torch.tensor(a) if torch else a.copy() for name, a in self.given.items()}
        x, y = handed.pop("X"), handed.pop("Y")
        try:
            with np.errstate(all="ignore"):
                returned = backward(x, y, handed, **self._penalty)
        except Exception as error:
            raise FaultError(self._raised(error)) from error
        self._require_unchanged({"X": x, "Y": y} | handed)
        return _arrays(returned)

    def ignored_by(self, backward: Backward) -> Iterator[str]:
        """The arguments that can be changed without changing the function's answer."""
        answer = self.put_to(backward)
        for name, array in self.given.items():
            other = copy(self)
            other.given = self.given | {name: 1 - array}
            with suppress(FaultError):
                if is_same(answer, other.put_to(backward)):
                    yield name

    def _require_unchanged(self, handed: Mapping[str, Any]) -> None:
        """Finite differences move each weight and put it back, to within its last bits."""
        for name, original in self.given.items():
            if name not in handed or not _is_close(_as_array(handed[name]), original):
                raise FaultError(
                    f"Your function changes its argument {name}, which training goes on to use. "
                    "Look for -=, *= or an assignment into it, or into another name for it. Work "
                    "on a copy, and leave the update of the weights to the caller."
                )

    def _raised(self, error: Exception) -> str:
        _, *frames = traceback.extract_tb(error.__traceback__)
        said = f"{type(error).__name__}: {error}".strip().rstrip(".:")
        if not frames:
            call = f"backward(X, Y, parameters{', l2=…' * bool(self._penalty)})"
            return f"Your function cannot be called as {call}. {said}."
        # The innermost frames may be NumPy's, so the last in the learner's own file is shown.
        own = [frame for frame in frames if frame.filename == frames[0].filename][-1]
        shapes = ", ".join(f"{name} {array.shape}" for name, array in self.given.items())
        line = f": {own.line}" if own.line else ""
        where = f"That was in line {own.lineno}{line}"
        return f"Your function raised {said}.\n{where}\nIt was given {shapes}."
