"""Formulas as flat lists of tokens, which the page sets in the learner's notation and digits.

A token is text, a symbol {"q", "layer", "unit", "column"}, a number {"value", "of"}, an
exponent {"power"}, or a number that stands for several terms {"value", "fold"}.
"""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array

Token = str | dict[str, Any]
Tokens = list[Token]
Symbol = dict[str, Any]

FOLDS_PAST, KEPT_WHEN_FOLDED, MOST_UNFOLDED = 6, 4, 1100
TOO_LARGE = "(too large to show)"
_OPERATORS = {
    ast.Add: (" + ", 1),
    ast.Sub: (" − ", 1),
    ast.Mult: (" · ", 2),
    ast.Div: (" / ", 2),
}
_UNARY, _ATOM = 3, 4


def symbol(quantity: str, **where: int | str) -> Symbol:
    return {"q": quantity, **where}


def number(value: Any, of: Symbol | None = None) -> Token:
    """A part of a finite result, such as a sum of squares, may overflow by itself."""
    return {"value": float(value), "of": of} if np.isfinite(value) else TOO_LARGE


def exact(value: float, of: Symbol) -> Token:
    """A count or a setting, which is printed as it is and not to the chosen digits."""
    return {"value": value, "of": of, "exact": True}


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


@cache
def _parse(formula: str) -> ast.expr:
    return ast.parse(formula, mode="eval").body


@dataclass(frozen=True)
class Printer:
    """Prints the engine's formulas, with a token for each name and a way to print `sum(...)`."""

    names: Mapping[str, Token]
    summation: Callable[[str], Tokens] | None = None

    def __call__(self, formula: str) -> Tokens:
        return self._print(_parse(formula), 0)

    def _print(self, node: ast.expr, binding: int) -> Tokens:
        tokens, own = self._bare(node)
        return tokens if own >= binding else ["(", *tokens, ")"]

    def _bare(self, node: ast.expr) -> tuple[Tokens, int]:
        """The tokens, and how tightly they hold together."""
        match node:
            case ast.Name(name):
                return [self.names[name]], _ATOM
            case ast.Constant(value):
                return [repr(value).replace("e-0", "e−")], _ATOM
            case ast.UnaryOp(_, operand):
                return ["−", *self._print(operand, _UNARY)], _UNARY
            case ast.BinOp(base, ast.Pow(), power):
                return [*self._print(base, _ATOM), {"power": self._print(power, 0)}], _UNARY
            case ast.BinOp(left, operator, right):
                text, own = _OPERATORS[type(operator)]
                return [*self._print(left, own), text, *self._print(right, own + 1)], own
            case ast.IfExp(ast.Compare(left, _, [right]), then, otherwise):
                a, b, c, d = (self._print(part, 1) for part in (then, left, right, otherwise))
                return [*a, " if ", *b, " > ", *c, " else ", *d], 0
            case ast.Call(ast.Name("sum"), [term]) if self.summation:
                return self.summation(ast.unparse(term)), _ATOM
            case ast.Call(ast.Name(name), arguments):
                inside = [t for argument in arguments for t in (", ", *self._print(argument, 0))]
                return [f"{'√' if name == 'sqrt' else name}(", *inside[1:], ")"], _ATOM
        raise ValueError(f"cannot print {ast.unparse(node)}")
