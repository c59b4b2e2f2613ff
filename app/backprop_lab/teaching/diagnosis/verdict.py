"""Decides what to say of a gradient: right, a known mistake, one that was worked out, or none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.teaching.diagnosis import known, unknown
from backprop_lab.teaching.diagnosis.case import Case
from backprop_lab.teaching.diagnosis.conventions import CONVENTIONS
from backprop_lab.teaching.diagnosis.explainer import PIECES_OF_METHOD, Explainer
from backprop_lab.teaching.diagnosis.explanation import Diagnosis, Explanation, PastedArray, listed
from backprop_lab.teaching.diagnosis.layouts import Layout
from backprop_lab.teaching.diagnosis.notations import NOTATIONS, LayoutName, Notation
from backprop_lab.teaching.diagnosis.search.search import Search

# Numbers with no names can be read in many orders. Only the likeliest are searched.
MOST_SEARCHED = 2

Found = list[tuple[Layout, Explanation]]


class Judge:
    """`cases` have what one piece of code gave for problems of one shape.

    The verdict is about the first. An explanation is given only if it holds on the rest too.
    """

    def __init__(
        self, cases: Sequence[Case], notation: LayoutName | None = None, is_exact: bool = False
    ) -> None:
        """`is_exact` says that the arrays came from the code itself, with their true shapes."""
        self._cases, self._case, self._chosen, self._is_exact = cases, cases[0], notation, is_exact

    @np.errstate(all="ignore")
    def diagnosis(self) -> Diagnosis:
        case, found = self._case, Found()
        fitting = [layout for layout in case.readings if layout.fits(case.right)]
        if not fitting:
            found = self._from_catalogue() or self._from_search() or self._from_place()
        elif fitting[0].is_mistaken:
            found, fitting = self._transposed(fitting[0]), []
        elif self._is_exact and (shapes := self._explainer(fitting[0]).loose_shapes()):
            found, fitting = [(fitting[0], shapes)], []
        explained = fitting or [layout for layout, _ in found]
        layout = (explained or unknown.likeliest(case))[0]
        is_sound = layout.arrangement.standing == "sound"
        hidden = (
            [] if case.conventions or layout.misshapen else [*known.hidden(case, layout, fitting)]
        )
        matrices, verb = case.architecture.matrices, "return" if self._is_exact else "print"
        return Diagnosis(
            verdict=("correct" if is_sound else "ambiguous")
            if fitting
            else "mistake"
            if found
            else "unknown",
            mistakes=[explanation for _, explanation in found],
            hidden=[each.id for each in hidden],
            hidden_reasons=hidden,
            layout=layout.arrangement.sentence,
            notation=self._chosen or layout.name,
            notes=[*self._notes(layout, bool(fitting))],
            unknown=None if explained else self._clues(layout).describe(verb),
            expected=[matrix.tolist() for matrix in matrices(case.right)],
            given=[matrix.tolist() for matrix in matrices(layout.given)],
            transposed=list(layout.arrangement.transposed),
            pasted=_as_pasted(layout),
            spec=case.problem.spec,
        )

    def _transposed(self, layout: Layout) -> Found:
        """With few digits, noise can look like two entries that have changed places."""
        upright = [one for one in self._case.readings if not one.is_mistaken]
        if all(known.stands_out(one.given, self._case.right, one.tolerance) for one in upright):
            return [(layout, self._explainer(layout).mistakes((), None))]
        return []

    def _from_catalogue(self) -> Found:
        if self._case.conventions:
            return []
        conventions, found = known.other_conventions(self._cases), Found()
        for ids, layout in known.mistakes(self._cases, together=1).items():
            pieces = PIECES_OF_METHOD[MISTAKES[ids[0]].piece]
            lead = next(iter(self._search(layout, with_working=False).explanations(pieces)), None)
            found.append(
                (layout, self._explainer(layout).mistakes(ids, lead, next(iter(conventions), ())))
            )
        return (
            found
            or [
                (one, self._explainer(one).conventions(names)) for names, one in conventions.items()
            ]
            or [
                (one, self._explainer(one).mistakes(ids, None))
                for ids, one in known.mistakes(self._cases, together=2).items()
            ]
        )

    def _from_search(self) -> Found:
        for layout in unknown.likeliest(self._case)[:MOST_SEARCHED]:
            # Code may show its working in some way of its own, which no change accounts for.
            for with_working in (True, False) if self._case.printout.working else (False,):
                if leads := self._search(layout, with_working).explanations():
                    found = map(self._explainer(layout).changes, leads)
                    return [(layout, each) for each in sorted(found, key=_is_roundabout)]
        return []

    def _from_place(self) -> Found:
        """A gradient alone could be any numbers, so it is blamed on a piece only given more."""
        layout = unknown.likeliest(self._case)[0]
        clues = self._clues(layout)
        is_code = self._is_exact or bool(self._case.printout.working)
        if layout.misshapen or (is_code and clues.is_settled):
            return [(layout, self._explainer(layout).place(clues))]
        return []

    def _search(self, layout: Layout, with_working: bool) -> Search:
        case, *others = self._cases
        readings = [(case, layout), *((other, unknown.likeliest(other)[0]) for other in others)]
        evidence = [(each.problem, each.evidence(read, with_working)) for each, read in readings]
        return Search(evidence, case.conventions)

    def _notes(self, layout: Layout, is_right: bool) -> Iterator[str]:
        case = self._case
        if case.conventions:
            words = listed([CONVENTIONS[name].words for name in case.conventions])
            yield self._notation(layout).reworded(f"It was checked against {words}.")
        if is_right and (given := case.printout.cost) and case.has_right_cost is False:
            theirs = given.values.item()
            yield f"Your cost is not right, though: it is {theirs:.6g}, and J is {case.cost:.6g}."

    def _notation(self, layout: Layout) -> Notation:
        has_biases = self._case.architecture.biases != "none"
        return replace(NOTATIONS[self._chosen or layout.name], has_biases=has_biases)

    def _explainer(self, layout: Layout) -> Explainer:
        return Explainer(self._case, layout, self._notation(layout))

    def _clues(self, layout: Layout) -> unknown.Clues:
        return unknown.Clues(self._case, layout, self._notation(layout))


def _is_roundabout(explanation: Explanation) -> bool:
    """One factor on the whole gradient is better told as one change than as one for each line."""
    return "scale" in explanation.pieces and len(explanation.parts) > 1


def _as_pasted(layout: Layout) -> list[PastedArray] | None:
    """The arrays untouched, where `given` would show them transposed back or not at all."""
    arrangement = layout.arrangement
    if not (arrangement.transposed or layout.misshapen) and arrangement.standing == "sound":
        return None
    layers = arrangement.layers or [None] * len(layout.blocks)
    return [
        PastedArray(name=block.name, matrix=layer, rows=np.atleast_2d(block.values).tolist())
        for block, layer in zip(layout.blocks, layers, strict=True)
    ]
