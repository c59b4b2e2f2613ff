"""Finds the fewest and likeliest changes to the right code that give all of a learner's numbers.

It goes in the order of the computation. It finds the edits that account for the first quantity that
is wrong, carries each through the rest, and goes on from whatever is still wrong.
"""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import log

from backprop_lab.runs.problem import Problem
from backprop_lab.teaching.diagnosis.conventions import Conventions
from backprop_lab.teaching.diagnosis.search.edits import Edit, edits
from backprop_lab.teaching.diagnosis.search.evidence import Evidence, surprise, wrong_in
from backprop_lab.teaching.diagnosis.search.formulas import Formula, Key, parts
from backprop_lab.teaching.diagnosis.search.program import (
    Formulas,
    Program,
    Style,
    consequences,
    sources,
)
from backprop_lab.teaching.diagnosis.search.trials import Trial

# Beyond its cost, an explanation must be this unlikely to fit by chance.
LOG_ODDS = log(1000)
# What costs this much more than the best explanation is no rival to it.
RIVALRY = 4
MOST_RIVALS, MOST_CHANGES, MOST_ROUNDS, MOST_LEADS = 4, 4, 9, 3
SEVERAL_LAYERS, ANOTHER_CHANGE, SAME_AGAIN = 0.2, 4, 0.2
# On a large problem only the likeliest edits are tried: as many as this much work allows.
WORK_A_LINE, WORK_A_UNIT, FEWEST_EDITS = 3e7, 20, 10
# How many edits are tried in all, on top of a first change that left something unexplained. To
# carry one that fits through the rest of the code takes as long as trying dozens.
FURTHER_EDITS, CARRYING_ONE = 5000, 50
# A deep network has many lines to try, so edits that cost this much are left out.
FAR_FETCHED = 6
QUANTITIES = "Z", "A", "W", "b", "dZ", "dA", "dW", "db"


@dataclass(frozen=True)
class Change:
    name: str
    """The quantity whose line is changed."""
    layers: tuple[int, ...]
    edit: Edit
    piece: str

    @property
    def keys(self) -> list[Key]:
        return [(self.name, layer) for layer in self.layers]

    @property
    def pieces(self) -> tuple[str, ...]:
        """A gradient's line also holds the penalty, which is a piece of its own."""
        new, right = list(parts(self.edit.formula)), self.edit.right
        if not (terms := _loss_and_penalty(right)):
            return (
                ("penalty",)
                if _loss_and_penalty(self.edit.formula) and right in new
                else (self.piece,)
            )
        is_loss_kept, is_penalty_kept = (term in new for term in terms)
        if is_loss_kept == is_penalty_kept:
            return self.piece, "penalty"
        return ("penalty",) if is_loss_kept else (self.piece,)

    def repeats(self, other: "Change") -> bool:
        """Whether it does to the biases' gradient what the other does to the weights'."""
        mine, theirs = self.edit.slip, other.edit.slip
        is_alike = mine.kind == theirs.kind and (
            mine.new == theirs.new or (mine.words, mine.named) == (theirs.words, theirs.named)
        )
        return is_alike and (other.name, self.name, self.layers) == ("dW", "db", other.layers)


def _loss_and_penalty(formula: Formula) -> tuple[Formula, ...]:
    """The two sides of the sum that adds the penalty, if there is one."""
    sums = (part for part in parts(formula) if isinstance(part, tuple) and part[0] == "+")
    return next((each[1:] for each in sums if {"lam", "lam1"} & {*parts(each[2])}), ())


@dataclass(frozen=True)
class Lead:
    """Some changes, and what they leave unexplained."""

    style: Style
    changes: tuple[Change, ...] = ()
    cost: float = 0
    wrong: tuple[Key, ...] = ()

    def formulas(self, program: Program) -> Formulas:
        changed = {key: change.edit.formula for change in self.changes for key in change.keys}
        return program.formulas | changed

    @property
    def pieces(self) -> frozenset[str]:
        return frozenset(piece for change in self.changes for piece in change.pieces)


def suspects(formulas: Formulas, evidence: Evidence, wrong: Sequence[Key]) -> list[Key]:
    """The lines that the first wrong quantity rests on, but nothing that is right does."""
    right = [key for key, seen in evidence.items() if key not in wrong and seen.is_legible]
    left = sources(formulas, wrong[:1]) - sources(formulas, right)
    return [key for key in formulas if key in left or key == wrong[0]]


