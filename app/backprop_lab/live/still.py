"""A moment of a run, drawn for someone who is not running it."""

from typing import Any

from pydantic import ValidationError

from backprop_lab.base.errors import RefusedError, describe_errors
from backprop_lab.base.json_text import parse
from backprop_lab.calls.files import Moment, MomentRequest
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.live.messages import Open, View
from backprop_lab.live.player import Player
from backprop_lab.live.summary import Summariser
from backprop_lab.runs.limits import Limits


def moment_of(player: Player) -> Moment:
    view = player.view.model_dump(exclude={"visible"})
    view["options"] = view.pop("page")
    return Moment.model_construct(snapshot=player.snapshot(), view=view)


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
