"""Formulas as trees that are cheap to change and to work out.

A formula is a number, a name, or a tuple of an operation and its operands. A name such as "W" is
this layer's, and "W+1" is the next one's. Every value is a matrix with an example in each column,
or a stack of them.
"""

import ast
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.engine.activations import ACTIVATIONS, Activation
from backprop_lab.explain import printer

Formula = str | float | tuple[Any, ...]
Key = tuple[str, int]
"""A quantity and its layer. Layers count from 1, and what belongs to none of them has 0."""

SCALARS = "m", "lam", "lam1", "alpha", "inputs", "outputs"
SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.Gt: ">",
    ast.Lt: "<",
}
AXES = {"units": -2, "examples": -1, "all": (-2, -1)}
REDUCTIONS: dict[str, Callable[..., Array]] = {
    "sum": np.add.reduce,
    "mean": np.mean,
    "max": np.maximum.reduce,
    "min": np.minimum.reduce,
}


def _slope(g: Activation, z: Array) -> Array:
    return g.slope(z, g.apply(z))


OPERATIONS: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "@": np.matmul,
    ">": lambda left, right: 1.0 * (left > right),
    "<": lambda left, right: 1.0 * (left < right),
    "T": np.matrix_transpose,
    **{name: g.apply for name, g in ACTIVATIONS.items()},
    **{f"{name}_prime": partial(_slope, g) for name, g in ACTIVATIONS.items()},
    **{
        f"{name}_{over}": partial(reduce, axis=axis, keepdims=True)
        for name, reduce in REDUCTIONS.items()
        for over, axis in AXES.items()
    },
}
"""Any other is NumPy's function of that name."""
# The names in the engine's formulas, and those that Python could not parse.
_NAMES = {"z": "Z", "a": "A", "y": "Y", "A_prev": "A-1"}
_CALLS = {"max": "maximum", "min": "minimum", "sum": "sum_units"}


def _tree(node: ast.expr) -> Formula:
    match node:
        case ast.Constant(int() | float() as value):
            return float(value)
        case ast.Name(name):
            return _NAMES.get(name, name.replace("_next", "+1"))
        case ast.Attribute(matrix, "T"):
            return "T", _tree(matrix)
        case ast.UnaryOp(ast.USub(), operand):
            return "negative", _tree(operand)
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return SIGNS[type(sign)], _tree(left), _tree(right)
        case ast.IfExp(test, ast.Constant(1), ast.Constant(0)):
            return _tree(test)
        case ast.IfExp(test, yes, no):
            return "where", _tree(test), _tree(yes), _tree(no)
        case ast.Call(ast.Name(name), operands):
            return _CALLS.get(name, name), *map(_tree, operands)
    raise ValueError(f"a formula cannot contain {ast.unparse(node)}")


@cache
def parse(text: str) -> Formula:
    return _tree(printer.parse(text))


def parts(formula: Formula) -> Iterator[Formula]:
    """The formula itself, and all that is inside it."""
    yield formula
    if isinstance(formula, tuple):
        for operand in formula[1:]:
            yield from parts(operand)


def substituted(formula: Formula, old: Formula, new: Formula) -> Formula:
    if formula == old:
        return new
    if not isinstance(formula, tuple):
        return formula
    return formula[0], *(substituted(operand, old, new) for operand in formula[1:])


@cache
def key_of(name: str, layer: int) -> Key:
    if name == "X":
        return "A", 0
    if name == "Y" or name in SCALARS:
        return name, 0
    letters = name.rstrip("+-0123456789")
    return letters, layer + int(name[len(letters) :] or 0)


def reads(formula: Formula, layer: int) -> set[Key]:
    return {key_of(part, layer) for part in parts(formula) if isinstance(part, str)}


class Scope(dict[Formula, Array]):
    """`scope[formula]` is its value in one layer. Parts that formulas share are worked out once.

    It raises ValueError if the shapes do not fit, or if they would give more than `most` numbers,
    as a row of examples times a column of them can. `member` picks one of each stack.
    """

    def __init__(
        self, values: Mapping[Key, Array], layer: int, most: int, member: int | None = None
    ) -> None:
        self._values, self._layer, self._most, self._member = values, layer, most, member

    def __missing__(self, formula: Formula) -> Array:
        if isinstance(formula, tuple):
            name, first, last = formula[0], self[formula[1]], self[formula[-1]]
            operation = OPERATIONS.get(name) or getattr(np, name)
            if len(formula) == 2:
                value: Array = operation(first)
            elif self._is_too_large(name, first.shape, last.shape):
                raise ValueError("it is too large to be what the code computed")
            else:
                value = operation(first, *map(self.__getitem__, formula[2:]))
        elif isinstance(formula, str):
            value = self._values[key_of(formula, self._layer)]
            if value.ndim > 2 and self._member is not None:
                value = value[self._member]
        else:
            value = np.array([[formula]])
        self[formula] = value
        return value

    def _is_too_large(self, name: str, left: tuple[int, ...], right: tuple[int, ...]) -> bool:
        most = self._most
        return left[-2] * right[-1] > most or (name != "@" and right[-2] * left[-1] > most)
