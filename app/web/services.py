"""What the routes share."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends
from fastapi.requests import HTTPConnection

from app.data.tables.table import TableFinder, no_tables
from app.jobs.pool import Pool
from app.live.scheduler import Scheduler
from app.runs.limits import Limits


@dataclass(frozen=True)
class Services:
    limits: Limits
    scheduler: Scheduler
    pool: Pool
    tables: TableFinder = no_tables


async def _services(connection: HTTPConnection) -> Services:
    services: Services = connection.state.services
    return services


Shared = Annotated[Services, Depends(_services)]
