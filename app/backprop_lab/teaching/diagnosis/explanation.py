"""What a diagnosis says. These models are the REST API's reply."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from backprop_lab.runs.spec import Spec
from backprop_lab.teaching.diagnosis.conventions import ConventionName
from backprop_lab.teaching.diagnosis.notations import LayoutName

Matrices = list[list[list[float]]]
Entries = list[tuple[int, int, int]]

PIECES = {
    "forward": "the forward pass",
    "output_delta": "the output delta",
    "send_back": "sending the delta back",
    "slope": "the hidden slope",
    "weight_gradient": "the weights' gradient",
    "bias_gradient": "the biases' gradient",
    "penalty": "the penalty",
    "scale": "the scale of the whole gradient",
}


class Reply(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class MistakePart(Reply):
    id: str
    label: str
    does: str
    should: str
    yours: str | None = None
    """The line or lines of code that give the learner's numbers, if they were found."""
    right: str | None = None
    """The same lines as they should be."""


class OtherConvention(Reply):
    id: ConventionName
    words: str


class Explanation(Reply):
    ids: list[str]
    """Those of its parts that a run can have switched on."""
    parts: list[MistakePart]
    pieces: list[str]
    """The parts of the computation that it blames."""
    layers: list[int]
    """The numbers of the matrices whose lines are wrong, from 1."""
    conventions: list[OtherConvention] = []
    """If there are any, the gradient is right for those."""
    entries: Entries
    phase: str
    layout: str


class HiddenMistake(Reply):
    id: str
    label: str
    reason: Literal["case", "digits"]


class UnknownMistake(Reply):
    last_right_layer: int | None
    first_wrong_layer: int | None
    factor: float | None
    only_bias: bool
    entries: Entries
    pieces: list[str]
    """The first mistake is in one of these."""
    print_next: list[str]
    text: str


class PastedArray(Reply):
    name: str | None
    matrix: int | None
    rows: list[list[float]]


class Diagnosis(Reply):
    verdict: Literal["correct", "mistake", "unknown", "ambiguous"]
    mistakes: list[Explanation]
    hidden: list[str]
    hidden_reasons: list[HiddenMistake]
    layout: str
    notation: LayoutName
    """The layout in which its formulas are written."""
    notes: list[str]
    unknown: UnknownMistake | None
    expected: Matrices
    given: Matrices
    transposed: list[int]
    pasted: list[PastedArray] | None
    spec: Spec


def listed(words: list[str], joint: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {joint} {last}" if others else last
