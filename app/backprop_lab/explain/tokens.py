"""Formulas as flat lists of tokens, which the page sets in the learner's notation and digits.

A token is text, a symbol {"q", "layer", "unit", "column"}, a number {"value", "of"}, an
exponent {"power"}, or a number that stands for several terms {"value", "fold"}. The symbol of
something that an optimiser keeps has "memory" too, since its letter may have another meaning.
"""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.explain.printer import ATOM, POWER, Printer, Token, Tokens, parse

Symbol = dict[str, Any]

FOLDS_PAST, KEPT_WHEN_FOLDED, MOST_UNFOLDED = 6, 4, 1100
TOO_LARGE = "(too large to show)"
SIGNS = {"-": "−", "*": "·", ">=": "≥", "<=": "≤"}


def symbol(quantity: str, **where: int | str) -> Symbol:
    return {"q": quantity, **where}


def number(value: Any, of: Symbol | None = None) -> Token:
    """A part of a finite result, such as a sum of squares, may overflow by itself."""
    return {"value": float(value), "of": of} if np.isfinite(value) else TOO_LARGE


def add_up(values: Array, term: Callable[[int], Tokens], unfold: bool) -> Tokens:
    """The terms joined by plus signs. A long sum keeps its largest and folds the rest into one."""
    kept = np.arange(len(values))
    if len(values) > (MOST_UNFOLDED if unfold else FOLDS_PAST):
        count = MOST_UNFOLDED if unfold else KEPT_WHEN_FOLDED
        kept = np.sort(np.argsort(-np.abs(values), kind="stable")[:count])
    tokens = [token for index in kept.tolist() for token in (" + ", *term(index))]
    if len(kept) < len(values):
        rest = np.delete(values, kept).sum(dtype=float)
        folded = {"value": float(rest), "fold": len(values) - len(kept)}
        tokens += [" + ", folded if np.isfinite(rest) else TOO_LARGE]
    return tokens[1:]


@dataclass
class WorkingPrinter(Printer):
    """A name that has no token in `names` becomes a symbol. `summation` prints `sum(term)`."""

    names: Mapping[str, Token]
    summation: Callable[[str], Tokens] | None = None
    spellings = SIGNS | {"sqrt": "√({0})", "if": "{1} if {0} else {2}"}

    def __call__(self, formula: str) -> Tokens:
        return self.tokens(parse(formula))

    def name(self, name: str) -> Token:
        return self.names.get(name) or symbol(name)

    def unbracketed(self, node: ast.expr) -> tuple[Tokens, int]:
        match node:
            case ast.BinOp(base, ast.Pow(), power):
                raised = self.tokens(base, ATOM)
                match raised:
                    case [{"q": "gradient"}]:
                        # It is written ∂J/∂w, where an exponent would seem to belong to w alone.
                        raised = ["(", *raised, ")"]
                return [*raised, {"power": self.tokens(power)}], POWER
            case ast.Call(ast.Name("sum"), [term]) if self.summation:
                return self.summation(ast.unparse(term)), ATOM
        return super().unbracketed(node)
