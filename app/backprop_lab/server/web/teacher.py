"""Signing in with the teacher key or a class's own, and creating a class."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from backprop_lab.base.model import Model
from backprop_lab.server.classroom.control import Control
from backprop_lab.server.classroom.wording import Name
from backprop_lab.server.store.errors import ForbiddenError
from backprop_lab.server.web import identity
from backprop_lab.server.web.guesses import guessing
from backprop_lab.server.web.openapi import ERRORS
from backprop_lab.server.web.services import Shared

router = APIRouter(prefix="/api", tags=["Teaching a class"], responses=ERRORS)


class SignIn(Model):
    key: Annotated[str, Field(max_length=1000)]


class NewClass(Model):
    name: Name


async def _require_teacher_key(request: Request, shared: Shared) -> None:
    if not await identity.has_teacher_key(request, shared):
        raise ForbiddenError("creating a class needs the teacher key; open the teacher's link")


@router.post("/teacher/sign-in")
async def sign_in(
    given: SignIn, request: Request, response: Response, shared: Shared
) -> dict[str, bool]:
    await identity.check_teacher_key(request, shared, given.key)
    identity.set_cookie(request, response, identity.TEACHER_COOKIE, given.key)
    return {"signed_in": True}


@router.get("/teacher")
async def read_teacher(request: Request, shared: Shared) -> dict[str, Any]:
    """Whether this browser has the teacher key, and the classes whose keys it has."""
    taught = await identity.classes_of(request, shared)
    return {
        "signed_in": await identity.has_teacher_key(request, shared),
        "classes": [{"id": each.id, "name": each.name} for each in taught],
    }


@router.post("/classes", dependencies=[Depends(_require_teacher_key)])
def create_class(
    given: NewClass, request: Request, response: Response, shared: Shared
) -> dict[str, str]:
    """Keep the `key`: it is given only now, and nothing else opens the class."""
    made, key = shared.store.classes.add(given.name, Control().model_dump_json())
    identity.set_cookie(request, response, identity.CLASS_COOKIE + made.id, key)
    return {"id": made.id, "name": made.name, "code": made.code, "key": key}


@router.post("/classes/{class_id}/sign-in")
async def sign_in_to_class(
    class_id: str, given: SignIn, request: Request, response: Response, shared: Shared
) -> dict[str, str]:
    async with guessing(request, shared):
        opened = await run_in_threadpool(shared.store.classes.opened_by, [given.key])
        if not opened or opened[0].id != class_id:
            raise ForbiddenError("key: that is not this class's key, or the class was deleted")
    identity.set_cookie(request, response, identity.CLASS_COOKIE + class_id, given.key)
    return {"id": class_id, "name": opened[0].name}
