"""Uploaded tables."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from backprop_lab.calls.files import describe_stored, read_upload
from backprop_lab.data.tables.columns import MeaningOfNA
from backprop_lab.data.tables.reading import ReadOptions
from backprop_lab.server.accounts.weight import weight_of_file
from backprop_lab.server.store.errors import NotFoundError
from backprop_lab.server.web.access import Token, Writer
from backprop_lab.server.web.bodies import Working
from backprop_lab.server.web.openapi import ERRORS
from backprop_lab.server.web.services import Shared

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
    workers: Working,
    separator: Annotated[str | None, Query(description="One character, or `blanks`")] = None,
    header_row: Annotated[int | None, Query(ge=0, description="From 1; 0 for none")] = None,
    decimal: Literal[".", ","] | None = None,
    sheet: str | None = None,
    na: Annotated[MeaningOfNA | None, Query(description="What NA means among words")] = None,
    preview: Annotated[bool, Query(description="Read it, but do not store it")] = False,
) -> Uploaded:
    """Reads CSV, TSV, aligned text, ARFF, xlsx, .npz or .mat. The options correct the reading."""
    options = ReadOptions(separator, header_row, sheet, decimal, na)
    data = await file.read()
    read = partial(read_upload, data, file.filename or "", options, pack=not preview)
    description, payload = await workers.sized(read, weight_of_file(data))
    if preview:
        return Uploaded(id=None, token=None, **description)
    item = await run_in_threadpool(shared.store.items.add, "dataset", payload, owner=owner)
    return Uploaded(id=item.id, token=item.token, **description)


@router.get("/{id}")
async def read_table(id: str, shared: Shared, workers: Working) -> Description:
    if not (description := await workers.sized(partial(describe_stored, id, shared.tables))):
        raise NotFoundError.of("dataset")
    return Description(**description)


@router.delete("/{id}", status_code=204)
def delete_table(id: str, shared: Shared, token: Token) -> None:
    """Refused while a stored run, sweep or link needs it."""
    shared.store.items.delete("dataset", id, token)
