"""One problem, and what a learner's code gave for it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.backprop import Backprop, forward
from backprop_lab.runs.problem import Problem
from backprop_lab.teaching.diagnosis.candidates import Candidates
from backprop_lab.teaching.diagnosis.conventions import Conventions
from backprop_lab.teaching.diagnosis.layouts import Layout, layouts
from backprop_lab.teaching.diagnosis.notations import NOTATIONS, LayoutName
from backprop_lab.teaching.diagnosis.reading import Block
from backprop_lab.teaching.diagnosis.rounding import share_lost_to_guard, tolerance
from backprop_lab.teaching.diagnosis.search.evidence import Evidence, wrong_in
from backprop_lab.teaching.diagnosis.search.program import Program, Style, sources
from backprop_lab.teaching.diagnosis.working import placed, sorted_out


@dataclass
class Case:
    problem: Problem
    blocks: list[Block]
    handout: LayoutName | None = None
    """The layout in which the learner was given the shapes, if they were."""
    conventions: Conventions = ()

    def __post_init__(self) -> None:
        self.architecture, self.printout = self.problem.architecture, sorted_out(self.blocks)
        if not np.isfinite(self.right).all():
            raise RefusedError("spec", "its gradient overflows; use smaller weights or inputs")
        leeway = self._share_lost * float(np.abs(self.right).max())
        self.readings = layouts(self.printout.gradient, self.architecture, self.handout, leeway)

    @cached_property
    def _arrays(self) -> tuple[Array, Array, Array]:
        problem = self.problem
        x, y = (array[: problem.dataset.train].T for array in problem.dataset.arrays("float64"))
        return problem.initial_state()[0].astype(float), x, y

    @cached_property
    def _share_lost(self) -> float:
        if self.problem.objective.loss != "log":
            return 0
        theta, x, y = self._arrays
        *_, last = forward(self.architecture, theta, x)
        return share_lost_to_guard(last.a, y)

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.problem, *self._arrays)

    @cached_property
    def programs(self) -> list[Program]:
        """The right code, with its deltas in each of the two scales that people use."""
        styles = Style(), Style(averages_delta=True)
        return [Program(self.problem, self.conventions, style) for style in styles]

    @cached_property
    def right(self) -> Array:
        return self.programs[0].gradient if self.conventions else self.candidates.right

    @property
    def cost(self) -> float:
        return float(Backprop(self.architecture, self.problem.objective, *self._arrays).cost)

    @cached_property
    def has_right_cost(self) -> bool | None:
        """None if there is no cost to judge."""
        if not (given := self.printout.cost) or self.conventions:
            return None
        allowed = tolerance(given.values, given.resolution) + self._share_lost
        return bool(abs(given.values - self.cost) <= allowed)

    def evidence(self, layout: Layout, with_working: bool = True) -> Evidence:
        """In the order of the computation."""
        program, seen = self.programs[0], layout.by_quantity(self.architecture)
        if with_working and self.printout.working:
            rights = [each.right for each in self.programs]
            working = placed(self.printout.working, rights, NOTATIONS[layout.name])
            # What is unlike ours, but leads to a right gradient, is only written another way.
            wrong = wrong_in(seen, program.right)
            sound = sources(
                program.formulas, (k for k in seen if k not in wrong and seen[k].is_legible)
            )
            unlike = set.intersection(*(set(wrong_in(working, right)) for right in rights))
            doubted = {name[0] == "d" for name, _ in unlike & sound}
            seen |= {
                key: each for key, each in working.items() if (key[0][0] == "d") not in doubted
            }
        return {key: seen[key] for key in program.formulas if key in seen}
