"""Who is asking: the holder of the teacher key, a class's teacher, a student or a stranger."""

import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Annotated, TypeVar
from urllib.parse import quote, unquote

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.requests import HTTPConnection

from backprop_lab.server.store.classes import Class
from backprop_lab.server.store.errors import ForbiddenError
from backprop_lab.server.store.keys import digest
from backprop_lab.server.store.students import Student
from backprop_lab.server.web.guesses import guessing
from backprop_lab.server.web.services import Services, Shared

TEACHER_COOKIE, STUDENT_COOKIE, CLASS_COOKIE = "lab_teacher", "lab_student", "lab_class_"
# The longest that browsers allow.
COOKIE_SECONDS = 400 * 86_400

_wrong_keys = deque[str](maxlen=100)

T = TypeVar("T")
LookUp = Callable[[HTTPConnection, Services], Awaitable[T]]


def once_a_request(look_up: LookUp[T]) -> LookUp[T]:
    """Who is asking is needed first to find their account, and often again by the route."""

    @wraps(look_up)
    async def remembered(connection: HTTPConnection, shared: Services) -> T:
        found: dict[str, T] = connection.scope.setdefault("identity", {})
        if look_up.__name__ not in found:
            found[look_up.__name__] = await look_up(connection, shared)
        return found[look_up.__name__]

    return remembered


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
    async with guessing(connection, shared):
        if given := shared.settings.teacher_key:
            right = secrets.compare_digest(digest(key), digest(given))
        else:
            right = await run_in_threadpool(shared.store.teacher_key.matches, key)
        if not right:
            raise ForbiddenError(
                "key: that is not the teacher key; `backprop-lab teacher-key` replaces a lost one"
            )


@once_a_request
async def has_teacher_key(connection: HTTPConnection, shared: Services) -> bool:
    cookie = unquote(connection.cookies.get(TEACHER_COOKIE, ""))
    if key := connection.headers.get("x-teacher-key") or cookie:
        # A browser goes on sending a key that was replaced, and that is no new guess.
        if (tried := digest(key)) in _wrong_keys:
            return False
        try:
            await check_teacher_key(connection, shared, key)
        except ForbiddenError:
            _wrong_keys.append(tried)
        else:
            return True
    return False


@once_a_request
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


@once_a_request
async def student_of(connection: HTTPConnection, shared: Shared) -> Student | None:
    token = connection.cookies.get(STUDENT_COOKIE)
    return await run_in_threadpool(shared.store.students.holding, token) if token else None


MaybeStudent = Annotated[Student | None, Depends(student_of)]


async def _require_student(student: MaybeStudent) -> Student:
    if not student:
        raise ForbiddenError("you are not in a class; join one with its code")
    return student


Enrolled = Annotated[Student, Depends(_require_student)]
Taught = Annotated[Class, Depends(require_teacher)]
"""The class in the path, for its teacher alone."""
