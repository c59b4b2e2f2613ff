"""Runs that are trained by a worker and stored."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from backprop_lab.calls import stored
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.runs.snapshot import Snapshot
from backprop_lab.server.accounts.weight import weight_of_json
from backprop_lab.server.jobs.kinds import RUN
from backprop_lab.server.jobs.stored_jobs import ContinueRequest
from backprop_lab.server.web.access import Token, Writer
from backprop_lab.server.web.bodies import JSON, Working, csv_response
from backprop_lab.server.web.jobs import JobRoutes, Viewer, Wait
from backprop_lab.server.web.openapi import ERRORS, json_body
from backprop_lab.server.web.replies import HistoryRow, NewRun, Predictions, StepTrace, StoredRun
from backprop_lab.server.web.services import Shared

EXAMPLE = {"spec": {"data": {"builtin": "moons"}, "network": {"hidden": [6]}}, "epochs": 100}

router = APIRouter(prefix="/api/runs", tags=["Runs"], responses=ERRORS)


def _links(request: Request, id: str) -> dict[str, str]:
    return {"lab_url": f"{request.base_url}#run={id}"}


_routes = JobRoutes(RUN, StoredRun, NewRun, EXAMPLE, _links)
_routes.add_to(router)


@router.post(
    "/{id}/continue",
    status_code=202,
    response_model=StoredRun,
    response_description="Accepted",
    responses={200: {"model": StoredRun, "description": "Finished"}},
    openapi_extra=json_body(ContinueRequest, {"epochs": 50}),
)
async def continue_run(
    request: Request,
    shared: Shared,
    workers: Working,
    id: str,
    token: Token,
    _: Writer,
    wait: Wait = False,
) -> Response:
    """Trains a run that has stopped for more epochs, just as if it had never stopped."""
    await shared.queue.extend(id, token, await request.body(), workers)
    return await _routes.reply(request, shared, id, wait, 202)


@router.get(
    "/{id}/history",
    response_model=list[HistoryRow],
    responses={200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
)
async def read_run_history(view: Viewer, format: Literal["json", "csv"] = "json") -> Response:
    """The loss at every epoch from 0. A run of over 10,000 keeps its highs and lows."""
    if format == "csv":
        return csv_response(await view(RUN, SingleRun.history_csv), "history")
    return Response(await view(RUN, SingleRun.history), media_type=JSON)


@router.get("/{id}/trace", response_model=StepTrace)
async def read_run_trace(
    view: Viewer,
    step: Annotated[int | None, Query(ge=0, description="By default, the latest.")] = None,
) -> Response:
    """Every number of the step that follows that many updates."""
    # An earlier step is trained again from the start, which can be long however small the run is.
    trace = await view(RUN, partial(stored.trace, step=step), is_long=bool(step))
    return Response(trace, media_type=JSON)


@router.get("/{id}/snapshot", response_model=Snapshot)
async def read_run_snapshot(view: Viewer) -> Response:
    """The run as it stands, in the form that the lab opens."""
    return Response(await view(RUN, SingleRun.snapshot), media_type=JSON)


@router.post(
    "/{id}/predict",
    response_model=Predictions,
    openapi_extra=json_body(stored.PredictRequest, {"rows": [{"x1": 0.5, "x2": -1}]}),
)
async def predict_rows(request: Request, view: Viewer) -> Response:
    """What the network says about new rows, given in the data's own columns and units."""
    body = await request.body()
    predictions = await view(RUN, partial(stored.predictions, body=body), weight_of_json(body))
    return Response(predictions, media_type=JSON)
