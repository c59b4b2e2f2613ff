"""What a class's teacher can see and do. Most changes are answered with the wall."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from backprop_lab.base.json_text import to_json
from backprop_lab.base.model import Model
from backprop_lab.explain.code.variables import Notation
from backprop_lab.server.classroom import sending, steering
from backprop_lab.server.classroom.assignments import AnyAssignment, draw_up
from backprop_lab.server.classroom.wall import gradebook, heading, wall
from backprop_lab.server.classroom.wording import Name
from backprop_lab.server.store.classes import Class
from backprop_lab.server.web.bodies import JSON, Working, csv_response
from backprop_lab.server.web.identity import CLASS_COOKIE, Taught, set_cookie
from backprop_lab.server.web.openapi import ERRORS, XOR, json_body
from backprop_lab.server.web.services import Services, Shared

router = APIRouter(prefix="/api/classes/{class_id}", tags=["Teaching a class"], responses=ERRORS)


class ClassChange(Model):
    """What is left out stays as it is."""

    name: Name = ""
    locked: bool = False
    paused: bool = False
    following: bool = False
    leader: Annotated[str, Field(max_length=40)] | None = None
    """Only a teacher's lab whose view has this as its `page.leader` is followed or projected."""
    hide_names: bool = False
    projected: str | None = None
    """A student's id, or the class's own for the teacher's lab."""
    notation: Notation | None = None
    """That of every page in the class. With null, each person chooses."""


class StudentChange(Model):
    """What is left out stays as it is."""

    name: Name = ""
    help: bool = False


class Restoring(Model):
    name: Name | None = None
    """A new one, if someone has taken theirs since."""


@router.get("")
def read_wall(taught: Taught, shared: Shared) -> Response:
    """Students who want help, have diverged or are stuck come first."""
    return Response(to_json(wall(shared.store, taught)), media_type=JSON)


def _changed(taught: Class, shared: Services) -> Response:
    return read_wall(shared.store.classes.get(taught.id), shared)


@router.patch("")
def change_class(change: ClassChange, taught: Taught, shared: Shared) -> Response:
    steering.change(shared.store, taught.id, change.model_dump(exclude_unset=True))
    return _changed(taught, shared)


@router.delete("", status_code=204)
def delete_class(taught: Taught, request: Request, response: Response, shared: Shared) -> None:
    """With its students, their answers and all that they stored."""
    shared.store.classes.delete(taught.id)
    set_cookie(request, response, CLASS_COOKIE + taught.id, None)


@router.post("/code")
def change_code(taught: Taught, shared: Shared) -> dict[str, str]:
    return {"code": shared.store.classes.change_code(taught.id)}


@router.put("/setup", openapi_extra=json_body(sending.SetupRequest, XOR))
async def send_setup(
    taught: Taught, request: Request, shared: Shared, workers: Working
) -> Response:
    setup, stop_following = await workers.on_body(sending.make_setup, await request.body())
    await run_in_threadpool(steering.send_setup, shared.store, taught.id, setup, stop_following)
    return await run_in_threadpool(_changed, taught, shared)


@router.delete("/setup")
def lift_setup(taught: Taught, shared: Shared) -> Response:
    """Shows and unlocks every control."""
    steering.lift_setup(shared.store, taught.id)
    return _changed(taught, shared)


@router.put("/question", openapi_extra=json_body(sending.QuestionRequest, XOR))
async def ask_question(
    taught: Taught, request: Request, shared: Shared, workers: Working
) -> Response:
    """The answer is the subject's first number that the snapshot's phase has not revealed."""
    question = await workers.on_body(sending.make_question, await request.body())
    await run_in_threadpool(steering.ask, shared.store, taught.id, question)
    return await run_in_threadpool(_changed, taught, shared)


@router.post("/question/reveal")
def reveal_answer(taught: Taught, shared: Shared) -> Response:
    steering.reveal(shared.store, taught.id)
    return _changed(taught, shared)


@router.delete("/question")
def close_question(taught: Taught, shared: Shared) -> Response:
    steering.ask(shared.store, taught.id, None)
    return _changed(taught, shared)


@router.patch("/students/{id}")
def change_student(id: str, change: StudentChange, taught: Taught, shared: Shared) -> Response:
    shared.store.students.change(taught.id, id, **change.model_dump(exclude_unset=True))
    return _changed(taught, shared)


@router.delete("/students/{id}")
def remove_student(id: str, taught: Taught, shared: Shared, erase: bool = False) -> Response:
    """They can be restored with their work and marks, unless those are erased for good."""
    steering.remove_student(shared.store, taught.id, id, erase)
    return _changed(taught, shared)


@router.post("/students/{id}/restore")
def restore_student(
    id: str, taught: Taught, shared: Shared, given: Restoring | None = None
) -> Response:
    shared.store.students.restore(taught.id, id, given.name if given else None)
    return _changed(taught, shared)


@router.post("/students/{id}/claim")
def reconnect_student(id: str, taught: Taught, shared: Shared) -> dict[str, str]:
    """A code that moves the student to another device, once, within 15 minutes."""
    return {"code": shared.store.students.offer_claim(taught.id, id)}


@router.post("/assignments")
def create_assignment(
    task: Annotated[AnyAssignment, Body()], taught: Taught, shared: Shared
) -> dict[str, Any]:
    assignment = draw_up(task, shared.lessons)
    shared.store.coursework.assign(taught.id, assignment)
    return heading(assignment)


@router.delete("/assignments/{id}")
def withdraw_assignment(id: str, taught: Taught, shared: Shared) -> Response:
    shared.store.coursework.withdraw(taught.id, id)
    return _changed(taught, shared)


@router.get("/gradebook.csv", response_class=Response)
def read_gradebook(taught: Taught, shared: Shared) -> Response:
    return csv_response(gradebook(shared.store, taught.id), "gradebook")
