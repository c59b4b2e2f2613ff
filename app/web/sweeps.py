"""Sweeps: every combination of a grid of settings, trained by a worker and stored."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Response

from app.experiments.sweep_task import SweepTask
from app.jobs import views
from app.jobs.kinds import SWEEP
from app.runs.snapshot import Snapshot
from app.web.bodies import JSON, Working, csv_response
from app.web.jobs import JobRoutes
from app.web.openapi import ERRORS
from app.web.replies import Curves, NewSweep, StoredSweep
from app.web.services import Shared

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
async def read_sweep_results(shared: Shared, workers: Working, id: str) -> Response:
    """A line for each combination."""
    return csv_response(
        await shared.queue.view(SWEEP, id, SweepTask.results_csv, workers.sized), "results"
    )


@router.get("/{id}/histories", response_model=list[Curves])
async def read_sweep_histories(shared: Shared, workers: Working, id: str) -> Response:
    """The loss curves of each combination, in the order of `results`."""
    return Response(
        await shared.queue.view(SWEEP, id, views.histories, workers.sized), media_type=JSON
    )


@router.get("/{id}/{index}/snapshot", response_model=Snapshot)
async def read_sweep_snapshot(
    shared: Shared, workers: Working, id: str, index: Annotated[int, Path(ge=0)]
) -> Response:
    """One row of `results`, counted from 0, in the form that the lab opens."""
    view = partial(views.row_snapshot, index=index)
    return Response(await shared.queue.view(SWEEP, id, view, workers.sized), media_type=JSON)
