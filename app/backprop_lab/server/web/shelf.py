"""What a student keeps on the server: their own runs, and their place in each lesson."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from backprop_lab.base.json_text import Raw, from_json, to_json
from backprop_lab.base.model import Model
from backprop_lab.calls.files import Moment
from backprop_lab.exports.run_file import MOST_VIEW_CHARACTERS, View
from backprop_lab.live.messages import RunId
from backprop_lab.server.classroom.keeping import Keeping, read_kept
from backprop_lab.server.classroom.steering import control_of
from backprop_lab.server.store.errors import ForbiddenError, NotFoundError
from backprop_lab.server.store.students import Student
from backprop_lab.server.web.bodies import JSON, Working
from backprop_lab.server.web.identity import Enrolled, MaybeStudent
from backprop_lab.server.web.openapi import BODY_LIMIT, ERRORS, json_body
from backprop_lab.server.web.services import Shared

router = APIRouter(
    prefix="/api/class/students/{student_id}", tags=["Being in a class"], responses=ERRORS
)


async def _same_student(student_id: str, student: Enrolled) -> Student:
    """A tab that is left open on a shared computer sends the next student's cookie."""
    if student.id != student_id:
        raise ForbiddenError("someone else has joined the class in this browser")
    return student


Owner = Annotated[Student, Depends(_same_student)]


class Naming(Model):
    name: Annotated[str, Field(max_length=100, pattern=r"^[^\x00]*$")]
    """Empty for none. A page makes room by deleting only runs that have no name."""


@router.get("/runs")
def list_own_runs(student: Owner, shared: Shared) -> Response:
    """`runs`, without their moments, and `room`: how many more bytes may be stored."""
    cards, room = shared.store.shelves.cards(student.class_id, student.id)
    runs = [card | {"summary": Raw(card["summary"])} for card in cards]
    return Response(to_json({"runs": runs, "room": room}), media_type=JSON)


@router.get("/runs/{id}", response_model=Moment)
def read_own_run(id: RunId, student: Owner, shared: Shared) -> Response:
    return Response(shared.store.shelves.moment(student.id, id), media_type=JSON)


@router.put("/runs/{id}", status_code=204, openapi_extra=json_body(Keeping, {}))
async def keep_own_run(
    id: RunId, student: Owner, request: Request, shared: Shared, workers: Working
) -> None:
    body = await request.body()
    async with workers.account.in_order:
        run = await workers.to_the_end().on_body(read_kept, body)
        await run_in_threadpool(shared.store.shelves.put, student.class_id, student.id, id, run)


@router.patch("/runs/{id}", status_code=204)
def rename_own_run(id: RunId, naming: Naming, student: Owner, shared: Shared) -> None:
    shared.store.shelves.rename(student.id, id, naming.name)


@router.delete("/runs/{id}", status_code=204)
def delete_own_run(id: RunId, student: Owner, shared: Shared) -> None:
    shared.store.shelves.delete(student.id, id)


@router.put(
    "/lessons/{lesson_id}", status_code=204, openapi_extra={BODY_LIMIT: 2 * MOST_VIEW_CHARACTERS}
)
def keep_bookmark(
    lesson_id: str, progress: Annotated[View, Body()], student: Owner, shared: Shared
) -> None:
    """Where the page should go on from. It has no bearing on marks."""
    if lesson_id not in shared.lessons:
        raise NotFoundError.of("lesson")
    shared.store.bookmarks.put(student, lesson_id, to_json(progress).decode())


async def _describe_student(student: MaybeStudent, shared: Shared) -> dict[str, Any] | None:
    if not student:
        return None
    marks = await run_in_threadpool(shared.store.bookmarks.of, student.id)
    control = await run_in_threadpool(control_of, shared.store, student.class_id)
    lessons = {name: from_json(mark) for name, mark in marks.items()}
    return {"id": student.id, "lessons": lessons, "notation": control.notation}


Person = Annotated[dict[str, Any] | None, Depends(_describe_student)]
"""The student whom a page is for, with their bookmarks and their class's notation."""