class Search:
    """`cases` are problems of one shape, each with what the same code gave for it.

    The search is made on the first, and every explanation must also hold on the rest.
    """

    def __init__(self, cases: Sequence[tuple[Problem, Evidence]], conventions: Conventions) -> None:
        self._evidence = [evidence for _, evidence in cases]
        self._programs = cache(lambda style: [Program(p, conventions, style) for p, _ in cases])
        problem = cases[0][0]
        architecture = problem.architecture
        work = (
            architecture.parameters + WORK_A_UNIT * sum(architecture.sizes)
        ) * problem.objective.examples
        self._fits: dict[Hashable, list[Edit]] = {}
        self._most_edits = max(FEWEST_EDITS, int(WORK_A_LINE / work))
        self._further_edits = FURTHER_EDITS
        self._has_batch = problem.objective.examples > 1

    def explanations(self, within: Collection[str] = ()) -> list[Lead]:
        """The best first, and a rival for each other set of pieces. `within` limits the pieces."""
        styles = [
            Style(),
            *[Style(averages_delta=True)] * self._has_batch,
            Style(slope_from_z=True),
        ]
        starts = [
            Lead(s, wrong=tuple(wrong_in(self._evidence[0], self._programs(s)[0].right)))
            for s in styles
        ]
        leads, found = [lead for lead in starts if lead.wrong], list[Lead]()
        for _ in range(MOST_ROUNDS):
            if found:
                # Only a slip in dW that is repeated in db could still be as simple.
                leads = [lead for lead in leads if [c.name for c in lead.changes] == ["dW"]]
            if not leads:
                break
            further = list(self._extended(leads.pop(0), within))
            found += [lead for lead in further if not lead.wrong and self._holds(lead)]
            unfinished = [
                lead for lead in further if lead.wrong and len(lead.changes) < MOST_CHANGES
            ]
            leads += _best_of_each_place(unfinished)[:MOST_LEADS]
            leads.sort(key=_urgency)
        best: dict[frozenset[str], Lead] = {}
        for lead in sorted(found, key=lambda lead: lead.cost):
            best.setdefault(lead.pieces, lead)
        least = min((lead.cost for lead in found), default=0)
        return [lead for lead in best.values() if lead.cost <= least + RIVALRY][:MOST_RIVALS]

    def _extended(self, lead: Lead, within: Collection[str]) -> Iterator[Lead]:
        """With one more change, which accounts for the first quantity that is still wrong."""
        program, evidence = self._programs(lead.style)[0], self._evidence[0]
        formulas, target = lead.formulas(program), lead.wrong[0]
        values = program.run(formulas)
        upstream = frozenset((key, formulas[key]) for key in sources(formulas, [target]))
        for name, layers in self._places(lead, program, suspects(formulas, evidence, lead.wrong)):
            keys = [(name, layer) for layer in layers]
            line = program.lines[keys[0]]
            if (
                within
                and line.piece not in within
                and not ("penalty" in within and name in ("dW", "db"))
            ):
                continue
            if lead.changes and self._further_edits <= 0:
                return
            # The styles agree on much, and what they agree on is tried only once.
            question = name, layers, line, target, upstream
            if question not in self._fits:
                trial = Trial(program, formulas, values, keys, target)
                tried = self._edits(program, keys)
                self._fits[question] = trial.fitting(tried, evidence[target])
                self._further_edits -= len(tried) * len(keys) * bool(lead.changes)
            for edit in self._fits[question]:
                self._further_edits -= CARRYING_ONE * bool(lead.changes)
                change = Change(name, layers, edit, line.piece)
                changes = (*lead.changes, change)
                try:
                    wrong = wrong_in(
                        evidence, program.run(Lead(lead.style, changes).formulas(program))
                    )
                except (ValueError, KeyError):
                    continue
                if target not in wrong and set(wrong) <= set(lead.wrong):
                    yield Lead(lead.style, changes, lead.cost + _cost(change, lead), tuple(wrong))

    def _edits(self, program: Program, keys: list[Key]) -> list[Edit]:
        every = edits(program.lines[keys[0]], _operands(program, keys[0]))[: self._most_edits]
        is_choosy = program.depth > (2 if keys[1:] else 3)
        return [edit for edit in every if edit.cost < FAR_FETCHED] if is_choosy else every

    def _places(
        self, lead: Lead, program: Program, suspected: list[Key]
    ) -> Iterator[tuple[str, tuple[int, ...]]]:
        """A slip is in one layer's line, or in a loop or a function that several layers use."""
        places, changed = {}, {key for change in lead.changes for key in change.keys}
        # The other styles differ from the usual one only after some lines.
        has_deltas = any(name in ("dZ", "dA") for name, _ in self._evidence[0])
        for key in reversed(suspected):
            (name, layer), line = key, program.lines[key]
            if not lead.changes and (
                (lead.style.slope_from_z and name != "A")
                or (lead.style.averages_delta and line.piece == "forward" and not has_deltas)
            ):
                continue
            alike = [
                at for (each, at), other in program.lines.items() if each == name and other == line
            ]
            hidden = [at for at in alike if at < program.depth]
            for layers in [layer], alike, hidden:
                if layer in layers and changed.isdisjoint((name, at) for at in layers):
                    places[name, tuple(layers)] = True
        return iter(places)

    def _holds(self, lead: Lead) -> bool:
        odds = 0.0
        for program, evidence in zip(self._programs(lead.style), self._evidence, strict=True):
            try:
                values = program.run(lead.formulas(program))
            except ValueError:
                return False
            if wrong_in(evidence, values):
                return False
            odds += surprise(evidence, values, program.right)
        return odds >= lead.cost + LOG_ODDS


def _cost(change: Change, before: Lead) -> float:
    if not before.changes:
        return change.edit.cost + SEVERAL_LAYERS * (len(change.layers) > 1)
    return SAME_AGAIN if change.repeats(before.changes[-1]) else change.edit.cost + ANOTHER_CHANGE


def _urgency(lead: Lead) -> tuple[bool, int, float]:
    """Every style is tried with one change before any is tried with more."""
    return (True, len(lead.wrong), lead.cost) if lead.changes else (False, 0, 0)


def _best_of_each_place(leads: list[Lead]) -> list[Lead]:
    best: dict[tuple[Key, ...], Lead] = {}
    for lead in sorted(leads, key=_urgency):
        best.setdefault(tuple(lead.changes[-1].keys), lead)
    return list(best.values())


def _operands(program: Program, key: Key) -> tuple[Formula, ...]:
    """All that a line could read by mistake: whatever is not worked out from it."""
    later, layer = consequences(program.formulas, [key]), key[1]
    found: list[Formula] = ["X", "Y", *["lam"] * bool(program.problem.tuning.l2)]
    for name, at in program.right:
        if name in QUANTITIES and (name, at) not in later and abs(at - layer) <= 2:
            found.append(name if at == layer else f"{name}{at - layer:+}")
    if key[0] == "dA":
        found.append(("-", f"A{program.depth - layer:+}", "Y"))
    return tuple(found)
