"""A sweep's progress, and its stored form: an .npz file of arrays and one JSON header."""

from dataclasses import dataclass, field, fields
from io import BytesIO
from typing import Any

import numpy as np

from backprop_lab.base.arrays import Array
from backprop_lab.base.errors import RefusedError
from backprop_lab.base.json_text import from_json, to_json
from backprop_lab.experiments.stack import StackState

VERSION = 2
ARRAYS = [item.name for item in fields(StackState) if item.name != "step"]


@dataclass(frozen=True)
class Group:
    members: Array
    """The combinations in one stack."""
    progress: StackState


@dataclass(frozen=True)
class Rerun:
    """A combination that overflowed in its stack, and is trained on its own."""

    snapshot: str
    row: dict[str, Any]


@dataclass(frozen=True)
class SweepState:
    groups: list[Group]
    reruns: dict[int, Rerun] = field(default_factory=dict)
    version: int = VERSION
    """That of the release which began it. Version 1 reads its spec as 0.1.0 did."""

    def to_bytes(self) -> bytes:
        header = {
            "version": self.version,
            "groups": [{"members": g.members, "step": g.progress.step} for g in self.groups],
            "reruns": {str(index): rerun for index, rerun in self.reruns.items()},
        }
        text = to_json(header)
        arrays = {
            f"{name}{number}": getattr(group.progress, name)
            for number, group in enumerate(self.groups)
            for name in ARRAYS
        }
        file = BytesIO()
        np.savez(file, header=np.frombuffer(text, np.uint8), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "SweepState":
        with np.load(BytesIO(data), allow_pickle=False) as file:
            header = from_json(file["header"].tobytes())
            if header["version"] > VERSION:
                raise RefusedError("sweep", "it was saved by a newer Backprop Lab")
            groups = [
                Group(
                    np.array(group["members"]),
                    StackState(group["step"], **{name: file[f"{name}{number}"] for name in ARRAYS}),
                )
                for number, group in enumerate(header["groups"])
            ]
        reruns = {int(index): Rerun(**rerun) for index, rerun in header["reruns"].items()}
        return cls(groups, reruns, header["version"])
