"""A student's run as it is handed to the store."""

from typing import Annotated

import orjson
from pydantic import Field

from app.exports.run_file import View
from app.jobs.files import Moment
from app.runs.spec import Model
from app.store.shelves import Kept


class Keeping(Model):
    moment: Moment
    summary: View | None = None
    """What a list shows of the run. Only the page reads it."""
    tag: Annotated[str, Field(max_length=100, pattern=r"^[^\x00]*$")] = ""
    """What the page finds an assignment's run by."""


def kept(run: Keeping) -> Kept:
    upload = getattr(run.moment.snapshot.spec.data, "upload", None)
    summary = orjson.dumps(run.summary).decode()
    return Kept(run.moment.model_dump_json().encode(), summary, run.tag, upload)
