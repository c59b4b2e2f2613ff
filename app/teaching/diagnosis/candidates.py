"""The gradients that one case gives, with and without mistakes."""

from itertools import combinations

from app.engine.backprop import Backprop
from app.engine.layer import Array
from app.engine.mistakes import MISTAKES, pieces_for
from app.runs.problem import Problem

Ids = tuple[str, ...]
# Two ways of computing the same thing agree to this share of the largest entry.
SAME = 1e-12


class Candidates:
    """`x` is (inputs + 1, m) and `y` is (outputs, m). With `theta`, they may be a stack."""

    def __init__(self, problem: Problem, theta: Array, x: Array, y: Array) -> None:
        self._problem, self._theta, self._x, self._y = problem, theta, x, y
        self._networks: dict[object, Backprop] = {}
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
        problem = self._problem
        pieces = pieces_for(ids, problem.tuning.learning_rate)
        # A network fixes only its slopes when it is made, so the other pieces can share one.
        network = self._networks.get(pieces.hidden_slope)
        if network is None:
            width = self._x.shape[-1]
            network = Backprop(problem.architecture, problem.objective, self._theta, width, pieces)
            network.forward(self._x)
            self._networks[pieces.hidden_slope] = network
        network.pieces = pieces
        network.backward(self._y)
        return network.gradient.copy()
