"""A run in a few hundred bytes, for its card on the teacher's wall or in My runs."""

from base64 import b64encode
from typing import Any

import numpy as np

from backprop_lab.data.builtin import BUILTINS
from backprop_lab.engine.activations import ACTIVATIONS
from backprop_lab.engine.evaluation import Chunks
from backprop_lab.engine.optimisers import OPTIMISERS
from backprop_lab.live.frames import PLANE_UP_TO_INPUTS
from backprop_lab.live.pictures import signed_bytes
from backprop_lab.live.plane import Plane, default_axes
from backprop_lab.live.player import Player
from backprop_lab.runs.history import EPOCH, TRAIN
from backprop_lab.runs.run import Run
from backprop_lab.runs.spec import BuiltInData

SIDE, CURVE_POINTS = 24, 30


def _settings(run: Run) -> str:
    spec, architecture = run.problem.spec, run.problem.architecture
    data = BUILTINS[spec.data.builtin].label if isinstance(spec.data, BuiltInData) else "Own data"
    shape = "-".join(map(str, architecture.sizes))
    activation = ACTIVATIONS[architecture.activations[0]].label
    optimiser = OPTIMISERS[spec.training.optimizer].label
    return f"{data} · {shape} {activation} · {optimiser} {run.stretch.tuning.learning_rate:g}"


def _lesson(page: dict[str, str]) -> dict[str, Any] | None:
    index, steps = page.get("lesson_index", ""), page.get("lesson_steps", "")
    if not (index.isdecimal() and steps.isdecimal() and len(index + steps) < 7):
        return None
    return {
        "id": page.get("lesson", ""),
        "title": page.get("lesson_title", ""),
        "index": int(index),
        "steps": int(steps),
    }


class Summariser:
    @np.errstate(all="ignore")
    def __init__(self, player: Player) -> None:
        self.player, problem = player, player.run.problem
        self._grid: Chunks | None = None
        if len(problem.dataset.inputs) <= PLANE_UP_TO_INPUTS:
            x = Plane(problem.dataset, default_axes(problem.dataset)).grid(SIDE)
            theta = player.run.theta
            self._grid = Chunks(problem.architecture, theta, x.astype(theta.dtype))

    def _picture(self) -> dict[str, Any] | None:
        if self._grid is None:
            return None
        dataset, outputs = self.player.run.problem.dataset, self._grid.outputs()
        classes = dataset.task == "classes"
        low, high = float(dataset.y[:, 0].min()), float(dataset.y[:, 0].max())
        cells = (outputs.argmax(axis=0) % 128).astype("i1")
        if not classes:
            cells = signed_bytes(outputs[0] - (low + high) / 2, (high - low) / 2 or 1)
        data = b64encode(cells.tobytes()).decode()
        return {"rows": len(cells) // SIDE, "columns": SIDE, "classes": classes, "data": data}

    @np.errstate(all="ignore")
    def summary(self) -> dict[str, Any]:
        run = self.player.run
        figures = run.settle(rescore=False).figures
        curve = run.history.rows(until_step=run.step)[:, [EPOCH, TRAIN]]
        sample = curve[:: -(-len(curve) // CURVE_POINTS)].tolist()
        return vars(figures) | {
            "epoch": run.epoch,
            "playing": self.player.is_playing,
            "diverged": run.diverged,
            "curve": [*sample, [run.epoch, figures.train_loss]],
            "settings": _settings(run),
            "notices": [notice.title for notice in self.player.notices()],
            "lesson": _lesson(self.player.view.page),
            "picture": self._picture(),
        }
