"""Puts the routes, the error replies and the guards together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from app.jobs.pool import Pool
from app.live.scheduler import Scheduler
from app.settings import Settings
from app.web import lab_socket, pages, steps
from app.web.assets import STATIC_PATH, static_files
from app.web.errors import HANDLERS
from app.web.guard import Guard
from app.web.services import Services


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Services]]:
        store, limits = settings.store, settings.limits
        with closing(store.database), closing(Scheduler()) as scheduler, closing(Pool()) as pool:
            yield {"services": Services(settings, limits, scheduler, pool, store, store.tables)}

    app = FastAPI(
        title="Backprop Lab",
        version=version("backprop-lab"),
        lifespan=lifespan,
        exception_handlers=HANDLERS,
        # The stock pages load scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    for module in (pages, steps, lab_socket):
        app.include_router(module.router)
    app.mount(f"/{STATIC_PATH}", static_files())
    # The guard refuses a declared length, in JSON; this also stops a body that declares none.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=settings.max_body_bytes)
    app.add_middleware(Guard, settings.allowed_host, settings.max_body_bytes)
    return app
