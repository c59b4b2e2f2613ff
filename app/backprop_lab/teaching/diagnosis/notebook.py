"""A Jupyter notebook with a backward pass to fill in, and the call that checks it."""

from typing import Any

from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import Problem, resolve
from backprop_lab.teaching.diagnosis.handout import HandoutRequest, handout
from backprop_lab.teaching.diagnosis.notations import NOTATIONS, LayoutName
from backprop_lab.teaching.diagnosis.snippets import description

INTRODUCTION = """\
# Check my gradient

Write the backward pass of this network in the second cell, and run the last one to check it.

```text
{description}
```

This needs Backprop Lab in the notebook's own Python: run `pip install .` in the project's folder.
Your code runs here, and is sent nowhere."""
ADVICE = """\
`check` calls your function on several problems with these layer sizes. If it cannot tell where a
mistake is, also return what you computed on the way, as {names} and `cost`."""


def _function(problem: Problem, layout: LayoutName) -> str:
    notation, examples = NOTATIONS[layout], str(problem.objective.examples)
    parameters, axis = notation.parameters(problem), int(not notation.examples_in_rows)
    lines = [f"def backward(X, Y, parameters{', l2' * bool(problem.tuning.l2)}):"]
    for name, array in notation.examples(problem).items():
        shape = list(map(str, array.shape))
        shape[axis] = "1" if examples == "1" else "m"
        lines.append(
            f"# {name} is ({', '.join(shape)}), with a {('row', 'column')[axis]} for each example."
        )
    lines += [f'{name} = parameters["{name}"]  # {a.shape}' for name, a in parameters.items()]
    lines += [
        f"m = X.shape[{axis}]",
        "",
        "# Go forward, and then backward. Each gradient has its parameter's shape.",
    ]
    gradients = list(map(notation.gradient_name, parameters))
    lines += [f"{name} = ..." for name in gradients]
    lines += ["", "return {" + ", ".join(f'"{name}": {name}' for name in gradients) + "}"]
    return "\n    ".join(lines).replace("\n    \n", "\n\n")


def _cell(number: int, kind: str, source: str) -> dict[str, Any]:
    cell = {"id": f"cell-{number}", "cell_type": kind, "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def notebook(request: HandoutRequest, layout: LayoutName) -> dict[str, Any]:
    problem, notation = resolve(handout(request), Limits()), NOTATIONS[layout]
    fields = request.model_dump(include=HandoutRequest.model_fields.keys() - {"seed"})
    arguments = "".join(
        f"    {name}={value!r},\n" for name, value in (fields | {"layout": layout}).items()
    )
    about = "\n".join(description(problem, notation, "l2", count=""))
    names = ", ".join(f"`{notation.name(name, 1)}`" for name in ("Z", "A", "dZ"))
    library = "torch" if layout == "torch" else "numpy as np"
    cells = [
        ("markdown", INTRODUCTION.format(description=about)),
        (
            "code",
            f"import {library}\n\nimport backprop_lab as lab",
        ),
        ("code", _function(problem, layout)),
        ("markdown", ADVICE.format(names=names)),
        ("code", f"lab.check(\n    backward,\n{arguments})"),
    ]
    return {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        },
        "cells": [_cell(number, *cell) for number, cell in enumerate(cells)],
    }
