"""The pages, and the health check."""

import re
from functools import cache
from typing import Any
from urllib.parse import urljoin

from fastapi import APIRouter
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.types import Receive, Scope, Send

from backprop_lab.server.web.assets import FILES, STATIC_PATH, TEMPLATES
from backprop_lab.server.web.catalogue import catalogue
from backprop_lab.server.web.guard import EMBED
from backprop_lab.server.web.services import Services, Shared
from backprop_lab.server.web.shelf import Person

router = APIRouter(include_in_schema=False)

_templates = Environment(
    loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined
)
# The menus follow the order of the tables.
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


@cache
def _modules(entry: str) -> list[str]:
    """All that a page's script imports, so that a browser need not find them a trip at a time."""
    found = [entry]
    for name in found:
        paths = re.findall(r'from "(\.[^"]+)";\r?$', FILES[name].decode(), re.MULTILINE)
        imports = dict.fromkeys(urljoin(name, path) for path in paths)
        found += [other for other in imports if other not in found]
    return found


class _Page(HTMLResponse):
    """Compressed, since the lab's has the whole catalogue in it. The API's replies are not."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await GZipMiddleware(super().__call__, compresslevel=6)(scope, receive, send)


def render(name: str, student: dict[str, Any] | None = None, **context: Any) -> HTMLResponse:
    """The page of templates/NAME.html, whose script is static/js/NAME.js."""
    usual = {"static": STATIC_PATH, "page": name, "modules": _modules(f"js/{name}.js")}
    page = _templates.get_template(f"{name}.html").render(usual | context, student=student)
    return _Page(page, headers={"Cache-Control": "no-store" if student else "no-cache"})


def _offered(shared: Services) -> dict[str, Any]:
    return catalogue() | {"limits": shared.limits.model_dump()}


@router.get("/")
async def lab(shared: Shared, student: Person) -> HTMLResponse:
    return render("lab", student, catalogue=_offered(shared))


@router.get(EMBED)
async def embed(shared: Shared) -> HTMLResponse:
    return render("embed", catalogue=_offered(shared), static=f"../{STATIC_PATH}")


@router.get("/lessons")
async def lessons(student: Person) -> HTMLResponse:
    return render("lessons", student)


@router.get("/docs")
async def api_docs() -> HTMLResponse:
    return render("api")


@router.get("/healthz")
async def health() -> dict[str, str]:
    return {"status": "ok"}
