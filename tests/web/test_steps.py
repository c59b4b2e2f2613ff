import json

import numpy as np
import pytest

from backprop_lab.runs.snapshot import take_snapshot
from tests.support.runs import flat, run_of

ROWS = {"x": [[1, 2]], "y": [[0.3, 0.3]]}


def test_trace_of_the_default_run(http):
    trace = http.post("/api/trace", json={"spec": {}}).json()
    assert [np.shape(matrix) for matrix in trace["theta"]] == [(4, 3), (4, 5), (1, 5)]
    assert [np.shape(matrix) for matrix in trace["delta"]] == [(10, 4), (10, 4), (10, 1)]
    theta, total, gradient, after = (
        flat(trace[k]) for k in ("theta", "accumulated", "gradient", "next_theta")
    )
    assert np.array_equal(gradient, total / 10)
    assert np.array_equal(after, theta - 0.1 * gradient)
    assert trace["spec"]["training"]["loss"] == "log"


@pytest.mark.parametrize("hidden", [[4], [40, 40]], ids=["answered at once", "by a worker"])
def test_trace_of_a_snapshot(http, hidden):
    run = run_of({"network": {"hidden": hidden}, "training": {"optimizer": "adam"}}, 2)
    trace = http.post("/api/trace", json={"snapshot": take_snapshot(run).model_dump()}).json()
    run.advance(run.step + 1)
    assert np.array_equal(flat(trace["next_theta"]), run.theta)


def test_gradient_check(http):
    reply = http.post(
        "/api/gradient-check", json={"spec": {"network": {"biases": "frozen"}}}
    ).json()
    assert reply["passed"]
    assert reply["relative_difference"] < 1e-6
    bias, *weights = reply["numerical"][2][0]
    assert bias is None
    assert weights == pytest.approx(reply["gradient"][2][0][1:])


@pytest.mark.parametrize("path", ["/api/gradient-check", "/api/gradient-check/study"])
def test_a_check_that_cannot_tell_does_not_pass(http, path):
    spec = {"training": {"mistakes": ["penalty_halved"], "l2": 0.1}}
    for epsilon, outcome in (1e-12, "inconclusive"), (1e-4, "failed"), (1, "inconclusive"):
        reply = http.post(path, json={"spec": spec, "epsilon": epsilon}).json()
        assert not reply["passed"]
        assert reply["outcome"] == outcome


@pytest.mark.parametrize("path", ["/api/trace", "/api/gradient-check"])
@pytest.mark.parametrize(
    ("spec", "field", "cause"),
    [
        ({"netwrok": {}}, "netwrok", "no such field"),
        ({"network": {"activation": "swish"}}, "network.activation", "'silu'"),
        ({"network": {"activation": ["tanh"]}}, "network.activation", "2 hidden layers"),
        ({"network": {"hidden": [0]}}, "network.hidden.0", "greater than"),
        ({"network": {"hidden": [5000]}}, "network.hidden", "1,024"),
        ({"network": {"output": "softmax"}}, "network.output", "one unit"),
        ({"network": {"theta": [[[1, 2]]]}}, "network.theta.0", "1 × 3"),
        ({"network": {"init_scale": 1e200, "activation": "linear"}}, "spec", "overflows"),
        (
            {"network": {"output": "linear"}, "training": {"loss": "log"}},
            "training.loss",
            "probability",
        ),
        (
            {"data": {"builtin": "wave"}, "training": {"loss": "log"}},
            "training.loss",
            "between 0 and 1",
        ),
        ({"data": ROWS, "network": {"output": "softmax"}}, "network.output", "add up to 1"),
        ({"data": {"features": ["x3"]}}, "data.features", "x3"),
        ({"data": {"x": [[1, 2], [3]], "y": [[0], [1]]}}, "data.x", "row 2"),
        ({"data": {"x": [[1]], "y": [[0], [1]]}}, "data", "y has 2"),
        (
            {"data": {"x": [[1e300]], "y": [[0]]}, "training": {"precision": "float32"}},
            "data",
            "float32",
        ),
        ({"training": {"learning_rate": float("nan")}}, "training.learning_rate", "finite"),
        ({"training": {"batch_size": True}}, "training.batch_size", "integer"),
    ],
)
def test_a_bad_spec_is_refused_with_its_field_and_cause(http, path, spec, field, cause):
    reply = http.post(
        path, content=json.dumps({"spec": spec}), headers={"content-type": "application/json"}
    )
    assert reply.status_code == 422
    assert f"{field}: " in reply.json()["detail"]
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b"[" * 100_000])
def test_a_body_that_is_not_a_request(http, body):
    reply = http.post("/api/trace", content=body)
    assert reply.status_code == 422
    assert reply.json()["detail"]
