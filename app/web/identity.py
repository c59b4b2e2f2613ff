"""Who is asking: the holder of the teacher key, a class's teacher, a student or a stranger."""

import asyncio
import secrets
from contextlib import suppress
from typing import Annotated
from urllib.parse import quote, unquote
from weakref import WeakValueDictionary

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.requests import HTTPConnection

from app.store.classes import Class
from app.store.errors import ForbiddenError
from app.store.keys import digest
from app.store.students import Student
from app.web.guesses import guessing
from app.web.services import Services, Shared

TEACHER_COOKIE, STUDENT_COOKIE, CLASS_COOKIE = "lab_teacher", "lab_student", "lab_class_"
# The longest that browsers allow.
COOKIE_SECONDS = 400 * 86_400

_turns = WeakValueDictionary[str, asyncio.Lock]()


def set_cookie(request: Request, response: Response, name: str, key: str | None) -> None:
    """A key of None clears it."""
    response.set_cookie(
        name,
        quote(key or ""),
        max_age=COOKIE_SECONDS if key else 0,
        path=request.base_url.path,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )


async def check_teacher_key(connection: HTTPConnection, shared: Services, key: str) -> None:
    async with guessing(connection):
        if given := shared.settings.teacher_key:
            right = secrets.compare_digest(digest(key), digest(given))
        else:
            right = await run_in_threadpool(shared.store.teacher_key.matches, key)
        if not right:
            raise ForbiddenError(
                "key: that is not the teacher key; `backprop-lab teacher-key` replaces a lost one"
            )


async def has_teacher_key(connection: HTTPConnection, shared: Services) -> bool:
    cookie = unquote(connection.cookies.get(TEACHER_COOKIE, ""))
    if key := connection.headers.get("x-teacher-key") or cookie:
        with suppress(ForbiddenError):
            await check_teacher_key(connection, shared, key)
            return True
    return False


async def classes_of(connection: HTTPConnection, shared: Services) -> list[Class]:
    """Those whose keys came with the request."""
    keys = [key for name, key in connection.cookies.items() if name.startswith(CLASS_COOKIE)]
    keys += connection.headers.getlist("x-class-key")
    return await run_in_threadpool(shared.store.classes.opened_by, keys) if keys else []


async def require_teacher(connection: HTTPConnection, shared: Shared, class_id: str) -> Class:
    for taught in await classes_of(connection, shared):
        if taught.id == class_id:
            return taught
    raise ForbiddenError("only this class's teacher may do that; open the class's private link")


async def student_of(connection: HTTPConnection, shared: Shared) -> Student | None:
    token = connection.cookies.get(STUDENT_COOKIE)
    return await run_in_threadpool(shared.store.students.holding, token) if token else None


def turn_of(student: Student) -> asyncio.Lock:
    """Held while a worker is busy for them, so that a flood of requests delays only its sender."""
    return _turns.setdefault(student.id, asyncio.Lock())


MaybeStudent = Annotated[Student | None, Depends(student_of)]


async def _require_student(student: MaybeStudent) -> Student:
    if not student:
        raise ForbiddenError("you are not in a class; join one with its code")
    return student


Enrolled = Annotated[Student, Depends(_require_student)]
Taught = Annotated[Class, Depends(require_teacher)]
"""The class in the path, for its teacher alone."""
