"""Puts the routes, the error replies and the guards together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version

from fastapi import Depends, FastAPI

from backprop_lab.server.classroom.hub import Hub
from backprop_lab.server.jobs.pool import Pool
from backprop_lab.server.jobs.queue import Queue
from backprop_lab.server.jobs.runner import Budget
from backprop_lab.server.labs.scheduler import Scheduler
from backprop_lab.server.settings import Settings
from backprop_lab.server.store.screens import Screens
from backprop_lab.server.web import (
    assets,
    checker,
    class_pages,
    classes,
    datasets,
    diagnose,
    exports,
    lab_socket,
    lessons,
    links,
    pages,
    runs,
    shelf,
    steps,
    students,
    sweeps,
    teacher,
)
from backprop_lab.server.web.admission import Admission
from backprop_lab.server.web.errors import HANDLERS
from backprop_lab.server.web.guard import Guard
from backprop_lab.server.web.openapi import add_body_schemas
from backprop_lab.server.web.queries import require_known_parameters
from backprop_lab.server.web.services import Services

# The API's reference lists the routes in this order.
PAGES = assets, pages, class_pages
CALLS = steps, diagnose, checker, lessons, datasets, runs, sweeps, exports, links
CLASSROOM = teacher, classes, students, shelf


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Services]]:
        store, limits = settings.store, settings.limits
        ledger, tables = settings.new_ledger(), store.tables
        budget = Budget(settings.max_job_seconds, settings.max_job_bytes, limits)
        with (
            closing(store.database),
            closing(Scheduler()) as scheduler,
            closing(Pool(settings.pool_workers)) as pool,
            closing(Queue(store, budget, settings.job_workers)) as queue,
            closing(Hub(Screens(store.database, store.shelves), limits, tables)) as hub,
        ):
            shared = Services(settings, limits, ledger, scheduler, pool, queue, store, tables, hub)
            yield {"services": shared}

    app = FastAPI(
        title="Backprop Lab",
        version=version("backprop-lab"),
        lifespan=lifespan,
        exception_handlers=HANDLERS,
        dependencies=[Depends(require_known_parameters)],
        # The stock pages load scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.state.stopping = False
    for module in *PAGES, *CALLS, *CLASSROOM, lab_socket:
        app.include_router(module.router)
    add_body_schemas(app)
    app.add_middleware(Admission)
    app.add_middleware(Guard, settings)
    return app
