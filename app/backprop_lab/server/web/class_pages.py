"""The pages for joining, teaching and projecting a class, and the way in that they show."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, HttpUrl

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.builtin import BUILTINS
from backprop_lab.server.network import is_loopback, student_hosts
from backprop_lab.server.web import pages
from backprop_lab.server.web.checker import CHOICES
from backprop_lab.server.web.identity import Taught
from backprop_lab.server.web.services import Shared
from backprop_lab.server.web.shelf import Person

router = APIRouter(include_in_schema=False)

MAX_ADDRESS = 400


class Invitation(BaseModel):
    address: str
    """As short as a browser will accept it."""
    qr: str
    """An SVG picture of the address and the code, as a data URL."""
    reachable: bool
    host: str
    """The host in `address`."""
    choices: dict[str, str]
    """The hosts that the teacher may choose among, if there are several, with adapters' names."""


def _is_local(host: str) -> bool:
    return is_loopback(host) or host.strip("[]") in ("0.0.0.0", "::")


@router.get("/class")
async def join_page(student: Person) -> HTMLResponse:
    return pages.render("class", student)


@router.get("/teach")
def teach_page(shared: Shared) -> HTMLResponse:
    lessons = {lesson.id: lesson.title for lesson in shared.lessons.values()}
    data = {name: entry.label for name, entry in BUILTINS.items() if entry.task != "regression"}
    return pages.render("teach", choices=CHOICES | {"lessons": lessons, "data": data})


@router.get("/projector")
async def projector_page() -> HTMLResponse:
    return pages.render("projector")


@router.get("/api/classes/{class_id}/invitation")
def invitation(
    taught: Taught, page: HttpUrl, shared: Shared, request: Request, chosen: str = ""
) -> Invitation:
    """`page` is the page for joining as the teacher's browser sees it, through any proxy.

    `chosen` is one of an earlier reply's choices. It is passed over if the machine has lost it.
    """
    import segno

    address, seen = str(page), page.host or ""
    if len(address) > MAX_ADDRESS:
        raise RefusedError("page", f"it is longer than {MAX_ADDRESS} characters")
    hosts = student_hosts(shared.settings.host)
    # The link that the server prints brings a teacher at this machine in by an adapter's address.
    is_own = seen in hosts and request.client and request.client.host == seen.strip("[]")
    if not (is_own or _is_local(seen)):
        hosts = {seen: ""}
    host = next(host for host in (chosen, seen, *hosts) if host in hosts)
    address = address.replace(seen, host, 1)
    qr = segno.make_qr(f"{address}#code={taught.code}", error="m")
    return Invitation(
        address=address.removeprefix("http://"),
        qr=qr.svg_data_uri(light="white", omitsize=True),
        reachable=not _is_local(host),
        host=host,
        choices=hosts if len(hosts) > 1 else {},
    )
