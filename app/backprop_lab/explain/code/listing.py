"""Lays out one training step of one network as a listing, with the phase of each line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.objective import Objective
from backprop_lab.explain.code.languages import Language, Syntax
from backprop_lab.explain.code.step import StepWriter
from backprop_lab.explain.code.variables import Notation

__all__ = ["Language", "Line", "Notation", "listing"]

WIDTH = 85


@dataclass(frozen=True)
class Line:
    text: str
    phase: str | None = None


def listing(
    architecture: Architecture,
    objective: Objective,
    optimiser_name: str,
    language: Language,
    notation: Notation,
) -> list[Line]:
    """variables.py names what a listing reads and updates. The NumPy one also needs `np`."""
    step = StepWriter(architecture, objective, optimiser_name, language, notation)
    body = [
        Line(""),
        *_lines("input", step.size()),
        *(_looped(step) if step.syntax.loop else _passes(step)),
        *_heading(step, "Gradient"),
        *_lines("gradient", step.gradient()),
        *_heading(step, "Update"),
        *_lines("update", step.update()),
    ]
    if language == "javascript":
        body = [part for line in body for part in _wrapped(line)]
    return [*_lines(None, _given(step)), *_lines(None, _helpers(step.syntax, body)), *body]


def _looped(step: StepWriter) -> Iterator[Line]:
    yield from _lines("cost", step.zero_cost())
    yield from _lines("accumulate", step.zero_sums())
    yield Line(step.syntax.loop.format(count=step.count))
    for line in _passes(step):
        yield replace(line, text=line.text and step.syntax.indent + line.text)
    yield Line("}")
    yield from _lines("cost", step.penalty())


def _passes(step: StepWriter) -> Iterator[Line]:
    """The forward and the backward pass, for the whole batch or for the example of a loop."""
    yield from _lines("input", step.input())
    yield from _heading(step, "Forward")
    for layer in range(2, step.last + 1):
        yield from _lines(f"forward:{layer}", step.forward(layer))
    yield from _lines("cost", step.loss())
    if not step.syntax.loop:
        yield from _lines("cost", step.penalty())
    yield from _heading(step, "Backward")
    for layer in range(step.last, 1, -1):
        yield from _lines(f"backward:{layer}", step.backward(layer))
    yield from _lines("accumulate", step.accumulate())


def _lines(phase: str | None, statements: Iterable[str]) -> list[Line]:
    return [Line(text, phase) for statement in statements for text in statement.split("\n")]


def _heading(step: StepWriter, title: str) -> list[Line]:
    return [Line(""), Line(step.syntax.comment.format(title))]


def _series(names: Iterable[str]) -> str:
    """Shortens a list of names: W1, b1, W2, b2 becomes W1..W2, b1..b2."""
    series: dict[str, list[str]] = {}
    for name in names:
        series.setdefault(name.rstrip("0123456789"), []).append(name)
    return ", ".join(f"{run[0]}..{run[-1]}" if run[1:] else run[0] for run in series.values())


def _given(step: StepWriter) -> list[str]:
    given = step.variables
    arrays = _series(parameter.name for parameter in given.parameters)
    if step.theta:
        arrays += " (bias column first)"
    elif not step.syntax.loop and any(p.part == "biases" for p in given.parameters):
        arrays += " (each b a column)"
    numbers = ["t (from 1)" if name == "t" else name for name in given.settings]
    if given.penalties:
        numbers += [*given.penalties, "m (training size)"]
    memory = [f"{name}.." for p in given.trained if p.matrix == 0 for name in p.memory]
    rest = ", ".join(numbers) + (f", memory {' '.join(memory)}" if memory else "")
    line = "row" if step.theta else "column"
    examples = "lists of examples" if step.syntax.loop else f"an example in each {line}"
    first = step.syntax.comment.format(f"Given X, Y ({examples}), {arrays},")
    fits = len(f"{first} {rest}") <= WIDTH
    return [f"{first} {rest}"] if fits else [first, step.syntax.comment.format(rest)]


def _helpers(syntax: Syntax, body: list[Line]) -> list[str]:
    """The definitions of the helper functions that the listing calls."""
    code, used = "\n".join(line.text for line in body), list[str]()
    for name, definition in reversed(syntax.helpers):
        if f"{name}(" in code:
            used.insert(0, syntax.declare.format(name, definition))
            code += definition
    return used


def _wrapped(line: Line) -> list[Line]:
    """Breaks a long line of JavaScript after its first arrow."""
    head, arrow, tail = line.text.partition(" => ")
    if len(line.text) <= WIDTH or not arrow:
        return [line]
    indent = " " * (len(head) - len(head.lstrip()) + 2)
    return [replace(line, text=f"{head} =>"), *_wrapped(replace(line, text=indent + tail))]
