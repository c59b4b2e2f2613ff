"""What the routes share."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends
from fastapi.requests import HTTPConnection

from app.accounts.ledger import Ledger
from app.classroom.hub import Hub
from app.data.tables.table import TableFinder
from app.jobs.pool import Pool
from app.jobs.queue import Queue
from app.live.scheduler import Scheduler
from app.runs.limits import Limits
from app.settings import Settings
from app.store.store import Store
from app.teaching.lessons.library import Library, load_library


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
