"""What the routes share."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends
from fastapi.requests import HTTPConnection

from backprop_lab.data.tables.table import TableFinder
from backprop_lab.runs.limits import Limits
from backprop_lab.server.accounts.ledger import Ledger
from backprop_lab.server.classroom.hub import Hub
from backprop_lab.server.jobs.pool import Pool
from backprop_lab.server.jobs.queue import Queue
from backprop_lab.server.labs.scheduler import Scheduler
from backprop_lab.server.settings import Settings
from backprop_lab.server.store.store import Store
from backprop_lab.teaching.lessons.library import Library, load_library


@dataclass(frozen=True)
class Services:
    settings: Settings
    limits: Limits
    ledger: Ledger
    scheduler: Scheduler
    pool: Pool
    queue: Queue
    store: Store
    tables: TableFinder
    hub: Hub

    @property
    def lessons(self) -> Library:
        return load_library(self.settings.lessons_dir)


async def _services(connection: HTTPConnection) -> Services:
    services: Services = connection.state.services
    return services


Shared = Annotated[Services, Depends(_services)]
