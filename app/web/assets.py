"""Static files and templates: inside the package when installed, beside it in a checkout."""

import mimetypes
from hashlib import sha256
from pathlib import Path
from typing import Any

from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

_PACKAGE = Path(__file__).parent.parent
_ROOT = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parent
STATIC, TEMPLATES = _ROOT / "static", _ROOT / "templates"


def _fingerprint() -> str:
    files = sorted(path for path in STATIC.rglob("*") if path.is_file())
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:10]


# The address changes with the content, so browsers may keep files and never mix two versions.
STATIC_PATH = f"static/{_fingerprint()}"


class _Immutable(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response


def static_files() -> ASGIApp:
    # Some Windows machines call these text/plain, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("font/woff2", ".woff2")
    return GZipMiddleware(_Immutable(directory=STATIC), compresslevel=6)
