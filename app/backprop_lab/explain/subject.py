"""What can be explained, and a row of its working: symbols, then numbers, then the result.

Every result is read from the engine. No number is given before its phase has been reached.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.model import Model
from backprop_lab.explain.printer import Token, Tokens
from backprop_lab.explain.tokens import Symbol, symbol
from backprop_lab.runs.edits import Index, Place
from backprop_lab.runs.example import Example
from backprop_lab.runs.problem import Problem
from backprop_lab.runs.run import CurrentStep, Run

Row = dict[str, Any]


class Subject(Model):
    """A neuron; or, with `column`, the bias (0) or a weight that feeds it; or the cost."""

    kind: Literal["neuron", "weight", "cost"] = "neuron"
    layer: Annotated[Index, Field(ge=1)] = 1
    unit: Index = 0
    column: Index = 0

    def place(self) -> Place:
        return Place(matrix=self.layer - 2, row=self.unit, column=self.column)

    def check(self, problem: Problem, field: str) -> None:
        sizes = problem.architecture.sizes
        if self.layer > len(sizes) or self.unit >= sizes[self.layer - 1]:
            raise RefusedError(field, "this network has no such neuron")
        if self.kind == "weight" and (self.layer == 1 or self.column > sizes[self.layer - 2]):
            raise RefusedError(field, "this network has no such weight")


def usual_subject(phase: str, layers: int) -> Subject | None:
    """What best shows a phase when the learner has picked nothing."""
    kind, _, layer = phase.partition(":")
    if layer:
        return Subject(layer=int(layer))
    if kind in ("accumulate", "gradient", "update"):
        return Subject(kind="weight", layer=layers, column=1)
    return Subject(kind="cost") if kind == "cost" else None


@dataclass(frozen=True)
class ShownStep:
    """One step, as far as it has been revealed, and the example that is followed through it."""

    run: Run
    current: CurrentStep
    example: Example
    shown: tuple[str, ...]
    unfold: bool = False

    def settings(self) -> dict[str, Token]:
        """The settings and counts that a formula may use, which are printed without rounding."""
        network, tuning = self.current.trace.network, self.run.stretch.tuning
        values = {"alpha": tuning.learning_rate, "l2": tuning.l2, "l1": tuning.l1}
        values |= {"m": network.objective.examples, "b": network.width, "t": self.run.step + 1}
        return {name: {"value": v, "of": symbol(name), "exact": True} for name, v in values.items()}

    def row(
        self, phase: str, name: Symbol, value: Any, symbols: Tokens, *lines: Callable[[], Tokens]
    ) -> Row:
        row: Row = {"phase": phase, "name": name, "symbols": symbols}
        if phase in self.shown:
            row |= {"lines": [line() for line in lines], "value": float(value)}
        return row
