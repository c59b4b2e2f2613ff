"""Joining a class, and what a student can see and do in it."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import to_json
from backprop_lab.base.model import Model
from backprop_lab.server.classroom import steering
from backprop_lab.server.classroom.assignments import hand_out, own_seed, task_of
from backprop_lab.server.classroom.marking import Submission, mark
from backprop_lab.server.classroom.wall import heading, place
from backprop_lab.server.classroom.wording import Name
from backprop_lab.server.store.coursework import Marked
from backprop_lab.server.store.keys import tidy_code
from backprop_lab.server.store.students import Student
from backprop_lab.server.web.bodies import JSON, Working
from backprop_lab.server.web.guesses import guessing
from backprop_lab.server.web.identity import STUDENT_COOKIE, Enrolled, MaybeStudent, set_cookie
from backprop_lab.server.web.openapi import ERRORS, json_body
from backprop_lab.server.web.services import Services, Shared
from backprop_lab.teaching.typed_numbers import typed_number

router = APIRouter(prefix="/api/class", tags=["Being in a class"], responses=ERRORS)

Short = Annotated[str, Field(max_length=100)]


class Claim(Model):
    code: Short


class Joining(Claim):
    name: Name


class Hand(Model):
    help: bool


class RoomAnswer(Model):
    question: Short
    answer: Short


@router.post("/join")
async def join_class(
    given: Joining, student: MaybeStudent, request: Request, response: Response, shared: Shared
) -> dict[str, Any]:
    """Joining again from the same browser, under the same name, keeps the same place."""
    store = shared.store
    async with guessing(request, shared):
        if student and student.name.casefold() == given.name.casefold():
            joined = await run_in_threadpool(store.classes.get, student.class_id)
            if joined.code == tidy_code(given.code):
                return await run_in_threadpool(place, store, student)
        joining = await run_in_threadpool(store.students.join, given.code, given.name)
    return await _become(*joining, student, request, response, shared)


async def _become(
    student: Student,
    token: str,
    before: Student | None,
    request: Request,
    response: Response,
    shared: Services,
) -> dict[str, Any]:
    """Whoever had this browser before leaves, or their open tabs would go on as theirs."""
    if before and before.id != student.id:
        await run_in_threadpool(shared.store.students.leave, before)
    set_cookie(request, response, STUDENT_COOKIE, token)
    return await run_in_threadpool(place, shared.store, student)


@router.post("/claim")
async def claim_place(
    given: Claim, student: MaybeStudent, request: Request, response: Response, shared: Shared
) -> dict[str, Any]:
    """Moves a student's place to this device, with a code from their teacher."""
    async with guessing(request, shared):
        claimed = await run_in_threadpool(shared.store.students.claim, given.code)
    return await _become(*claimed, student, request, response, shared)


@router.get("")
def read_place(student: Enrolled, shared: Shared) -> dict[str, Any]:
    return place(shared.store, student)


@router.patch("")
def ask_for_help(hand: Hand, student: Enrolled, shared: Shared) -> dict[str, Any]:
    if hand.help != student.help:
        shared.store.students.change(student.class_id, student.id, help=hand.help)
    return place(shared.store, student._replace(help=hand.help))


@router.post("/leave", status_code=204)
def leave_class(
    student: MaybeStudent, request: Request, response: Response, shared: Shared
) -> None:
    """Their sockets are closed. The work is kept, and the teacher can reconnect it."""
    if student:
        shared.store.students.leave(student)
    set_cookie(request, response, STUDENT_COOKIE, None)


@router.get("/setup")
def read_setup(student: Enrolled, shared: Shared) -> Response:
    """The run that the teacher last sent, to start from again; `moment` is null if none was."""
    setup = steering.setup_of(shared.store, student.class_id)
    return Response(to_json({"moment": setup and setup.moment()}), media_type=JSON)


@router.post("/answer")
def answer_question(given: RoomAnswer, student: Enrolled, shared: Shared) -> dict[str, Any]:
    """It can be changed until the answer is revealed."""
    try:
        value = typed_number(given.answer)
    except ValueError as error:
        raise RefusedError("answer", str(error)) from None
    steering.predict(shared.store, student, given.question, value)
    return place(shared.store, student)


@router.get("/assignments/{id}")
async def read_assignment(
    id: str, student: Enrolled, shared: Shared, workers: Working
) -> dict[str, Any]:
    """With this student's own numbers."""
    assignment = await run_in_threadpool(shared.store.coursework.assignment, student.class_id, id)
    work = partial(hand_out, task_of(assignment), own_seed(student, assignment), shared.limits)
    return heading(assignment) | await workers.short(work)


@router.post("/assignments/{id}", openapi_extra=json_body(Submission, {"answer": "0.1 0.2"}))
async def submit_assignment(
    id: str, student: Enrolled, request: Request, shared: Shared, workers: Working
) -> dict[str, Any]:
    """A challenge is trained again from its settings; the snapshot's weights are ignored."""
    coursework = shared.store.coursework
    assignment = await run_in_threadpool(coursework.assignment, student.class_id, id)
    task, seed, body = task_of(assignment), own_seed(student, assignment), await request.body()
    async with workers.account.in_order:
        setup = await run_in_threadpool(steering.setup_of, shared.store, student.class_id)
        result = await mark(task, seed, body, setup, workers.to_the_end())
        marked = Marked(assignment.topic, 0, result.answer, result.correct, result.mistake)
        await run_in_threadpool(coursework.record, student, marked)
    return {"correct": result.correct, "text": result.text, "diagnosis": result.diagnosis}
