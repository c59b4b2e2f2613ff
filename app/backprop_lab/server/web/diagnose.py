"""The REST call that names the mistake in a learner's gradient."""

from fastapi import APIRouter, Request, Response

from backprop_lab.server.web.bodies import JSON, Working
from backprop_lab.server.web.openapi import ERRORS, json_body
from backprop_lab.teaching.diagnosis.diagnose import DiagnoseRequest, diagnose_body
from backprop_lab.teaching.diagnosis.explanation import Diagnosis

router = APIRouter(prefix="/api", tags=["Your own gradient"], responses=ERRORS)

EXAMPLE = {
    "spec": {
        "data": {"x": [[0.5, -0.8]], "y": [[1]]},
        "network": {"theta": [[[0.3, -0.6, 0.9]]]},
    },
    "gradient": "dW1 = [[0.3363 -0.5381]]\ndb1 = [0.6726]",
}


@router.post(
    "/diagnose", response_model=Diagnosis, openapi_extra=json_body(DiagnoseRequest, EXAMPLE)
)
async def diagnose_gradient(request: Request, workers: Working) -> Response:
    """Whether a gradient is right, and if not, what the code that gave it must have computed.

    Each of `entries` is a matrix, a row and a column, from 0; column 0 is the bias. `hidden`
    lists the mistakes that this case, or so few digits, cannot reveal.

    `given` is in the shape of Θ. Where that took transposing, `transposed` lists the matrices and
    `pasted` has the arrays untouched. The verdict is `ambiguous` if a square matrix leaves it open
    whether that is a convention or a bug.
    """
    # Always by a worker: the search is too long for the event loop, however small the problem.
    return Response(
        await workers.on_body_elsewhere(diagnose_body, await request.body()), media_type=JSON
    )
