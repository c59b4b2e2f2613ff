"""Takes jobs in and reads them back. All of it blocks, and any process can do it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field
from pydantic_core import from_json, to_json

from app.data.tables.table import Table
from app.experiments.requests import MOST_EPOCHS
from app.jobs.answers import QUICK, no_slow_tables, parse
from app.jobs.kinds import RUN, Kind, Opened, T
from app.runs.limits import Limits
from app.runs.spec import Model
from app.store.errors import ConflictError
from app.store.keys import Created
from app.store.store import Store


class ContinueRequest(Model):
    epochs: Annotated[int, Field(ge=1, le=MOST_EPOCHS)]
    """How many more, from the epoch that the run has reached."""


@dataclass(frozen=True)
class Desk:
    store: Store
    limits: Limits

    def submit(self, kind: Kind[Any], body: bytes, owner: str | None) -> Created:
        uses = set()

        def tables(upload: str) -> Table | None:
            uses.add(upload)
            return self.store.tables(upload)

        return self._add(kind, kind.open(body, None, self.limits, tables), uses, owner)

    def submit_quickly(self, body: bytes, owner: str | None) -> Created:
        """A small run. Any other is refused as over the limit."""
        opened = RUN.open(body, None, self.limits.within(QUICK), no_slow_tables)
        return self._add(RUN, opened, set(), owner)

    def extend(self, id: str, token: str, body: bytes) -> None:
        jobs = self.store.jobs
        jobs.check_token(RUN.name, id, token)
        more, saved = parse(ContinueRequest, body).epochs, jobs.saved(RUN.name, id)
        run = RUN.open(saved.request, saved.state, self.limits, self.store.tables).task.run
        if run.diverged:
            raise ConflictError("id: this run has diverged, so it cannot go further")
        request = to_json(from_json(saved.request) | {"epochs": run.epoch + more})
        opened = RUN.open(request, saved.state, self.limits, self.store.tables)
        jobs.reopen(
            RUN.name, id, token, saved.version, opened.standing("queued"), opened.contents()
        )

    def open(self, kind: Kind[T], id: str) -> Opened[T]:
        saved = self.store.jobs.saved(kind.name, id)
        return kind.open(saved.request, saved.state, self.limits, self.store.tables)

    def view(self, kind: Kind[T], id: str, view: Callable[[T], bytes | str]) -> bytes | str:
        return view(self.open(kind, id).task)

    def _add(
        self, kind: Kind[Any], opened: Opened[Any], uses: set[str], owner: str | None
    ) -> Created:
        standing, contents = opened.standing("queued"), opened.contents(with_state=False)
        return self.store.jobs.add(kind.name, standing, contents, uses=uses, owner=owner)
