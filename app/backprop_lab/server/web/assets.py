"""Static files and templates: inside the package when installed, at the top of a checkout."""

import gzip
from functools import cache
from hashlib import sha256
from mimetypes import MimeTypes
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

_PACKAGE = Path(__file__).parents[2]
_ROOT = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1]
STATIC, TEMPLATES = _ROOT / "static", _ROOT / "templates"

# They are served from memory, since a class that opens the lab asks for thousands at once.
FILES = {
    path.relative_to(STATIC).as_posix(): path.read_bytes()
    for path in sorted(STATIC.rglob("*"))
    if path.is_file()
}
# The address changes with the content, so browsers may keep files and never mix two versions.
STATIC_PATH = f"static/{sha256(b''.join(FILES.values())).hexdigest()[:10]}"
HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}

# Not the system's table: some Windows machines call scripts text/plain, which browsers refuse.
_types = MimeTypes()
_types.add_type("text/javascript", ".js")
_types.add_type("font/woff2", ".woff2")

router = APIRouter(include_in_schema=False)


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(FILES[name], 6)


@router.get(f"/{STATIC_PATH}/{{name:path}}")
async def static_file(name: str, request: Request) -> Response:
    if name not in FILES:
        raise HTTPException(404)
    kind = _types.guess_type(name)[0]
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return Response(_compressed(name), 200, HEADERS | {"Content-Encoding": "gzip"}, kind)
    return Response(FILES[name], 200, HEADERS, kind)
