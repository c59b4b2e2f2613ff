"""A run as one JSON file, which holds its table too and so opens on any server."""

import json
from base64 import b64decode, b64encode
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, JsonValue, model_validator

from backprop_lab.base.errors import OverLimitError, RefusedError
from backprop_lab.base.json_text import parse
from backprop_lab.base.model import Model
from backprop_lab.data.tables.errors import TableError, TooLargeError
from backprop_lab.data.tables.table import Table, TableFinder
from backprop_lab.runs.snapshot import Snapshot
from backprop_lab.runs.spec import UploadData

# Room for the longest drawing of a digit.
MOST_VIEW_CHARACTERS = 65_536


def _small(view: dict[str, JsonValue]) -> dict[str, JsonValue]:
    if len(json.dumps(view, allow_nan=False)) > MOST_VIEW_CHARACTERS:
        raise ValueError(f"it can have at most {MOST_VIEW_CHARACTERS:,} characters of JSON")
    return view


View = Annotated[dict[str, JsonValue], AfterValidator(_small)]


class RunFile(Model):
    format: Literal["backprop-lab run"]
    version: Literal[1]
    snapshot: Snapshot
    table: str | None = None
    """The uploaded table that the run trains on, in its stored form, in base64."""
    view: View = {}
    """What the page was showing. Only the page reads it."""

    @model_validator(mode="before")
    @classmethod
    def _known(cls, fields: Any) -> Any:
        """Comes first, so that it is not lost among complaints about each field."""
        if isinstance(fields, dict):
            if fields.get("format") != "backprop-lab run":
                raise ValueError("this is not a run saved by Backprop Lab")
            if isinstance(version := fields.get("version"), int) and version > 1:
                raise ValueError("this run was saved by a newer Backprop Lab; upgrade to open it")
        return fields


def make_run_file(snapshot: Snapshot, tables: TableFinder, view: View) -> RunFile:
    packed = None
    if isinstance(data := snapshot.spec.data, UploadData):
        if (table := tables(data.upload)) is None:
            raise RefusedError("data.upload", "there is no such table; upload it again")
        packed = b64encode(table.to_bytes()).decode()
    return RunFile(format="backprop-lab run", version=1, snapshot=snapshot, table=packed, view=view)


def read_run_file(data: bytes) -> RunFile:
    return parse(RunFile, data.decode("utf-8-sig", "replace").encode())


def table_in(file: RunFile) -> Table | None:
    """The run's spec still has the id that this table had where the file was saved."""
    if not isinstance(file.snapshot.spec.data, UploadData):
        return None
    if file.table is None:
        raise RefusedError("table", "the run trains on a table that is not in the file")
    try:
        return Table.from_bytes(b64decode(file.table))
    except TooLargeError as error:
        raise OverLimitError("table", str(error)) from None
    except TableError as error:
        raise RefusedError("table", str(error)) from None
    except ValueError:
        raise RefusedError("table", "it is damaged") from None
