"""Compares a learner's gradient with the right one, and with those that known mistakes give."""

from collections.abc import Iterator
from math import log
from typing import Annotated, Any

import numpy as np
from pydantic import Discriminator, Field, Tag

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import parse, to_json
from backprop_lab.base.model import Model
from backprop_lab.data.tables.table import TableFinder, no_tables
from backprop_lab.engine.architecture import Architecture
from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.phases import phases
from backprop_lab.runs.problem import Problem, resolve
from backprop_lab.runs.spec import Matrix, Row, Spec
from backprop_lab.teaching.diagnosis import unknown
from backprop_lab.teaching.diagnosis.candidates import SAME, Candidates, Ids
from backprop_lab.teaching.diagnosis.layouts import Layout, entries, layouts
from backprop_lab.teaching.diagnosis.reading import read_pasted
from backprop_lab.teaching.diagnosis.rounding import from_numbers
from backprop_lab.teaching.diagnosis.snippets import Notation

# A case is taken backward about 200 times. This allows 400-25-10 with 1,000 examples.
CASE = Limits(max_parameters=20_000, max_work=12_000_000, max_batch_values=500_000)
MOST_BLOCKS = 100
# A fit earns a name only when it is at least this unlikely to be chance.
LOG_ODDS = log(1e7)
# It is no piece of the backward pass, so it cannot be switched on in a run as the others can.
TRANSPOSED = {
    "id": "transposed_gradient",
    "label": "Transposed gradient",
    "does": "The code multiplies the deltas and the activations the other way round, so a "
    "gradient has a row for each input where its weights have a row for each unit.",
    "should": "Δ⁽ˡ⁾ = δ⁽ˡ⁺¹⁾(a⁽ˡ⁾)ᵀ, with the shape of Θ⁽ˡ⁾",
}


def _depth(value: Any) -> str:
    if not isinstance(value, list):
        return "<text>"
    return "<nested>" if value and isinstance(value[0], list) else "<flat>"


Part = Annotated[
    Annotated[Matrix, Tag("<nested>")] | Annotated[Row, Tag("<flat>")],
    Discriminator(lambda value: "<nested>" if _depth(value) == "<nested>" else "<flat>"),
]
Gradient = Annotated[
    Annotated[list[Part], Field(max_length=MOST_BLOCKS, fail_fast=True), Tag("<nested>")]
    | Annotated[Row, Field(max_length=CASE.max_parameters), Tag("<flat>")]
    | Annotated[str, Tag("<text>")],
    Discriminator(_depth),
]


class DiagnoseRequest(Model):
    spec: Spec
    """It must have `network.theta`. The full batch is used."""
    gradient: Gradient
    """Matrices, one flat list, or the text that the learner's code printed."""
    handout: Notation | None = None
    """The notation of the hand-out that gave the learner the matrices' shapes, if one did."""


def _case(spec: Spec, limits: Limits, tables: TableFinder) -> Problem:
    if spec.network.theta is None:
        raise RefusedError("network.theta", "give the weights at which the gradient was computed")
    training = spec.training.model_copy(update={"batch_size": "full", "mistakes": []})
    return resolve(spec.model_copy(update={"training": training}), limits.within(CASE), tables)


def _candidates(problem: Problem) -> Candidates:
    x, y = (array[: problem.dataset.train].T for array in problem.dataset.arrays("float64"))
    candidates = Candidates(problem, problem.initial_state()[0].astype(float), x, y)
    if not np.isfinite(candidates.right).all():
        raise RefusedError("spec", "its gradient overflows; use smaller weights or inputs")
    return candidates


def _read(gradient: Gradient, architecture: Architecture, handout: Notation | None) -> list[Layout]:
    if isinstance(gradient, str):
        return layouts(read_pasted(gradient), architecture, handout)
    parts: list[Any] = gradient if _depth(gradient) == "<nested>" else [gradient]
    arrays = [np.array(part, float) for part in parts]
    CASE.require("max_parameters", sum(array.size for array in arrays), "gradient")
    return layouts(from_numbers(arrays), architecture, handout)


def _fits(layout: Layout, gradients: Array) -> Array:
    fitting: Array = (np.abs(gradients - layout.given) <= layout.tolerance).all(axis=-1)
    return fitting


def _stands_out(gradient: Array, right: Array, tolerance: Array, slack: int = 0) -> bool:
    """Whether noise around the right gradient, or around 0, could hardly land on `gradient`.

    Noise that spreads over r tolerances hits each of n entries about once in r times. `slack`
    is how many tolerances rounding may yet take off each distance.
    """
    distances = np.maximum(np.abs([gradient - right, gradient]) / tolerance - slack, 0)
    spread = np.sqrt(np.square(distances).mean(axis=1)).min()
    return bool(gradient.size * np.log(spread) >= LOG_ODDS)


def _explain(
    gradients: dict[Ids, Array], readings: list[Layout], right: Array
) -> dict[Ids, Layout]:
    """Each explanation that fits, with the first layout in which it does."""
    names, stack = list(gradients), np.reshape(list(gradients.values()), (-1, right.size))
    found: dict[Ids, Layout] = {}
    for layout in readings:
        if _stands_out(layout.given, right, layout.tolerance):
            for index in np.flatnonzero(_fits(layout, stack)):
                found.setdefault(names[index], layout)
    return found


def _differs(gradient: Array, right: Array) -> Array:
    differing: Array = np.abs(gradient - right) > SAME * np.abs(right).max()
    return differing


