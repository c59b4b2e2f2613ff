"""A moment of a run, drawn for someone who is not running it."""

from typing import Any

from pydantic import ValidationError

from app.data.tables.table import TableFinder
from app.jobs.files import Moment, MomentRequest
from app.live.messages import Open, View
from app.live.player import Player
from app.live.summary import Summariser
from app.runs.errors import RefusedError, describe_errors
from app.runs.json_text import parse
from app.runs.limits import Limits
from app.runs.snapshot import take_snapshot


def moment_of(player: Player) -> Moment:
    view = player.view.model_dump(exclude={"visible"})
    view["options"] = view.pop("page")
    return Moment.model_construct(snapshot=take_snapshot(player.run, player.phase), view=view)


def view_of(seen: dict[str, Any]) -> View:
    """The part of a moment's view that frames depend on."""
    fields = {name: value for name, value in seen.items() if name in View.model_fields}
    try:
        return View.model_validate(fields | {"page": seen.get("options", {})})
    except ValidationError as error:
        raise RefusedError("view", describe_errors(error.errors(), View)) from None


def draw_still(body: bytes, limits: Limits, tables: TableFinder) -> bytes:
    """One whole frame, with the run's summary in its header."""
    request = parse(MomentRequest, body)
    view = view_of(request.view)
    command = Open(type="open", spec=request.spec, snapshot=request.snapshot, view=view)
    player = Player(command, limits, tables)
    frame = player.still(playing=False)
    frame.header["summary"] = Summariser(player).summary()
    return frame.encode()
