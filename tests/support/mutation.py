"""Puts each mutant of the learners' code to the checker, by a paste and through `check`."""

from dataclasses import dataclass
from functools import cache

import numpy as np

import backprop_lab as lab
from backprop_lab.teaching.diagnosis.handout import HandoutRequest, handout
from tests.support.learners import LEARNERS, Learner, handed, mutants


def spec_for(learner, seed=0):
    fields = {name: value for name, value in learner.problem.items() if name != "layout"}
    return handout(HandoutRequest(**fields, seed=seed)).model_dump()


def returned(learner, spec):
    with np.errstate(all="ignore"):
        return learner.backward(*handed(spec, learner.problem["layout"]))


def arrays_of(answer):
    return [np.asarray(each) for each in (answer.values() if isinstance(answer, dict) else answer)]


@dataclass(frozen=True)
class Mutant:
    learner: Learner
    spec: dict
    paste: str
    pieces: frozenset
    """Any of these may be blamed."""

    def pasted(self):
        return lab.diagnose(self.spec, self.paste, handout=self.learner.problem["layout"])

    def checked(self):
        return lab.check(self.learner.backward, **self.learner.problem)

    def outcome(self, diagnosis):
        if diagnosis.verdict != "mistake":
            return diagnosis.verdict
        blamed = {piece for mistake in diagnosis.mistakes for piece in mistake.pieces}
        return "placed" if blamed & self.pieces else "wrong"


def _mutant(learner, spec, right):
    try:
        answer = returned(learner, spec)
    except (ValueError, TypeError, AttributeError, NameError, IndexError, ZeroDivisionError):
        return None
    arrays = arrays_of(answer)
    flat, usual = (np.concatenate([a.ravel() for a in each]) for each in (arrays, right))
    if not np.isfinite(flat).all() or max(a.ndim for a in arrays) > 2:
        return None
    pieces = {learner.piece}
    if [a.shape for a in arrays] == [a.shape for a in right]:
        if np.allclose(flat, usual, 0, 1e-5):
            return None
        if np.allclose(flat, usual * (flat @ usual) / (usual @ usual)):
            pieces.add("scale")
    return Mutant(learner, spec, repr(answer), frozenset(pieces))


@cache
def every_mutant(seed=0):
    """Those that run, and give a finite gradient that is not the right one."""
    found = []
    for learner in LEARNERS.values():
        spec = spec_for(learner, seed)
        right = arrays_of(returned(learner, spec))
        found += filter(None, (_mutant(each, spec, right) for each in mutants(learner)))
    return found