def _is_mistaken(layout: Layout) -> bool:
    return layout.arrangement.standing == "mistaken"


def _hidden(
    candidates: Candidates, layout: Layout, fitting: list[Layout]
) -> Iterator[dict[str, str]]:
    """`fitting` has every layout in which the numbers are the right gradient."""
    right = candidates.right
    if any(map(_is_mistaken, fitting)):
        yield {"id": TRANSPOSED["id"], "label": TRANSPOSED["label"], "reason": "digits"}
    for (name,), gradient in candidates.singles.items():
        if np.isfinite(gradient).all() and not _stands_out(gradient, right, layout.tolerance, 1):
            reason = "digits" if _differs(gradient, right).any() else "case"
            yield {"id": name, "label": MISTAKES[name].label, "reason": reason}


def _phase(name: str, candidates: Candidates, architecture: Architecture) -> str:
    """The first phase whose numbers the mistake changes."""
    phase, last = MISTAKES[name].phase, len(architecture.sizes)
    if phase != "backward:hidden":
        return phase.replace("last", str(last))
    changed = architecture.matrices(_differs(candidates.singles[name,], candidates.right))
    # Θ number 1, at index 0, takes its gradient from the deltas of layer 2.
    layers = [index + 2 for index, matrix in enumerate(changed) if matrix.any()]
    return f"backward:{max(layers, default=last - 1)}"


def _explanation(
    ids: Ids, gradient: Array, layout: Layout, candidates: Candidates, architecture: Architecture
) -> dict[str, Any]:
    own_phases = [_phase(name, candidates, architecture) for name in ids]
    parts = [
        {"id": name} | {key: getattr(MISTAKES[name], key) for key in ("label", "does", "should")}
        for name in ids
    ]
    if _is_mistaken(layout):
        parts.append(TRANSPOSED)
        own_phases.append("accumulate")
    return {
        "ids": list(ids),
        "parts": parts,
        "entries": entries(_differs(gradient, candidates.right), architecture),
        "phase": min(own_phases, key=phases(len(architecture.sizes)).index),
        "layout": layout.arrangement.sentence,
    }


def _as_pasted(layout: Layout) -> list[dict[str, Any]] | None:
    """The arrays untouched, where `given` would show them transposed back."""
    arrangement = layout.arrangement
    if not arrangement.transposed and arrangement.standing == "sound":
        return None
    layers = arrangement.layers or [None] * len(layout.blocks)
    return [
        {"name": block.name, "matrix": layer, "rows": np.atleast_2d(block.values).tolist()}
        for block, layer in zip(layout.blocks, layers, strict=True)
    ]


@np.errstate(all="ignore")
def examine(
    spec: Spec,
    gradient: Gradient,
    limits: Limits,
    tables: TableFinder = no_tables,
    handout: Notation | None = None,
) -> dict[str, Any]:
    problem = _case(spec, limits, tables)
    architecture = problem.architecture
    readings, candidates = _read(gradient, architecture, handout), _candidates(problem)
    right, gradients = candidates.right, candidates.singles

    fitting = [layout for layout in readings if _fits(layout, right)]
    found: dict[Ids, Layout] = {}
    if not fitting:
        found = _explain(gradients, readings, right)
        if not found:
            gradients = candidates.pairs()
            found = _explain(gradients, readings, right)
    elif _is_mistaken(fitting[0]):
        # With few digits, noise can look like two entries that have changed places.
        upright = [layout for layout in readings if not _is_mistaken(layout)]
        if all(_stands_out(layout.given, right, layout.tolerance) for layout in upright):
            found, gradients = {(): fitting[0]}, {(): right}
        fitting = []
    explained = next(iter(fitting or found.values()), None)
    layout = explained or unknown.likeliest(readings, right, architecture)
    verdict = "mistake" if found else "unknown"
    if fitting:
        verdict = "correct" if layout.arrangement.standing == "sound" else "ambiguous"
    hidden = list(_hidden(candidates, layout, fitting))
    return {
        "verdict": verdict,
        "mistakes": [
            _explanation(ids, gradients[ids], own, candidates, architecture)
            for ids, own in found.items()
        ],
        "hidden": [entry["id"] for entry in hidden],
        "hidden_reasons": hidden,
        "layout": layout.arrangement.sentence,
        "unknown": None if explained else unknown.describe(layout, right, architecture),
        "expected": [matrix.tolist() for matrix in architecture.matrices(right)],
        "given": [matrix.tolist() for matrix in architecture.matrices(layout.given)],
        "transposed": list(layout.arrangement.transposed),
        "pasted": _as_pasted(layout),
        "spec": problem.spec.model_dump(),
    }


def diagnose(spec: Spec, answer: str, limits: Limits) -> dict[str, Any]:
    """For a lesson or an assignment, which hands out Θ and must mark an answer right or wrong."""
    found = examine(spec, answer, limits, handout="theta")
    if found["verdict"] == "ambiguous":
        raise RefusedError(
            "gradient",
            "as one run of numbers, a transposed matrix cannot be told from one that was unrolled "
            "by columns. Print each matrix by itself, with its rows",
        )
    return found


def diagnose_body(body: bytes, limits: Limits, tables: TableFinder) -> bytes:
    """A REST call, as bytes in and bytes out, which a worker process can do."""
    request = parse(DiagnoseRequest, body)
    return to_json(examine(request.spec, request.gradient, limits, tables, request.handout))
