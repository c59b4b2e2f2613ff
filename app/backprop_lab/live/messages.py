"""What a client may send."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from msgspec import DecodeError, Meta, Struct
from msgspec.json import Decoder
from pydantic import Field, StrictInt, TypeAdapter, ValidationError

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError, describe_errors
from backprop_lab.base.model import Model
from backprop_lab.data.drawing import digit_from_strokes
from backprop_lab.explain.code.listing import Language, Notation
from backprop_lab.explain.subject import Subject
from backprop_lab.runs.edits import Change, Edits, Index
from backprop_lab.runs.phases import WHOLE
from backprop_lab.runs.snapshot import Snapshot
from backprop_lab.runs.spec import Count, Spec

MOST_ID = 2**53

Id = Annotated[StrictInt, Field(ge=-MOST_ID, le=MOST_ID)]
Short = Annotated[str, Field(max_length=600)]
RunId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,16}$")]
Unit = Literal["phase", "batch", "epoch"]
Rate = Annotated[float, Field(ge=1e-3, le=1e9)]


class Neuron(Model):
    layer: Count
    """The input is layer 1."""
    unit: Index
    """Counted from 0."""


Point = Annotated[list[Annotated[float, Field(ge=-1e6, le=1e6)]], Field(min_length=2, max_length=2)]


class Drawing(Model):
    """A digit drawn by hand, in any units, with y downwards."""

    strokes: Annotated[
        list[Annotated[list[Point], Field(min_length=1, max_length=400, fail_fast=True)]],
        Field(min_length=1, max_length=12, fail_fast=True),
    ]
    label: Index | None = None
    """The class that it is meant to be; None takes the network's word for it."""

    def pixels(self, side: int) -> Array:
        return digit_from_strokes([[(x, y) for x, y in stroke] for stroke in self.strokes], side)


class View(Model):
    """What the client is looking at. None of it changes the run."""

    example: Index | None = None
    """The example to follow; None follows the first of each batch."""
    axes: Annotated[list[Index], Field(min_length=1, max_length=2)] | None = None
    focus: Neuron | None = None
    """The neuron whose response takes the boundary's place."""
    edges: Literal["theta", "gradient"] = "theta"
    """What the pictures of wide layers show."""
    drawing: Drawing | None = None
    """Followed in place of `example`."""
    panel: Literal["working", "matrices", "code", "check", "health"] | None = None
    """The inspector's open tab. With none, frames have neither the inspector nor notices."""
    subject: Subject | None = None
    """What is inspected; None follows the phase."""
    unfold: bool = False
    added: Count = 1
    """How many outer products the matrices' running total of Δ has."""
    language: Language = "numpy"
    notation: Notation = "theta"
    page: Annotated[dict[Short, Short], Field(max_length=40, fail_fast=True)] = {}
    """The page's own options, passed on to whoever watches or resumes it."""
    visible: bool = True


class Message(Model):
    id: Id | None = None


class Open(Message):
    type: Literal["open"]
    spec: Spec | None = None
    edits: Edits = []
    """With `spec`: changes that are made as the run reaches their steps."""
    snapshot: Snapshot | None = None
    view: View = View()


class Play(Message):
    type: Literal["play"]
    epochs_per_second: Rate | None = 30
    phases_per_second: Annotated[Rate, Field(le=30)] | None = None
    """Slow motion; it takes the place of `epochs_per_second`."""
    until_epoch: Index | None = None


class Pause(Message):
    type: Literal["pause"]


class Move(Message):
    type: Literal["step", "back"]
    unit: Unit = "phase"


class Seek(Message):
    type: Literal["seek"]
    step: Index | None = None
    epoch: Annotated[float, Field(ge=0, le=1e12)] | None = None
    phase: str = WHOLE


class EditRun(Message):
    type: Literal["edit"]
    change: Change


class Look(Message):
    type: Literal["view"]
    view: View
    """Only the fields that are given change."""


class Ask(Message):
    """For the run as it stands, or for the work that a student should come back to."""

    type: Literal["snapshot", "own"]
    summary: bool = False
    """Whether a snapshot comes with what a list shows of its run."""
    spec: bool = True
    """False leaves the snapshot's spec out. It is the one in `setup`, and may hold many weights."""
    kept_as: RunId | None = None
    """The id under which a student's page is about to store that snapshot."""


class Ack(Message):
    type: Literal["ack"]


Command = Open | Play | Pause | Move | Seek | EditRun | Look | Ask
_MESSAGES: TypeAdapter[Command | Ack] = TypeAdapter(
    Annotated[Command | Ack, Field(discriminator="type")]
)
_BY_TYPE = {
    name: model
    for model in get_args(Command | Ack)
    for name in get_args(model.model_fields["type"].annotation)
}


@dataclass(frozen=True)
class Unreadable:
    id: int | None
    error: Exception

    @classmethod
    def of(cls, text: str | bytes, error: Exception) -> "Unreadable":
        """With the message's id, if it has one. Nothing else of it is built."""
        try:
            return cls(_ID.decode(text).id if isinstance(text, str) else None, error)
        except (DecodeError, RecursionError):
            return cls(None, error)


class _JustId(Struct):
    id: Annotated[int, Meta(ge=-MOST_ID, le=MOST_ID)] | None = None


_ID = Decoder(_JustId)


def parse(text: str) -> Command | Ack | Unreadable:
    try:
        return _MESSAGES.validate_json(text)
    except ValidationError as error:
        # A location starts with the message's type, which is no field.
        errors = error.errors()
        model = _BY_TYPE.get(errors[0]["loc"][0]) if errors[0]["loc"] else None
        detail = describe_errors(({**e, "loc": e["loc"][1:]} for e in errors), model)
    return Unreadable.of(text, RefusedError("", detail))
