"""The gradients that one case gives, with and without the catalogue's mistakes."""

from functools import cache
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
        rate, case = problem.tuning.learning_rate, (problem.architecture, problem.objective)
        self._names = [name for name, mistake in MISTAKES.items() if mistake.applies(*case)]
        self.gradient = cache(lambda ids: backprop_with(ids, rate)(*case, theta, x, y).gradient)
        self.right: Array = self.gradient(())

    def combinations(self, together: int) -> list[Ids]:
        """Two mistakes cannot both replace one piece."""
        every = combinations(self._names, together)
        return [ids for ids in every if len({MISTAKES[name].piece for name in ids}) == together]
