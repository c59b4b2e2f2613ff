"""Documents the routes that read their own bodies, so that a worker process can parse them."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

REFERENCE = "#/components/schemas/{model}"
XOR = {"spec": {"data": {"builtin": "xor"}, "network": {"hidden": [2], "activation": "sigmoid"}}}
"""The example of a body that takes a spec."""
BODY_LIMIT = "x-max-body-bytes"
"""In the `openapi_extra` of a route whose JSON body may be longer than most."""
_bodies: set[type[BaseModel]] = set()


class Refusal(BaseModel):
    detail: str


_MEANINGS = {
    400: "The request is malformed",
    403: "Not allowed from here, or not with this token",
    404: "There is no such item",
    409: "The item's state does not allow it",
    413: "Too large, or the server's storage is full",
    422: "A bad or over-limit request; `detail` names the field and the cause",
    429: "Too much is waiting; try again after `Retry-After` seconds",
    503: "Busy; try again after `Retry-After` seconds",
}
ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": meaning} for status, meaning in _MEANINGS.items()
}


def json_body(model: type[BaseModel], example: dict[str, Any]) -> dict[str, Any]:
    """A route's `openapi_extra`."""
    _bodies.add(model)
    content = {"schema": {"$ref": REFERENCE.format(model=model.__name__)}, "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


def add_body_schemas(app: FastAPI) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        models = sorted(_bodies, key=lambda model: model.__name__)
        _, found = models_json_schema([(m, "validation") for m in models], ref_template=REFERENCE)
        document["components"]["schemas"] |= found["$defs"]
        return document

    app.openapi = openapi  # type: ignore[method-assign]
