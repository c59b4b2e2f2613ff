"""Short links to a moment of a run."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from backprop_lab.calls.files import Moment, MomentRequest, pack_moment
from backprop_lab.server.store.errors import NotFoundError
from backprop_lab.server.web.access import Token, Writer
from backprop_lab.server.web.bodies import JSON, Working
from backprop_lab.server.web.openapi import ERRORS, XOR, json_body
from backprop_lab.server.web.services import Shared

router = APIRouter(prefix="/api/links", tags=["Sharing and exporting"], responses=ERRORS)


class Link(BaseModel):
    id: str
    token: str
    url: str


@router.post("", openapi_extra=json_body(MomentRequest, XOR))
async def create_link(request: Request, shared: Shared, owner: Writer, workers: Working) -> Link:
    """Whoever opens the link works on a copy. Only the token can delete it."""
    payload, upload = await workers.on_body(pack_moment, await request.body())
    add = shared.store.items.add
    item = await run_in_threadpool(add, "link", payload, uses=upload, owner=owner)
    return Link(id=item.id, token=item.token, url=f"{request.base_url}#link={item.id}")


@router.get("/{id}", response_model=Moment)
def read_link(id: str, shared: Shared) -> Response:
    payload = shared.store.items.get("link", id)
    if payload is None:
        raise NotFoundError.of("link")
    return Response(payload, media_type=JSON)


@router.delete("/{id}", status_code=204)
def delete_link(id: str, shared: Shared, token: Token) -> None:
    shared.store.items.delete("link", id, token)
