"""What a lesson's file holds. docs/lessons.md describes it for teachers."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from backprop_lab.base.model import Model
from backprop_lab.explain.code.variables import Notation
from backprop_lab.runs.spec import Seed, one_of
from backprop_lab.teaching.diagnosis.handout import HandoutRequest
from backprop_lab.teaching.lessons.notation import written_in

MAIN = "main"
"""The run that a step shows unless it names another, and that the others are changes to."""

Control = Literal[
    "play", "step", "back", "reset", "unit", "pace", "last_epoch", "examples", "edges", "weights",
    "pin", "runs", "export", "sweeps", "matrices", "code", "check", "health", "data", "size",
    "noise", "test", "inputs", "data_seed", "standardise", "shuffle", "hidden", "activation",
    "output", "init", "init_scale", "biases", "seed", "loss", "optimizer", "rate", "batch",
    "l2", "l1", "reduction", "precision", "mistakes",
]  # fmt: skip
Panel = Literal["network", "working", "boundary", "loss", "gradients"]
OPTIONS: dict[str, tuple[str, ...] | None] = {
    "pace": ("slow", "phases", "0.1", "1", "10", "30", "100", "1000", "max"),
    "unit": ("phase", "batch", "epoch"),
    "last_epoch": None,
    "tab": ("working", "matrices", "code", "check", "health"),
    "edges": ("theta", "gradient"),
    "log": ("1", ""),
    "digits": tuple(str(places) for places in range(2, 13)),
}
"""The values that the page understands for each option. None stands for any whole number."""
if TYPE_CHECKING:
    Option = str
else:
    Option = one_of(OPTIONS)
Text = Annotated[str, Field(min_length=1)]
"""Markdown, in which {{ expression }} stands for a number."""
Expression = Annotated[str, Field(min_length=1)]
Index = Annotated[int, Field(ge=0, le=10**6)]


class Reveal(Model):
    """Where the lab goes once the question is answered; by default, within the step's epoch."""

    epoch: Index | None = None
    phase: str = "all"


class Question(Model):
    ask: Text
    explanation: Text
    reveal: Reveal | None = None


class Slip(Model):
    name: Text
    answer: Expression
    response: Text


class Number(Question):
    answer: Expression
    exact: bool = False
    """For a count, which may not be rounded."""
    estimate: bool = False
    """For a question that asks "about how many", whose answer may be a little off."""
    hint: Text
    wrong: list[Slip] = []

    @model_validator(mode="after")
    def _exact_or_not(self) -> Self:
        if self.exact and self.estimate:
            raise ValueError("a number is either exact or an estimate")
        return self


class Choice(Model):
    text: Text
    right: bool = False
    name: Text | None = None
    response: Text | None = None

    @model_validator(mode="after")
    def _answered(self) -> Self:
        if not self.right and not (self.name and self.response):
            raise ValueError("a wrong choice needs a name and a response")
        return self


class Choose(Question):
    choices: Annotated[list[Choice], Field(min_length=2)]

    @model_validator(mode="after")
    def _one_right(self) -> Self:
        if (count := sum(choice.right for choice in self.choices)) != 1:
            raise ValueError(f"one choice must have right = true, but {count} have")
        return self


class Code(Question):
    problem: HandoutRequest = HandoutRequest()
    """What the learner's code must support. The seed is the learner's."""


class LessonStep(Model):
    heading: Text
    text: Text
    run: str = MAIN
    epoch: Index = 0
    phase: str = "input"
    example: Index | None = None
    inspect: Annotated[list[Index], Field(min_length=2, max_length=3)] | None = None
    """A neuron as [l, i], or the weight Θ⁽ˡ⁾ᵢⱼ as [l, i, j]."""
    options: dict[Option, str] = {}
    show: list[Control] = []
    panels: list[Panel] = []
    """The only ones on show. With none, they all are."""
    values: dict[str, Expression] = {}
    claims: list[Expression] = []
    """What the text says is so, which must hold for every seed."""
    number: Number | None = None
    choice: Choose | None = None
    code: Code | None = None

    @property
    def question(self) -> Number | Choose | Code | None:
        return self.number or self.choice or self.code

    @model_validator(mode="after")
    def _one_question(self) -> Self:
        if sum(kind is not None for kind in (self.number, self.choice, self.code)) > 1:
            raise ValueError("a step has at most one of number, choice and code")
        return self


class Lesson(Model):
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,60}$")]
    title: Text
    summary: Text
    seeds: Annotated[list[Seed], Field(min_length=1)] = [0]
    tidy: bool = False
    """Rounds the starting weights to two decimals, for working by hand."""
    notation: Literal["theta", "wb", "either"] = "theta"
    """A text in one notation holds the lab to it. `either` is written with Θ, and reworded."""
    runs: dict[str, dict[str, Any]] = {}
    steps: Annotated[list[LessonStep], Field(min_length=1)]

    @property
    def notations(self) -> tuple[Notation, ...]:
        """Those that it can be read in, starting with the one that it is written in."""
        return ("theta", "wb") if self.notation == "either" else (self.notation,)

    def worded(self, text: str, notation: Notation) -> str:
        return written_in(notation, text) if self.notation == "either" else text

    def vetted(self, seed: int) -> int:
        """The one of the lesson's seeds that a learner with that seed is given."""
        return self.seeds[seed % len(self.seeds)]
