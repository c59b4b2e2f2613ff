"""Turns a sweep's grid into a problem for each combination, or refuses it."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import permutations, product
from math import prod
from operator import attrgetter
from typing import Any

from pydantic import BaseModel, ValidationError

from backprop_lab.base.errors import OverLimitError, RefusedError, describe_errors
from backprop_lab.data.dataset import Dataset
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.experiments.requests import MOST_COMBINATIONS, SweepRequest
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import Problem, resolve
from backprop_lab.runs.spec import InlineData, Spec

# Nothing else depends on these, so one resolved spec serves for all their values.
FREE = {
    "seed",
    "network.init",
    "network.init_scale",
    "training.learning_rate",
    "training.l2",
    "training.l1",
}
MOST_VARIANTS = 1000
MOST_DATA_VALUES = 16_000_000

Params = Mapping[str, Any]


@dataclass(frozen=True)
class Combination:
    params: Params
    problem: Problem


def refusal(params: Params, error: RefusedError) -> RefusedError:
    """The same refusal, saying which combination it is about."""
    values = (f"{path} = {json.dumps(v)[:40]}" for path, v in params.items())
    return type(error)("grid", f"with {', '.join(values)}: {error}") if params else error


def _put(document: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    if not isinstance(document, BaseModel | dict):
        raise RefusedError(path[0], "there is no such field")
    fields = dict(document)
    return fields | {path[0]: _put(fields.get(path[0], {}), path[1:], value)}


def _changed(spec: Spec, params: Params) -> Spec:
    document: Any = spec
    for path, value in params.items():
        document = _put(document, path.split("."), value)
    try:
        return Spec.model_validate(document)
    except ValidationError as error:
        raise RefusedError("", describe_errors(error.errors(), Spec)) from None


def _checked(path: str, values: list[Any]) -> list[Any]:
    blank, get, checked = Spec(), attrgetter(path), []
    for value in values:
        try:
            checked.append(get(_changed(blank, {path: value})))
        except RefusedError as error:
            raise refusal({path: value}, error) from None
    return checked


def _vary(problem: Problem, free: Params) -> Problem:
    spec = problem.spec
    for path, value in free.items():
        part, _, name = path.rpartition(".")
        change = (
            {part: getattr(spec, part).model_copy(update={name: value})} if part else {name: value}
        )
        spec = spec.model_copy(update=change)
    if spec.training is problem.spec.training:
        return replace(problem, spec=spec)
    penalties: dict[str, Any] = {"l2": spec.training.l2, "l1": spec.training.l1}
    tuning = replace(problem.tuning, learning_rate=spec.training.learning_rate or 0.0, **penalties)
    return replace(
        problem, spec=spec, tuning=tuning, objective=replace(problem.objective, **penalties)
    )


class _Variants:
    """Resolves the specs that differ in more than the free fields, and adds up their sizes."""

    def __init__(self, spec: Spec, copies: int, limits: Limits, tables: TableFinder) -> None:
        self._spec, self._copies, self._limits, self._tables = spec, copies, limits, tables
        self._datasets: dict[tuple[str, object], Dataset] = {}
        self._totals: Counter[str] = Counter()

    def resolve(self, params: Params) -> Problem:
        try:
            problem = resolve(_changed(self._spec, params), self._limits, self._tables)
        except RefusedError as error:
            raise refusal(params, error) from None
        values = repr([value for path, value in params.items() if path.startswith("data")])
        # Typed targets are scaled, and their classes parted, to suit the output.
        data = values, isinstance(problem.spec.data, InlineData) and problem.spec.network.output
        if data not in self._datasets:
            self._datasets[data] = problem.dataset
            self._count("numbers of data", sum(a.size for a in problem.arrays), self._most_data)
        parameters, examples = problem.architecture.parameters, problem.dataset.size
        kept = parameters * (1 + len(OPTIMISERS[problem.spec.training.optimizer].memory))
        limits, copies = self._limits, self._copies
        self._count("weights and optimiser values", copies * kept, limits.max_reply_values // 2)
        self._count("networks × examples", copies * examples, 200 * limits.max_examples)
        self._count("parameters × examples", copies * parameters * examples, 10 * limits.max_work)
        # Every row repeats its values.
        self._count("characters of params", copies * len(repr(params)), 5 * limits.max_reply_values)
        return replace(problem, dataset=self._datasets[data])

    @property
    def _most_data(self) -> float:
        """Any set that one run may use is allowed."""
        return MOST_DATA_VALUES if len(self._datasets) > 1 else float("inf")

    def _count(self, what: str, amount: int, most: float) -> None:
        self._totals[what] += amount
        _require(self._totals[what], most, f"{what} in a sweep")


def _require(amount: int, most: float, what: str) -> None:
    if amount > most:
        raise OverLimitError("grid", f"{amount:,} is past this server's limit of {most:,} {what}")


def combinations(request: SweepRequest, limits: Limits, tables: TableFinder) -> list[Combination]:
    grid = request.grid
    for outer, inner in permutations(grid, 2):
        if inner.startswith(f"{outer}."):
            raise RefusedError("grid", f"{inner} is part of {outer}; give only one of them")
    count = prod(map(len, grid.values()))
    _require(count, MOST_COMBINATIONS, "combinations")
    # A null stands for a default, which only resolving can fill in.
    free = {
        p: _checked(p, values) for p, values in grid.items() if p in FREE and None not in values
    }
    others = [path for path in grid if path not in free]
    copies = prod(map(len, free.values()))
    _require(count // copies, MOST_VARIANTS, f"combinations of {', '.join(others)}")

    variants = _Variants(request.spec, copies, limits, tables)
    problems = {
        choice: variants.resolve({p: grid[p][i] for p, i in zip(others, choice, strict=True)})
        for choice in product(*(range(len(grid[path])) for path in others))
    }
    found = []
    for choice in product(*(range(len(values)) for values in grid.values())):
        at = dict(zip(grid, choice, strict=True))
        problem = problems[tuple(at[path] for path in others)]
        problem = _vary(problem, {path: values[at[path]] for path, values in free.items()})
        found.append(Combination({path: grid[path][i] for path, i in at.items()}, problem))
    return found
