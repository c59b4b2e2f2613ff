"""Refuses a misspelt query parameter, which would otherwise give the default in silence."""

from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from fastapi.requests import HTTPConnection

from backprop_lab.base.errors import RefusedError


async def require_known_parameters(connection: HTTPConnection) -> None:
    route = connection.scope["route"]
    # Links to pages often gain parameters on their way.
    if not (connection.query_params and route.path.startswith("/api/")):
        return
    known = [p.alias for p in get_flat_params(route.dependant) if isinstance(p.field_info, Query)]
    if known and (unknown := connection.query_params.keys() - known):
        cause = f"this call has no parameter {min(unknown)[:60]!r}; it takes {', '.join(known)}"
        raise RefusedError("query", cause)
