"""The lessons: their list, each step, and the marking of an answer. A student's are recorded."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from backprop_lab.base.model import Model
from backprop_lab.explain.code.variables import Notation
from backprop_lab.runs.spec import Seed
from backprop_lab.server.classroom.assignments import lesson_topic
from backprop_lab.server.classroom.marking import without_answer
from backprop_lab.server.store.coursework import Marked
from backprop_lab.server.web.bodies import Working
from backprop_lab.server.web.identity import MaybeStudent
from backprop_lab.server.web.openapi import BODY_LIMIT, ERRORS
from backprop_lab.server.web.services import Services, Shared
from backprop_lab.teaching.lessons.lesson import Lesson
from backprop_lab.teaching.lessons.marking import mark, present

router = APIRouter(prefix="/api/lessons", tags=["Lessons"], responses=ERRORS)

LONGEST_ANSWER = 100_000
# JSON may write a character as six bytes.
LONGEST_ATTEMPT = 6 * LONGEST_ANSWER + 100


class Listed(BaseModel):
    id: str
    title: str
    summary: str
    steps: int


class Attempt(Model):
    seed: Seed = 0
    answer: Annotated[str, Field(max_length=LONGEST_ANSWER)] | None
    """A typed number, a choice's index or a pasted gradient; null gives up."""
    notation: Notation = "theta"
    """That of the hand-out which a pasted gradient is for."""


def _find(shared: Services, lesson_id: str, index: int) -> Lesson:
    lesson = shared.lessons.get(lesson_id)
    if lesson is None:
        raise HTTPException(404, "there is no such lesson")
    if not 0 <= index < len(lesson.steps):
        raise HTTPException(404, f"this lesson's steps are 0 to {len(lesson.steps) - 1}")
    return lesson


@router.get("")
async def list_lessons(shared: Shared) -> list[Listed]:
    """Every lesson, in order."""
    return [
        Listed(id=lesson.id, title=lesson.title, summary=lesson.summary, steps=len(lesson.steps))
        for lesson in shared.lessons.values()
    ]


@router.get("/{lesson_id}/{index}")
async def read_lesson_step(
    lesson_id: str,
    index: int,
    shared: Shared,
    student: MaybeStudent,
    workers: Working,
    seed: Annotated[int, Query(ge=0, lt=2**32)] = 0,
) -> dict[str, Any]:
    """One step, counted from 0: its text, what the lab shows, and its question."""
    lesson = _find(shared, lesson_id, index)
    seed = student.seed if student else seed
    return await workers.short(partial(present, lesson, index, seed, shared.limits))


@router.post("/{lesson_id}/{index}", openapi_extra={BODY_LIMIT: LONGEST_ATTEMPT})
async def answer_lesson_step(
    lesson_id: str,
    index: int,
    attempt: Attempt,
    shared: Shared,
    student: MaybeStudent,
    workers: Working,
) -> dict[str, Any]:
    """Marks an answer. The right one is given only once it is found, or the learner gives up."""
    lesson = _find(shared, lesson_id, index)
    seed = student.seed if student else attempt.seed
    work = partial(mark, lesson, index, seed, attempt.answer, shared.limits, attempt.notation)
    if not student:
        return await workers.short(work)
    async with workers.account.in_order:
        reply = await workers.to_the_end().short(work)
        topic = lesson_topic(lesson.id)
        marked = Marked(topic, index, attempt.answer, reply["correct"], reply["mistake"])
        await run_in_threadpool(shared.store.coursework.record, student, marked)
    return reply | {"diagnosis": without_answer(reply["diagnosis"])}
