"""Calls a learner's backward pass on one problem, and says plainly if that goes wrong."""

import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.runs.problem import Problem
from backprop_lab.teaching.diagnosis.notations import NOTATIONS, LayoutName

Backward = Callable[..., Any]
Arrays = list[tuple[str | None, Array]]


class FaultError(Exception):
    """The function gave no gradient that could be judged. The text is for the learner."""


def _as_array(value: Any) -> Array:
    """Always a copy, since the function may write into the same memory next time."""
    return np.array(value.detach().cpu().numpy() if hasattr(value, "detach") else value, float)


def _arrays(returned: Any, name: str | None = None) -> Iterator[tuple[str | None, Array]]:
    """All that is in nested dicts, lists and tuples, with the names that they give."""
    if isinstance(returned, Mapping):
        for key, value in returned.items():
            yield from _arrays(value, str(key))
    elif isinstance(returned, tuple) or (
        isinstance(returned, list)
        and any(hasattr(each, "shape") and each.shape for each in returned)
    ):
        for number, value in enumerate(returned, 1):
            yield from _arrays(value, name and f"{name}{number}")
    elif returned is None or returned is ...:
        what = f"Your {name} is still" if name else "Your function returned"
        raise FaultError(f"{what} {'None' if returned is None else '...'}, and not an array.")
    else:
        try:
            array = _as_array(returned)
        except (TypeError, ValueError):
            what = f"Your {name}" if name else "What your function returned"
            raise FaultError(f"{what} is not an array of numbers.") from None
        if array.ndim > 2 or not array.size:
            raise FaultError(
                f"Your {name or 'gradient'} has the shape {array.shape}, and not that of a matrix."
            )
        # A number by itself, beside the gradients, is the cost.
        yield name or (None if array.ndim else "cost"), array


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
        arrays = list(_arrays(returned))
        for name, array in arrays:
            if not np.isfinite(array).all():
                what = "NaN" if np.isnan(array).any() else "infinity"
                raise FaultError(
                    f"Your {name or 'gradient'} holds {what}. Look for a division by 0, or the "
                    "logarithm or a power of a number that is not positive."
                )
        return arrays

    def _require_unchanged(self, handed: Mapping[str, Any]) -> None:
        for name, original in self.given.items():
            if name not in handed or not np.array_equal(_as_array(handed[name]), original):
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
