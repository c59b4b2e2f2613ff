"""Turns the teacher's run into a set-up or a question, in functions that a worker can be handed."""

from math import isfinite
from typing import Annotated

from pydantic import Field

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import parse
from backprop_lab.calls.files import MomentRequest
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.explain.subject import ShownStep, Subject, usual_subject
from backprop_lab.explain.working import working
from backprop_lab.live.messages import Drawing
from backprop_lab.runs.edits import Index
from backprop_lab.runs.example import Example, Follower
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.phases import phases, revealed
from backprop_lab.runs.reports import StepRequest
from backprop_lab.runs.run import Run, quietly
from backprop_lab.runs.snapshot import take_snapshot
from backprop_lab.runs.spec import BuiltInData, NetworkSpec, Spec, TrainingSpec, UploadData
from backprop_lab.server.classroom.control import RoomQuestion, Setup
from backprop_lab.server.classroom.wording import Prompt
from backprop_lab.server.store.keys import new_id

# Every server reads the control row at each of the teacher's commands.
MOST_SETUP_BYTES = 8 * 2**20
_PARTS = {
    "data": [*BuiltInData.model_fields, *UploadData.model_fields],
    "network": list(NetworkSpec.model_fields),
    "training": list(TrainingSpec.model_fields),
}
LOCKABLE = {"weights", *Spec.model_fields, *(f"{p}.{n}" for p in _PARTS for n in _PARTS[p])}

Names = Annotated[list[Annotated[str, Field(max_length=60)]], Field(max_length=100, fail_fast=True)]


class SetupRequest(MomentRequest):
    hide: Names = []
    locked: Names = []
    stop_following: bool = False


class QuestionRequest(StepRequest):
    example: Index | None = None
    drawing: Drawing | None = None
    """Followed in place of `example`."""
    subject: Subject | None = None
    """With none, whatever best shows the next phase."""
    prompt: Prompt = "What is the next number?"


def make_setup(body: bytes, limits: Limits, tables: TableFinder) -> tuple[Setup, bool]:
    """The set-up, still to be numbered, and whether following ends."""
    request = parse(SetupRequest, body)
    if unknown := set(request.locked) - LOCKABLE:
        raise RefusedError("locked", f"there is no setting {min(unknown)!r}")
    snapshot = take_snapshot(request.open(limits, tables), request.phase)
    if len(snapshot.model_dump_json()) > MOST_SETUP_BYTES:
        cause = f"a set-up can have {MOST_SETUP_BYTES:,} bytes; use a smaller network"
        raise RefusedError("snapshot", cause)
    chosen = request.model_dump(include={"view", "hide", "locked"})
    return Setup(number=0, snapshot=snapshot, **chosen), request.stop_following


def _example(run: Run, request: QuestionRequest) -> Example:
    dataset, drawing = run.problem.dataset, request.drawing
    if (request.example or 0) >= dataset.size:
        raise RefusedError("example", "the data has no such row")
    if not drawing:
        return Follower(run).follow(run.look(), request.example)
    if not dataset.image_side or (drawing.label or 0) >= len(dataset.outputs):
        raise RefusedError("drawing", "it needs the digits, and a label from 0 to 9")
    return Follower(run).follow_new(run.look(), drawing.pixels(dataset.image_side), drawing.label)


@quietly
def make_question(body: bytes, limits: Limits, tables: TableFinder) -> RoomQuestion:
    request = parse(QuestionRequest, body)
    run = request.open(limits, tables)
    layers = len(run.problem.architecture.sizes)
    hidden = phases(layers)[len(revealed(layers, request.phase)) :]
    if not hidden:
        raise RefusedError("snapshot.phase", "every number is showing; step to an earlier phase")
    subject = request.subject or usual_subject(hidden[0], layers) or Subject()
    subject.check(run.problem, "subject")
    step = ShownStep(run, run.look(), _example(run, request), phases(layers))
    values = [row["value"] for row in working(step, subject) if row["phase"] in hidden]
    if not values or not isfinite(values[0]):
        raise RefusedError("subject", "it has no number left to predict; pick another")
    return RoomQuestion(id=new_id(), prompt=request.prompt, answer=values[0])
