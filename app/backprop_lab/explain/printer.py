"""Prints the formulas of the engine's tables, for the working and for code alike.

A formula is a Python expression made of numbers, names, arithmetic, comparisons, conditionals and
calls. This module decides where it needs brackets, and a subclass says how its parts are spelled.
"""

import ast
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

Token = str | dict[str, Any]
Tokens = list[Token]

# These levels say how tightly an expression holds together, from the loosest to the tightest.
LOOSE, SUM, PRODUCT, SIGN, POWER, ATOM = range(6)

OPERATORS: dict[type[ast.AST], tuple[str, int]] = {
    ast.Add: ("+", SUM),
    ast.Sub: ("-", SUM),
    ast.Mult: ("*", PRODUCT),
    ast.Div: ("/", PRODUCT),
    ast.Pow: ("**", POWER),
    ast.Gt: (">", LOOSE),
    ast.GtE: (">=", LOOSE),
    ast.Lt: ("<", LOOSE),
    ast.LtE: ("<=", LOOSE),
}


@cache
def parse(formula: str) -> ast.expr:
    """The tree is shared between callers, so none of them may change it."""
    return ast.parse(formula, mode="eval").body


class Printer:
    spellings: Mapping[str, str]
    """Replaces an operator's sign, or gives the template of a function or of "if", whose parts are
    the test and the two answers. Any other function is called by its name, after "prefix"."""

    def name(self, name: str) -> Token:
        return name

    def sign(self, sign: str, left: ast.expr, right: ast.expr) -> str:
        return self.spellings.get(sign, sign)

    def tokens(self, node: ast.expr, tightness: int = LOOSE) -> Tokens:
        """The expression, in brackets if it holds together less tightly than its place needs."""
        tokens, binds = self.unbracketed(node)
        return tokens if binds >= tightness else ["(", *tokens, ")"]

    def unbracketed(self, node: ast.expr) -> tuple[Tokens, int]:
        """The expression, and how tightly it holds together."""
        minus = self.spellings.get("-", "-")
        match node:
            case ast.Constant(int() | float() as value):
                return [re.sub("e-0?", f"e{minus}", repr(value))], ATOM
            case ast.Name(name):
                return [self.name(name)], ATOM
            case ast.UnaryOp(ast.USub(), operand):
                # JavaScript refuses -a ** 2, so even a power is bracketed.
                return [minus, *self.tokens(operand, ATOM)], SIGN
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
                type(op) in OPERATORS
            ):
                sign, binds = OPERATORS[type(op)]
                # The languages disagree on how powers and comparisons chain, so those never do.
                first = self.tokens(left, binds if binds in (SUM, PRODUCT) else binds + 1)
                second = self.tokens(right, binds + 1)
                return [*first, f" {self.sign(sign, left, right)} ", *second], binds
            case ast.IfExp(test, yes, no):
                # A conditional that is spelled as a call brings brackets of its own.
                binds, inside = (ATOM, LOOSE) if "(" in self.spellings["if"] else (LOOSE, SUM)
                answers = self.tokens(yes, inside), self.tokens(no, inside)
                return self.spell("if", self.tokens(test), *answers), binds
            case ast.Call(ast.Name(function), arguments, []):
                return self.spell(function, *map(self.tokens, arguments)), ATOM
        raise ValueError(f"a formula cannot contain {ast.unparse(node)}")

    def spell(self, function: str, *parts: Tokens) -> Tokens:
        slots = ", ".join(f"{{{index}}}" for index in range(len(parts)))
        call = f"{self.spellings.get('prefix', '')}{function}({slots})"
        filled = {f"{{{index}}}": part for index, part in enumerate(parts)}
        pieces = re.findall(r"\{\d\}|[^{]+", self.spellings.get(function, call))
        return [token for piece in pieces for token in filled.get(piece, [piece])]
