"""Works out a step's expressions from the engine, and fills them into its text."""

import ast
import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from simpleeval import InvalidExpression, SimpleEval, safe_power

from backprop_lab.base.errors import RefusedError
from backprop_lab.engine.architecture import Architecture
from backprop_lab.explain.check_study import multiplications
from backprop_lab.explain.code.variables import Notation
from backprop_lab.teaching.lessons.prose import MARKDOWN
from backprop_lab.teaching.lessons.readings import READINGS, Readings, trained
from backprop_lab.teaching.lessons.scene import Scene

Call = tuple[str, tuple[Any, ...], tuple[str, int, int | None]]
"""A reading's name, its arguments, and its run, epoch and example."""
Reader = Callable[[Call, Any], Any]
"""Gives a reading's value as a learner might have read it."""


def _count(parts: tuple[str, ...], *sizes: int) -> int:
    return sum(layer[part] for layer in multiplications(Architecture(sizes, ())) for part in parts)


MATHEMATICS: dict[str, Callable[..., Any]] = {
    "parameters": lambda *sizes: Architecture(sizes, ()).parameters,
    "forward_products": partial(_count, ("forward",)),
    "backward_products": partial(_count, ("backward", "accumulate")),
    "sigmoid": lambda z: (1 + math.tanh(z / 2)) / 2,
    **{f.__name__: f for f in (math.tanh, math.exp, math.log, math.sqrt, abs, min, max, round)},
}
# A third brace is LaTeX's, as in \frac{{{ loss() }}}{2}.
SLOT = re.compile(r"\{\{(?!\{)(.+?)(?:\|([^|{}]+))?\}\}", re.DOTALL)
CARET = re.compile(r"""('[^']*'|"[^"]*")|\^""")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _percent(share: float) -> str:
    """As the lab beside the text shows it: a half is rounded up, but never up to 100%."""
    if 0.99 < share < 1:
        return f"{math.floor(share * 1000 + 1e-9) / 10:g}%"
    return f"{math.floor(share * 100 + 0.5)}%"


def written(value: float, style: str = "") -> str:
    """Up to four decimals, or in a format of Python's. A `term` is bracketed when negative."""
    if style in ("", "term"):
        text = f"{value:z,.4f}".rstrip("0").rstrip(".")
    elif style == ".0%":
        text = _percent(value)
    else:
        text = format(value, style)
    if power := re.fullmatch(r"(.+)e([-+]\d+)", text):
        text = f"{power[1]} × 10{str(int(power[2])).translate(SUPERSCRIPTS)}"
    text = text.replace("-", "−")
    return f"({text})" if style == "term" and text.startswith("−") else text


def as_python(expression: str) -> str:
    """On one line, with ** for each ^ outside quotes, which then binds as a power does."""
    return CARET.sub(lambda found: found[1] or "**", " ".join(expression.split()))


def _power(base: Any, exponent: Any) -> Any:
    """Between two truths, ^ is Python's "one but not both", which a claim may be using."""
    if isinstance(base, bool) and isinstance(exponent, bool):
        return base != exponent
    return safe_power(base, exponent)


class Calculator:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._specs: dict[str, str] = {}
        self._known: dict[Call, Any] = {}

    def _read(self, reader: Reader | None, name: str, *arguments: Any, **elsewhere: Any) -> Any:
        step = self._scene.step
        where = {"run": step.run, "epoch": step.epoch, "example": step.example}
        if unknown := elsewhere.keys() - where.keys():
            raise ValueError(f"{name} takes run, epoch and example by name, not {min(unknown)}")
        run, epoch, example = (where | elsewhere).values()
        call: Any = name, arguments, (run, epoch, example)
        if call not in self._known:
            self._known[call] = getattr(self._readings(*call[2]), name)(*arguments)
        return reader(call, self._known[call]) if reader else self._known[call]

    def _readings(self, run: str, epoch: int, example: int | None) -> Readings:
        if run not in self._specs:
            self._specs[run] = self._scene.problem_of(run).spec.model_dump_json()
        limits = self._scene.limits.model_dump_json()
        return Readings(trained(self._specs[run], limits, epoch), example)

    def value(self, expression: str, reader: Reader | None = None) -> Any:
        functions = MATHEMATICS | {name: partial(self._read, reader, name) for name in READINGS}
        values = self._scene.step.values

        def evaluate(text: str, within: tuple[str, ...] = ()) -> Any:
            def named(node: ast.Name) -> Any:
                if node.id in within:
                    raise ValueError(f"{node.id} is defined by itself")
                if node.id not in values:
                    raise ValueError(f"{node.id} is not among the step's values")
                return evaluate(values[node.id], (*within, node.id))

            evaluator = SimpleEval(functions=functions, names=named)
            del evaluator.nodes[ast.Attribute]
            evaluator.operators[ast.Pow] = _power
            return evaluator.eval(as_python(text))

        try:
            result = evaluate(expression)
            if not math.isfinite(result):
                raise ValueError("it is not finite")
        except (
            InvalidExpression,
            SyntaxError,
            ArithmeticError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            raise RefusedError(f"“{expression.strip()}”", str(error)) from None
        return result

    def filled(self, text: str, notation: Notation) -> str:
        text = SLOT.sub(lambda slot: written(self.value(slot[1]), (slot[2] or "").strip()), text)
        return self._scene.lesson.worded(text, notation)

    def html(self, text: str, notation: Notation) -> str:
        return str(MARKDOWN.render(self.filled(text, notation)))

    def inline_html(self, text: str, notation: Notation) -> str:
        return str(MARKDOWN.renderInline(self.filled(text, notation)))
