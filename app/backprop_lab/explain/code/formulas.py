"""Prints the formulas of the engine's tables, which are about one number, as code for arrays.

`sum` adds over a layer's units, which lie along a row, and `total` over a whole array.
JavaScript has no array arithmetic, so its code calls two helpers, `each` and `sum`. There the
formula's names stand for elements, and would hide an array of the same name from an inner `sum`.
"""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

Dialect = Literal["numpy", "torch", "octave", "javascript"]

# How tightly an expression binds.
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

# "call" spells every function that has no entry of its own.
SPELLINGS: dict[Dialect, dict[str, str]] = {
    "numpy": {
        "call": "np.{name}({arguments})",
        "if": "np.where({}, {}, {})",
        "max": "np.maximum({}, {})",
        "min": "np.minimum({}, {})",
        "sum": "np.sum({}, axis=1, keepdims=True)",
        "total": "np.sum({})",
    },
    "torch": {
        "call": "torch.{name}({arguments})",
        "if": "torch.where({}, {}, {})",
        # Unlike clamp and maximum, these give autograd the engine's slope at a kink.
        "max": "torch.where({0} > {1}, {0}, {1})",
        "min": "torch.where({0} < {1}, {0}, {1})",
        "sum": "torch.sum({}, dim=1, keepdim=True)",
        "total": "torch.sum({})",
    },
    "octave": {
        "call": "{name}({arguments})",
        "if": "merge({}, {}, {})",
        "sum": "sum({}, 2)",
        "total": "sum(sum({}))",
    },
    "javascript": {
        "call": "Math.{name}({arguments})",
        "if": "{} ? {} : {}",
        "sum": "sum({})",
        "total": "sum({})",
    },
}


def translate(formula: str, dialect: Dialect, arrays: Mapping[str, str]) -> str:
    """`arrays` gives the code of each name that is an array. Other names are plain numbers.

    >>> translate("alpha * a * (1 - a)", "octave", {"a": "a2"})
    'alpha * a2 .* (1 - a2)'
    """
    return _Printer(dialect, arrays).whole(_Tidy().visit(_parse(formula)))


def names_in(formula: str) -> list[str]:
    """Its variables, in order of appearance."""
    return _variables(_parse(formula), skipping=())


def substitute(formula: str, name: str, inner: str) -> str:
    return re.sub(rf"\b{name}\b", lambda _: f"({inner})", formula)


def _parse(formula: str) -> ast.expr:
    return ast.parse(formula, mode="eval").body


def _variables(node: ast.AST, skipping: Collection[str]) -> list[str]:
    """Leaves out those that appear only inside the functions named in `skipping`."""
    children: list[ast.AST] = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(name):
            return [name]
        case ast.Call(ast.Name(function), arguments):
            children = [] if function in skipping else [*arguments]
    return list(dict.fromkeys(name for child in children for name in _variables(child, skipping)))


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


@dataclass(frozen=True)
class _Printer:
    dialect: Dialect
    arrays: Mapping[str, str]

    def whole(self, node: ast.expr) -> str:
        """The code of every element of `node` at once."""
        if self.dialect != "javascript":
            return self.code(node)
        names = [name for name in _variables(node, ("sum", "total")) if name in self.arrays]
        if not names:
            return self.code(node)
        if isinstance(node, ast.Name):
            return self.arrays[node.id]
        arrays = ", ".join(self.arrays[name] for name in names)
        return f"each([{arrays}], ({', '.join(names)}) => {self.code(node)})"

    def code(self, node: ast.expr, tightness: int = LOOSE) -> str:
        """In brackets, if it binds less tightly than its place needs."""
        text, binds = self._print(node)
        return text if binds >= tightness else f"({text})"

    def _is_array(self, node: ast.expr) -> bool:
        return any(name in self.arrays for name in _variables(node, ("total",)))

    def _print(self, node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Constant(int() | float() as value):
                return repr(value).replace("e-0", "e-"), ATOM
            case ast.Name(name):
                return name if self.dialect == "javascript" else self.arrays.get(name, name), ATOM
            case ast.UnaryOp(ast.USub(), operand):
                # JavaScript refuses -a ** 2, so even a power is bracketed.
                return f"-{self.code(operand, ATOM)}", SIGN
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
                type(op) in OPERATORS
            ):
                return self._operation(left, *OPERATORS[type(op)], right)
            case ast.IfExp(test, yes, no):
                return self._choice(test, yes, no)
            case ast.Call(ast.Name("sum" | "total" as name), [terms], []):
                return self._call(name, self.whole(terms)), ATOM
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(name, *map(self.code, arguments)), ATOM
        raise ValueError(f"a formula cannot contain {ast.unparse(node)}")

    def _call(self, name: str, *arguments: str) -> str:
        spellings = SPELLINGS[self.dialect]
        spelling = spellings.get(name, spellings["call"])
        return spelling.format(*arguments, name=name, arguments=", ".join(arguments))

    def _operation(self, left: ast.expr, sign: str, binds: int, right: ast.expr) -> tuple[str, int]:
        if self.dialect == "octave":
            first, second = self._is_array(left), self._is_array(right)
            by_element = {"*": first and second, "/": second, "**": first or second}
            sign = ("." if by_element.get(sign) else "") + sign.replace("**", "^")
        # The languages disagree on how powers and comparisons chain.
        on_left = binds if binds in (SUM, PRODUCT) else binds + 1
        return f"{self.code(left, on_left)} {sign} {self.code(right, binds + 1)}", binds

    def _choice(self, test: ast.expr, yes: ast.expr, no: ast.expr) -> tuple[str, int]:
        otherwise = self.code(no)
        if self.dialect == "torch" and not (self._is_array(yes) or self._is_array(no)):
            # Between two plain numbers, torch.where would choose in float32.
            like = next(self.arrays[name] for name in _variables(test, ()) if name in self.arrays)
            otherwise = f"torch.full_like({like}, {otherwise})"
        text = self._call("if", self.code(test), self.code(yes), otherwise)
        return text, LOOSE if self.dialect == "javascript" else ATOM
