"""Files out of a run, and back in."""

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool

from backprop_lab.base.json_text import to_json
from backprop_lab.calls import files
from backprop_lab.calls.steps import StepCall
from backprop_lab.explain.solution import SolutionRequest, solution_report
from backprop_lab.exports.loading.chains import Orientation
from backprop_lab.exports.loading.fitting import FitRequest, Fitted
from backprop_lab.exports.loading.reading import Weights
from backprop_lab.exports.run_file import RunFile
from backprop_lab.live.still import draw_still
from backprop_lab.server.accounts.weight import BYTES_A_CHARACTER, weight_of_json
from backprop_lab.server.web.access import writer
from backprop_lab.server.web.bodies import JSON, Working, answer
from backprop_lab.server.web.openapi import ERRORS, XOR, json_body
from backprop_lab.server.web.services import Shared

router = APIRouter(prefix="/api", tags=["Sharing and exporting"], responses=ERRORS)

BYTES = "application/octet-stream"
FIT_EXAMPLE = {
    "spec": {"data": {"builtin": "xor"}, "network": {"theta": [[[0.5, 1, -1]]]}},
    "inputs": {"mean": [0.5], "spread": [0.5]},
}


@router.post(
    "/exports/run", response_model=RunFile, openapi_extra=json_body(files.MomentRequest, XOR)
)
async def export_run(request: Request, workers: Working) -> Response:
    """One file, with any uploaded table in it, that opens on any server."""
    return await answer(request, workers, files.write_run_file)


@router.post(
    "/exports/solution",
    response_model=dict[str, Any],
    openapi_extra=json_body(SolutionRequest, XOR),
)
async def export_solution(request: Request, workers: Working) -> Response:
    """Every neuron's and weight's working, as the tokens from which the page sets a solution."""
    return await answer(request, workers, StepCall(SolutionRequest, solution_report))


@router.post(
    "/exports/frame",
    response_class=Response,
    responses={200: {"content": {BYTES: {}}}},
    openapi_extra=json_body(files.MomentRequest, XOR),
)
async def export_frame(request: Request, workers: Working) -> Response:
    """That moment as one whole frame of the websocket's protocol, with its curve and boundary."""
    return Response(await workers.on_body(draw_still, await request.body()), media_type=BYTES)


@router.post(
    "/exports/{kind}",
    response_class=Response,
    responses={200: {"content": {BYTES: {}}}},
    openapi_extra=json_body(files.ExportRequest, XOR),
)
async def export_weights_or_script(
    kind: Literal["npz", "mat", "numpy", "pytorch"], request: Request, workers: Working
) -> Response:
    """The weights, or a script that trains on from this step."""
    export = files.EXPORTS[kind]
    # Always by a worker: the first use imports SciPy or compiles a template.
    call = StepCall(files.ExportRequest, export)
    content = await workers.on_body_elsewhere(call, await request.body())
    headers = {"Content-Disposition": f'attachment; filename="{export.filename}"'}
    return Response(content, headers=headers, media_type=BYTES)


@router.post("/imports/run", response_model=files.Moment)
async def import_run(
    file: UploadFile, request: Request, shared: Shared, workers: Working
) -> Response:
    """Gives a snapshot that this server can open. A table in the file is stored as an upload."""
    data = await file.read()
    moment, table = await workers.sized(partial(files.import_run_file, data), weight_of_json(data))
    if table:
        owner = await writer(request, shared)
        item = await run_in_threadpool(shared.store.items.add, "dataset", table, owner=owner)
        moment["snapshot"]["spec"]["data"]["upload"] = item.id
    return Response(to_json(moment), media_type=JSON)


@router.post("/imports/weights", response_model=Weights)
async def import_weights(
    file: UploadFile,
    workers: Working,
    orientation: Annotated[
        Orientation | None, Query(description="Needed only if the shapes fit either way round")
    ] = None,
) -> Response:
    """Reads Theta1, Theta2, …, or W1, b1, …, or PyTorch's or Keras's weights, from .npz,
    .safetensors or .mat, ready for a spec's `network.theta`. Nothing is unpickled."""
    data = await file.read()
    read = partial(files.read_weights_file, data, file.filename or "", orientation)
    return Response(await workers.sized(read, BYTES_A_CHARACTER * len(data)), media_type=JSON)


@router.post(
    "/imports/weights/fit", response_model=Fitted, openapi_extra=json_body(FitRequest, FIT_EXAMPLE)
)
async def fit_weights(request: Request, workers: Working) -> Response:
    """Rewrites a model's weights for the way that the lab scales that data."""
    return await answer(request, workers, files.fit_weights_to_data)
