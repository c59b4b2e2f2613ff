"""Says how to put right what pydantic found wrong. It never repeats the input."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel, Tag
from pydantic.fields import FieldInfo

Path = tuple[str, ...]

SEND_JSON = (
    "send the body as JSON, with Content-Type: application/json; "
    "that is json=… in httpx or requests, and --json in curl"
)
BY_TYPE = {
    "int_type": "give an integer, without a decimal point or quotation marks",
    "int_parsing": "give a whole number, with no commas or units",
    "float_type": "give a number, without quotation marks",
    "list_type": "give a list, in square brackets",
    "ip_any_network": "give an IP address, or a network such as 10.0.0.0/24",
}


def dotted(path: Iterable[str | int]) -> str:
    """Our unions tag their branches in angle brackets, which are no part of a field's name."""
    return ".".join(str(part)[:40] for part in path if not str(part).startswith("<"))


def _walk(kind: Any, path: Path) -> Iterator[tuple[Path, FieldInfo]]:
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield (*path, name), field
            yield from _walk(field.annotation, (*path, name))
    tags = [part.tag for part in get_args(kind) if isinstance(part, Tag)]
    for part in get_args(kind):
        yield from _walk(part, (*path, *tags))


@cache
def _fields(model: type[BaseModel] | None) -> dict[Path, FieldInfo]:
    """Every field at any depth, by the path that pydantic reports, less the indices."""
    return dict(_walk(model, ()))


def _names_in(parent: Path, fields: Iterable[Path]) -> list[str]:
    return [path[-1] for path in fields if path[:-1] == parent]


def _instead_of(wrong: Path, fields: Iterable[Path]) -> str:
    parent, name = wrong[:-1], wrong[-1][:40]
    if wrong == ("wait",):
        return "; put ?wait=true in the address"
    beside = _names_in(parent, fields)
    moved = [path for path in fields if path[-1] == name and dotted(path) != dotted(wrong)]
    spelt = [(*parent, near) for near in get_close_matches(name.lower(), beside, 1, 0.75)]
    if meant := sorted(moved, key=len) + spelt:
        where = ", at the top level" if parent and len(meant[0]) == 1 else ""
        return f"; did you mean {dotted(meant[0])}{where}?"
    return f"; choose from {', '.join(beside)}" if beside else ""


def _unreadable(given: Any) -> str:
    start = given[:200].decode("latin-1") if isinstance(given, bytes) else str(given)[:200]
    if re.match(r"$|[\w%.]+=|--+\w", start):
        return f"; {SEND_JSON}"
    if re.match(r"\s*'?\{\s*['\w]", start):
        return "; names and text need double quotation marks"
    return ""


def advice(error: Mapping[str, Any], model: type[BaseModel] | None) -> str:
    kind, place, given = error["type"], error["loc"], error.get("input")
    path, fields = tuple(part for part in place if isinstance(part, str)), _fields(model)
    message = str(error["msg"]).removeprefix("Value error, ")[:300]
    if kind == "extra_forbidden":
        return f"there is no such field{_instead_of(path, fields)}"
    if kind == "missing":
        about = (fields[path].description or "") if path in fields else ""
        return " ".join(["it is required.", *about.split()]).rstrip(".")
    if kind == "json_invalid":
        return message + _unreadable(given)
    if kind == "model_type" and isinstance(given, str) and given.startswith("{"):
        return "this JSON was encoded twice; send the object itself, not its text"
    if kind == "model_type" and (names := _names_in(path, fields)):
        return f"give an object, whose fields may be {', '.join(names)}"
    if kind == "list_type" and place and isinstance(place[-1], int):
        return "each row must be a list of its own, as in [[0], [1]]"
    if kind in ("too_long", "too_short"):
        most, least = (error["ctx"].get(name) for name in ("max_length", "min_length"))
        return f"give at most {most:,} items" if most else f"give {least:,} or more items"
    return BY_TYPE.get(kind, message)
