"""The routes that runs and sweeps have in common."""

from collections.abc import AsyncIterable, AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel

from backprop_lab.base.json_text import to_json
from backprop_lab.server.jobs.kinds import Kind, T
from backprop_lab.server.jobs.stored_jobs import view_job
from backprop_lab.server.store.errors import NotFoundError, UnavailableError
from backprop_lab.server.store.jobs import Standing
from backprop_lab.server.web.access import Token, Writer
from backprop_lab.server.web.bodies import JSON, Working
from backprop_lab.server.web.openapi import ERRORS, Refusal, json_body
from backprop_lab.server.web.replies import Progress
from backprop_lab.server.web.services import Shared

Wait = Annotated[bool, Query(description="Answer only once it has finished.")]
# FastAPI would describe the errors of a stream as streams too.
_REFUSAL = {"content": {JSON: {"schema": Refusal.model_json_schema()}}}
_STREAM_ERRORS = {
    status: {"description": error["description"], **_REFUSAL} for status, error in ERRORS.items()
}


@dataclass(frozen=True)
class _Viewer:
    """Has a worker look into the job that the path names."""

    id: str
    shared: Shared
    workers: Working

    async def __call__(
        self, kind: Kind[T], view: Callable[[T], Any], weight: int = 0, is_long: bool = False
    ) -> bytes | str:
        await self.shared.queue.standing(kind, self.id)
        work = partial(view_job, self.shared.store, kind, self.id, view)
        return await (self.workers.long if is_long else self.workers.sized)(work, weight)


Viewer = Annotated[_Viewer, Depends()]


@dataclass(frozen=True)
class JobRoutes:
    kind: Kind[Any]
    model: type[BaseModel]
    created_model: type[BaseModel]
    example: dict[str, Any]
    links: Callable[[Request, str], dict[str, str]] = lambda request, id: {}

    async def reply(
        self, request: Request, shared: Shared, id: str, wait: bool, status: int, **more: str
    ) -> Response:
        """`status` is that of a reply which does not wait, or whose wait is cut short."""
        if wait:
            async for standing in self._follow(request, shared, id):
                if standing.finished:
                    status = 200
                elif await request.is_disconnected():
                    break
        standing, report = await shared.queue.report(self.kind, id)
        head = to_json({"id": id, **more, **standing._asdict(), **self.links(request, id)})
        # Two JSON objects are joined as they are, because the report may be megabytes long.
        return Response(b"".join([head[:-1], b",", memoryview(report)[1:]]), status, None, JSON)

    async def _follow(self, request: Request, shared: Shared, id: str) -> AsyncIterator[Standing]:
        async for standing in shared.queue.follow(self.kind, id):
            yield standing
            if request.app.state.stopping:
                return

    def add_to(self, router: APIRouter) -> None:
        kind, name = self.kind, self.kind.name

        @router.post(
            "",
            name=f"create_{name}",
            status_code=202,
            response_model=self.created_model,
            response_description="Accepted",
            responses={200: {"model": self.created_model, "description": "Finished"}},
            openapi_extra=json_body(kind.request, self.example),
        )
        async def create(
            request: Request, shared: Shared, owner: Writer, workers: Working, wait: Wait = False
        ) -> Response:
            """Keep the `token`: it is given only now, and changing or deleting needs it."""
            id, token = await shared.queue.submit(kind, await request.body(), owner, workers)
            return await self.reply(request, shared, id, wait, 202, token=token)

        @router.get(
            "/{id}",
            name=f"read_{name}",
            response_model=self.model,
            responses={202: {"model": self.model, "description": "The server stopped the wait"}},
        )
        async def get(request: Request, shared: Shared, id: str, wait: Wait = False) -> Response:
            """Until it has finished, the figures are those of the work saved so far."""
            return await self.reply(request, shared, id, wait, 202 if wait else 200)

        async def exists(shared: Shared, id: str) -> None:
            await shared.queue.standing(kind, id)

        @router.get(
            "/{id}/events",
            name=f"follow_{name}",
            response_class=EventSourceResponse,
            responses=_STREAM_ERRORS,
            dependencies=[Depends(exists)],
        )
        async def events(request: Request, shared: Shared, id: str) -> AsyncIterable[Progress]:
            """Server-sent events: one now, and one at each change until it has finished."""
            last = None
            with suppress(NotFoundError, UnavailableError):
                async for standing in self._follow(request, shared, id):
                    if standing != last:
                        yield Progress(id=id, **standing._asdict())
                    last = standing

        @router.post("/{id}/cancel", name=f"cancel_{name}", response_model=self.model)
        async def cancel(request: Request, shared: Shared, id: str, token: Token) -> Response:
            """Keeps the work saved so far. One that has finished stays as it is."""
            await shared.queue.cancel(kind, id, token)
            return await self.reply(request, shared, id, False, 200)

        @router.delete("/{id}", name=f"delete_{name}", status_code=204)
        async def delete(shared: Shared, id: str, token: Token) -> None:
            """Stops it too, if it has not finished."""
            await shared.queue.delete(kind, id, token)
