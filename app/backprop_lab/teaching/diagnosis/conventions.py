"""Other costs, and other things to print, for which a learner's code may be quite right."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from backprop_lab.base.errors import RefusedError
from backprop_lab.runs.problem import Problem

ConventionName = Literal[
    "sum", "mean_over_outputs", "half_lambda", "lambda", "lambda_over_m", "update", "new_weights"
]
Conventions = tuple[ConventionName, ...]


@dataclass(frozen=True)
class Convention:
    about: Literal["average", "strength", "form"]
    """The field of `Cost` that it sets."""
    text: str
    piece: str
    words: str
    """Follows "It is right for"."""


CONVENTIONS: dict[ConventionName, Convention] = {
    "sum": Convention(
        "average", "", "output_delta", "a cost that is summed over the examples, not averaged"
    ),
    "mean_over_outputs": Convention(
        "average",
        "(m * outputs)",
        "output_delta",
        "a cost that is averaged over the outputs too, as in PyTorch's MSELoss and BCELoss",
    ),
    "half_lambda": Convention("strength", "lam", "penalty", "a penalty of (λ/2)·ΣΘ²"),
    "lambda": Convention("strength", "2 * lam", "penalty", "a penalty of λ·ΣΘ²"),
    "lambda_over_m": Convention("strength", "2 * lam / m", "penalty", "a penalty of (λ/m)·ΣΘ²"),
    "update": Convention(
        "form", "-alpha * ({gradient})", "scale", "the update −α·∂J/∂Θ, not the gradient itself"
    ),
    "new_weights": Convention(
        "form", "{old} - alpha * ({gradient})", "scale", "the new weights Θ − α·∂J/∂Θ"
    ),
}


@dataclass(frozen=True)
class Cost:
    """The parts of the gradient's formula on which conventions differ."""

    average: str
    """What a sum over the examples is divided by, if anything."""
    strength: str
    """What W is multiplied by, in the penalty's gradient."""
    form: str = "{gradient}"


def cost_of(problem: Problem, names: Conventions = ()) -> Cost:
    is_mean = problem.objective.reduction == "mean"
    usual = (
        {"average": "m", "strength": "lam / m"} if is_mean else {"average": "", "strength": "lam"}
    )
    chosen: dict[str, str] = {CONVENTIONS[name].about: CONVENTIONS[name].text for name in names}
    if len(chosen) < len(names):
        raise RefusedError("conventions", "two of them are about the same thing; choose one")
    return Cost(**usual | chosen)


def possible(problem: Problem) -> Iterator[Conventions]:
    """Every combination that may matter on this problem, those of fewest conventions first."""
    topics = ["average", "form"] + ["strength"] * bool(problem.tuning.l2)
    choices = [[None, *(n for n, c in CONVENTIONS.items() if c.about == about)] for about in topics]
    combined = [tuple(name for name in names if name) for names in product(*choices)]
    yield from sorted(filter(None, combined), key=len)
