"""Uploaded tables."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from app.data.tables.columns import MeaningOfNA
from app.data.tables.reading import ReadOptions
from app.jobs.files import describe_stored, read_upload
from app.web.access import Token, Writer
from app.web.openapi import ERRORS
from app.web.services import Shared

router = APIRouter(prefix="/api/datasets", tags=["Your own data"], responses=ERRORS)


class Column(BaseModel):
    name: str
    kind: Literal["number", "text"]
    missing: int
    mean: float | None
    distinct: int
    selected: bool
    reason: str | None
    task: Literal["classes", "regression"] | None


class Description(BaseModel):
    rows: int
    columns: list[Column]
    target: str | None
    sample: list[list[str | None]]


class Uploaded(Description):
    name: str
    id: str | None
    token: str | None
    format: str
    separator: str | None
    decimal: str | None
    header_row: int | None
    sheet: str | None
    na: MeaningOfNA | None
    sheets: list[str]
    notes: list[str]


@router.post("")
async def upload_table(
    file: UploadFile,
    shared: Shared,
    owner: Writer,
    separator: Annotated[str | None, Query(description="One character, or `blanks`")] = None,
    header_row: Annotated[int | None, Query(ge=0, description="From 1; 0 for none")] = None,
    decimal: Literal[".", ","] | None = None,
    sheet: str | None = None,
    na: Annotated[MeaningOfNA | None, Query(description="What NA means among words")] = None,
    preview: Annotated[bool, Query(description="Read it, but do not store it")] = False,
) -> Uploaded:
    """Reads CSV, TSV, aligned text, ARFF, xlsx, .npz or .mat. The options correct the reading."""
    options = ReadOptions(separator, header_row, sheet, decimal, na)
    read = partial(read_upload, await file.read(), file.filename or "", options, shared.limits)
    description, payload = await shared.pool.run(partial(read, pack=not preview))
    if preview:
        return Uploaded(id=None, token=None, **description)
    item = await run_in_threadpool(shared.store.items.add, "dataset", payload, owner=owner)
    return Uploaded(id=item.id, token=item.token, **description)


@router.get("/{id}")
async def read_table(id: str, shared: Shared) -> Description:
    return Description(**await shared.pool.run(partial(describe_stored, id, shared.tables)))


@router.delete("/{id}", status_code=204)
def delete_table(id: str, shared: Shared, token: Token) -> Response:
    """Refused while a stored run, sweep or link needs it."""
    shared.store.items.delete("dataset", id, token)
    return Response(status_code=204)
