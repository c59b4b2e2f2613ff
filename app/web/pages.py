"""The pages, and the health check."""

from functools import cache

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.web.assets import STATIC, STATIC_PATH, TEMPLATES
from app.web.catalogue import catalogue
from app.web.services import Shared

router = APIRouter(include_in_schema=False)

_templates = Environment(
    loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined
)
# The menus follow the order of the tables.
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


@cache
def _modules() -> list[str]:
    """Named up front, so that a browser does not find them one round trip at a time."""
    return sorted(path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*.js"))


@router.get("/")
async def lab(shared: Shared) -> HTMLResponse:
    page = _templates.get_template("lab.html").render(
        static=STATIC_PATH,
        modules=_modules(),
        catalogue=catalogue() | {"limits": shared.limits.model_dump()},
    )
    return HTMLResponse(page, headers={"Cache-Control": "no-cache"})


@router.get("/healthz")
async def health() -> dict[str, str]:
    return {"status": "ok"}
