"""A change as a sentence, and as a line of code in the learner's own notation."""

import ast
from dataclasses import dataclass

from backprop_lab.teaching.diagnosis.notations import Notation
from backprop_lab.teaching.diagnosis.search.edits import Edit
from backprop_lab.teaching.diagnosis.search.formulas import REDUCTIONS, SIGNS, Formula, key_of

_SIGNS = {sign: kind() for kind, sign in SIGNS.items()}
KINDS = {
    "number": "Wrong number",
    "operand": "Wrong quantity",
    "omission": "Something left out",
    "operation": "Wrong operation",
    "order": "Wrong order",
    "repeat": "Something done twice",
    "transpose": "Wrong transpose",
    "sign": "Wrong sign",
    "axis": "Wrong axis",
    "reduction": "Wrong sum or mean",
    "function": "Wrong function",
    "formula": "Wrong formula",
    "factor": "Stray factor",
    "offset": "Stray term",
}


@dataclass(frozen=True)
class Wording:
    """For the line of one quantity, in one layer or in a loop over several."""

    name: str
    layers: tuple[int, ...]
    notation: Notation

    def sentence(self, edit: Edit) -> str:
        quoted = {"old": edit.old, "new": edit.slip.new, "named": edit.slip.named or 0.0}
        words = edit.slip.words.format(**{slot: self._part(part) for slot, part in quoted.items()})
        *others, last = map(str, sorted(self.layers))
        where = f"For l = {', '.join(others)} and {last}, your" if others else "Your"
        return f"{where} {self._name(self.name)} {words}."

    def line(self, formula: Formula) -> str:
        tree = self._tree(formula, self.notation.is_turned(self.name))
        return f"{self._name(self.name)} = {ast.unparse(tree)}"

    def _part(self, formula: Formula) -> str:
        """By itself, a part is shown whichever way round needs fewer transposes."""
        turned = self.notation.is_turned(self.name)
        texts = [ast.unparse(self._tree(formula, way)) for way in (turned, not turned)]
        return (
            min(texts, key=lambda text: text.count(".T"))
            if self.notation.examples_in_rows
            else texts[0]
        )

    def _name(self, name: str) -> str:
        first, *others = self.layers
        quantity, layer = key_of(name, 0 if others else first)
        is_numbered = name != "X" and key_of(name, 1) != key_of(name, 2)
        return self.notation.name(quantity, layer, bool(others)) if is_numbered else name

    def _tree(self, formula: Formula, turned: bool) -> ast.expr:
        """The formula, or its transpose, with the transposing pushed down to the names."""
        if isinstance(formula, float):
            number: ast.expr = ast.Name(f"{abs(formula):.6g}")
            return ast.UnaryOp(ast.USub(), number) if formula < 0 else number
        if isinstance(formula, str):
            name = ast.Name(self._name(formula))
            is_matrix = formula.lstrip("d")[0].isupper() or formula.lstrip("d")[0] == "b"
            is_turned = is_matrix and turned != self.notation.is_turned(key_of(formula, 0)[0])
            return ast.Attribute(name, "T") if is_turned else name
        operation = formula[0]
        if operation == "T":
            return self._tree(formula[1], not turned)
        operands = [self._tree(operand, turned) for operand in formula[1:]]
        if operation == "negative":
            return ast.UnaryOp(ast.USub(), operands[0])
        if sign := _SIGNS.get(operation):
            left, right = operands[::-1] if turned and operation == "@" else operands
            if isinstance(sign, ast.cmpop):
                return ast.Compare(left, [sign], [right])
            assert isinstance(sign, ast.operator)
            return ast.BinOp(left, sign, right)
        reduction, _, over = operation.partition("_")
        if reduction not in REDUCTIONS:
            return ast.Call(ast.Name(operation), operands, [])
        axis = ast.keyword("axis", ast.Constant(int((over == "examples") != turned)))
        return ast.Call(ast.Name(reduction), operands, [] if over == "all" else [axis])
