"""Prints the formulas of the engine's tables, which are about one number, as code for arrays.

`sum` adds over one example's units, and `total` over a whole array.
JavaScript has no array arithmetic, so its code calls two helpers, `each` and `sum`. There the
formula's names stand for elements, and would hide an array of the same name from an inner `sum`.
"""

import ast
import re
from collections.abc import Collection, Mapping
from copy import deepcopy
from typing import Literal

from backprop_lab.engine.optimisers import Optimiser
from backprop_lab.explain.printer import ATOM, Printer, Token, Tokens, parse

Dialect = Literal["numpy", "torch", "octave", "javascript"]

SPELLINGS: dict[Dialect, dict[str, str]] = {
    "numpy": {
        "prefix": "np.",
        "if": "np.where({0}, {1}, {2})",
        "max": "np.maximum({0}, {1})",
        "min": "np.minimum({0}, {1})",
        "sum": "np.sum({0}, axis=1, keepdims=True)",
        "total": "np.sum({0})",
    },
    "torch": {
        "prefix": "torch.",
        "if": "torch.where({0}, {1}, {2})",
        # Unlike clamp and maximum, these give autograd the engine's slope at a kink.
        "max": "torch.where({0} > {1}, {0}, {1})",
        "min": "torch.where({0} < {1}, {0}, {1})",
        "sum": "torch.sum({0}, dim=1, keepdim=True)",
        "total": "torch.sum({0})",
    },
    "octave": {"if": "merge({0}, {1}, {2})", "sum": "sum({0}, 2)", "total": "sum(sum({0}))"},
    "javascript": {"prefix": "Math.", "if": "{0} ? {1} : {2}"},
}
SUM_DOWN_COLUMNS = {"numpy": "np.sum({0}, axis=0, keepdims=True)", "octave": "sum({0}, 1)"}


def translate(
    formula: str, dialect: Dialect, arrays: Mapping[str, str], in_rows: bool = True
) -> str:
    """`arrays` gives the code of each name that is an array. Other names are plain numbers.

    An example is a row of each array if `in_rows`, and else a column.

    >>> translate("alpha * a * (1 - a)", "octave", {"a": "a2"})
    'alpha * a2 .* (1 - a2)'
    """
    printer = _CodePrinter(dialect, arrays)
    if not in_rows and dialect in SUM_DOWN_COLUMNS:
        printer.spellings = SPELLINGS[dialect] | {"sum": SUM_DOWN_COLUMNS[dialect]}
    return printer.whole(_Tidy().visit(deepcopy(parse(formula))))


def update_rule(optimiser: Optimiser, dialect: Dialect) -> dict[str, str]:
    """The code for the next value of each part of its memory, in order, and then for that of w."""
    formulas = dict(optimiser.memory, w=optimiser.formula)
    arrays = {name: name for name in ("g", *formulas)}
    return {name: translate(formula, dialect, arrays) for name, formula in formulas.items()}


def substitute(formula: str, name: str, inner: str) -> str:
    return re.sub(rf"\b{name}\b", lambda _: f"({inner})", formula)


def names_in(node: ast.AST, skipping: Collection[str] = ()) -> list[str]:
    """Its variables in order, except those that appear only inside the functions in `skipping`."""
    children: list[ast.AST] = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(name):
            return [name]
        case ast.Call(ast.Name(function), arguments):
            children = [] if function in skipping else [*arguments]
    return list(dict.fromkeys(name for child in children for name in names_in(child, skipping)))


class _Tidy(ast.NodeTransformer):
    """Writes products as a person would, once a slope has been put into one."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mult):
            match node.right:
                case ast.Constant(1):
                    return node.left
                case ast.IfExp(test, ast.Constant(1), ast.Constant(0)):
                    node.right = test
                case ast.BinOp(first, ast.Mult(), second):
                    head = self.visit_BinOp(ast.BinOp(node.left, node.op, first))
                    assert isinstance(head, ast.expr)
                    node.left, node.right = head, second
        return node


class _CodePrinter(Printer):
    def __init__(self, dialect: Dialect, arrays: Mapping[str, str]) -> None:
        self.dialect, self.spellings, self.arrays = dialect, SPELLINGS[dialect], arrays

    def whole(self, node: ast.expr) -> str:
        """The code that computes every element of `node` at once."""
        code = "".join(map(str, self.tokens(node)))
        if self.dialect != "javascript" or not (names := self._arrays_in(node, "sum")):
            return code
        arrays = ", ".join(self.arrays[name] for name in names)
        return arrays if code in names else f"each([{arrays}], ({', '.join(names)}) => {code})"

    def name(self, name: str) -> Token:
        return name if self.dialect == "javascript" else self.arrays.get(name, name)

    def sign(self, sign: str, left: ast.expr, right: ast.expr) -> str:
        if self.dialect != "octave":
            return sign
        first, second = self._arrays_in(left), self._arrays_in(right)
        by_element = {"*": first and second, "/": second, "**": first or second}
        return ("." if by_element.get(sign) else "") + sign.replace("**", "^")

    def unbracketed(self, node: ast.expr) -> tuple[Tokens, int]:
        match self.dialect, node:
            case "javascript", ast.Call(ast.Name("sum" | "total"), [terms]):
                return [f"sum({self.whole(terms)})"], ATOM
            # PyTorch's functions refuse plain numbers, as in sqrt(t), and so does its `where`.
            case "torch", ast.Call() if not self.arrays.keys() & names_in(node):
                return [f"float({_CodePrinter('numpy', {}).whole(node)})"], ATOM
            case "torch", ast.IfExp(test, yes, no) if not self._arrays_in(test):
                return [f"({self.whole(yes)} if {self.whole(test)} else {self.whole(no)})"], ATOM
            case "torch", ast.IfExp(test, yes, no) if not self._arrays_in(ast.Tuple([yes, no])):
                # Between two plain numbers, torch.where would choose in float32.
                like = ast.Name(self._arrays_in(test)[0])
                node = ast.IfExp(test, yes, ast.Call(ast.Name("full_like"), [like, no], []))
        return super().unbracketed(node)

    def _arrays_in(self, node: ast.expr, *skipping: str) -> list[str]:
        """What is inside `total` does not count, because a total is a plain number."""
        return [name for name in names_in(node, ("total", *skipping)) if name in self.arrays]
