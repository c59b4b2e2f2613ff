"""One run shown to many clients, drawn once for them all."""

from backprop_lab.calls.files import Moment
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.live.messages import Open
from backprop_lab.live.player import Player
from backprop_lab.live.still import view_of
from backprop_lab.runs.limits import Limits

UNCHANGING = ("setup", "plane", "point_rows", "point_places", "point_targets")


class Feed:
    def __init__(self) -> None:
        self.version = 0
        self._scenery: object = None
        """What the UNCHANGING parts of a frame depend on."""
        self._scenery_since = 0
        self._whole = self._brief = b""

    @staticmethod
    def draw(
        moment: Moment, playing: bool, limits: Limits, tables: TableFinder
    ) -> tuple[object, bytes, bytes]:
        """The slow half of an update, which may run on any thread."""
        view = view_of(moment.view)
        # A viewer's page would check its own gradient, so it is shown the working instead.
        panel = "working" if view.panel == "check" else view.panel
        view = view.model_copy(update={"panel": panel})
        player = Player(Open(type="open", snapshot=moment.snapshot, view=view), limits, tables)
        frame = player.still(playing)
        frame.header["borrowed"] = view.page | {"tab": panel or "working"}
        return (player.run.problem.spec, view.axes), frame.encode(), frame.encode(UNCHANGING)

    def show(self, scenery: object, whole: bytes, brief: bytes) -> None:
        self.version += 1
        if scenery != self._scenery:
            self._scenery, self._scenery_since = scenery, self.version
        self._whole, self._brief = whole, brief

    def frame_after(self, seen: int) -> bytes:
        """The newest frame, for a viewer whose last was version `seen` (0 for none)."""
        return self._brief if seen >= self._scenery_since else self._whole
