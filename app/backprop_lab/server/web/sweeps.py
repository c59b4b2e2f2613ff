"""Sweeps: every combination of a grid of settings, trained by a worker and stored."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Response

from backprop_lab.experiments.sweep import Sweep
from backprop_lab.runs.snapshot import Snapshot
from backprop_lab.server.jobs.kinds import SWEEP
from backprop_lab.server.web.bodies import JSON, csv_response
from backprop_lab.server.web.jobs import JobRoutes, Viewer
from backprop_lab.server.web.openapi import ERRORS
from backprop_lab.server.web.replies import Curves, NewSweep, StoredSweep

EXAMPLE = {
    "spec": {"data": {"builtin": "moons"}},
    "epochs": 50,
    "grid": {"seed": [0, 1], "training.learning_rate": [0.1, 1]},
}

router = APIRouter(prefix="/api/sweeps", tags=["Sweeps"], responses=ERRORS)
JobRoutes(SWEEP, StoredSweep, NewSweep, EXAMPLE).add_to(router)


@router.get(
    "/{id}/results.csv",
    response_class=Response,
    responses={200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
)
async def read_sweep_results(view: Viewer) -> Response:
    """A line for each combination."""
    return csv_response(await view(SWEEP, Sweep.results_csv), "results")


@router.get("/{id}/histories", response_model=list[Curves])
async def read_sweep_histories(view: Viewer) -> Response:
    """The loss curves of each combination, in the order of `results`."""
    return Response(await view(SWEEP, Sweep.histories), media_type=JSON)


@router.get("/{id}/{index}/snapshot", response_model=Snapshot)
async def read_sweep_snapshot(view: Viewer, index: Annotated[int, Path(ge=0)]) -> Response:
    """One row of `results`, counted from 0, in the form that the lab opens."""
    return Response(await view(SWEEP, partial(Sweep.snapshot, index=index)), media_type=JSON)
