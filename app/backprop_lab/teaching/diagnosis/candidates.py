"""The gradients that one case gives, with and without mistakes."""

from itertools import combinations

from backprop_lab.base.arrays import Array
from backprop_lab.engine.mistakes import MISTAKES, backprop_with
from backprop_lab.runs.problem import Problem

Ids = tuple[str, ...]
# Two ways of computing the same thing agree to this share of the largest entry.
SAME = 1e-12


class Candidates:
    """`x` is (inputs + 1, m) and `y` is (outputs, m). With `theta`, they may be a stack."""

    def __init__(self, problem: Problem, theta: Array, x: Array, y: Array) -> None:
        self._rate = problem.tuning.learning_rate
        self._case = problem.architecture, problem.objective, theta, x, y
        self.right = self._gradient(())
        self.singles: dict[Ids, Array] = {
            (name,): self._gradient((name,))
            for name, mistake in MISTAKES.items()
            if mistake.applies(problem.architecture, problem.objective)
        }

    def pairs(self) -> dict[Ids, Array]:
        return {
            (first, second): self._gradient((first, second))
            for (first,), (second,) in combinations(self.singles, 2)
            if MISTAKES[first].piece != MISTAKES[second].piece
        }

    def _gradient(self, ids: Ids) -> Array:
        return backprop_with(ids, self._rate)(*self._case).gradient
