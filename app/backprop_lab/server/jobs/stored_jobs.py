"""Works out what to store for a job, and reads jobs back.

All of it blocks, and any process can do it. It stores nothing, so the pool may repeat it.
"""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from backprop_lab.base.errors import OverLimitError
from backprop_lab.base.json_text import from_json, parse, to_json
from backprop_lab.base.model import Model
from backprop_lab.data.tables.table import Table, TableFinder
from backprop_lab.experiments.requests import MOST_EPOCHS
from backprop_lab.runs.limits import Limits
from backprop_lab.server.jobs.kinds import RUN, Kind, Opened, T
from backprop_lab.server.store.errors import ConflictError
from backprop_lab.server.store.jobs import Contents, Standing
from backprop_lab.server.store.store import Store


class ContinueRequest(Model):
    epochs: Annotated[int, Field(ge=1, le=MOST_EPOCHS)]
    """How many more, from the epoch that the run has reached."""


def draft(
    kind: Kind[Any], body: bytes, limits: Limits, tables: TableFinder
) -> tuple[Standing, Contents, set[str]]:
    """A new job, and the uploads that it uses."""
    uses = set()

    def noting(upload: str) -> Table | None:
        uses.add(upload)
        return tables(upload)

    opened = kind.open(body, None, limits, noting)
    return opened.standing("queued"), opened.contents(with_state=False), uses


def extended(
    store: Store, id: str, token: str, body: bytes, limits: Limits
) -> tuple[int, Standing, Contents]:
    """The version of a run that was read, and that run with more epochs to do."""
    jobs = store.jobs
    jobs.check_token(RUN.name, id, token)
    more, saved = parse(ContinueRequest, body).epochs, jobs.saved(RUN.name, id)
    run = RUN.open(saved.request, saved.state, limits, store.tables).experiment.run
    if run.diverged:
        raise ConflictError("id: this run has diverged, so it cannot go further")
    if run.epoch + more > MOST_EPOCHS:
        cause = f"a run may have {MOST_EPOCHS:,} in all, and this one has had {run.epoch:,}"
        raise OverLimitError("epochs", cause)
    request = to_json(from_json(saved.request) | {"epochs": run.epoch + more})
    opened = RUN.open(request, saved.state, limits, store.tables)
    return saved.version, opened.standing("queued"), opened.contents()


def open_job(store: Store, kind: Kind[T], id: str, limits: Limits) -> Opened[T]:
    saved = store.jobs.saved(kind.name, id)
    return kind.open(saved.request, saved.state, limits, store.tables)


def view_job(
    store: Store, kind: Kind[T], id: str, view: Callable[[T], Any], limits: Limits
) -> bytes | str:
    """What `view` finds in the job as it was last saved. Anything but text is written as JSON."""
    found = view(open_job(store, kind, id, limits).experiment)
    if isinstance(found, Model):
        return found.model_dump_json()
    return found if isinstance(found, str) else to_json(found)
