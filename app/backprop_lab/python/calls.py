"""The calls. A spec is the REST API's, as a dict; wherever that has rows, an array will do."""

from os import PathLike
from pathlib import Path
from typing import Any

from backprop_lab.data.tables.table import no_tables
from backprop_lab.engine.gradient_check import EPSILON
from backprop_lab.experiments.progress_bar import finish
from backprop_lab.experiments.requests import RunRequest, SweepRequest
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.experiments.sweep import Sweep
from backprop_lab.python import results
from backprop_lab.python.arguments import LIMITS, Fields, like_the_server, request_of
from backprop_lab.python.run import Run, from_file
from backprop_lab.runs.reports import CheckRequest, StepRequest, check_report, trace_report
from backprop_lab.teaching.diagnosis.diagnose import DiagnoseRequest, examine


@like_the_server()
def train(spec: Fields | None = None, epochs: int = 100) -> Run:
    """Trains a network. With no spec, it is the one that the lab opens with."""
    request = request_of(RunRequest, spec, epochs=epochs)
    return Run(SingleRun(request, LIMITS, no_tables), no_tables, request.epochs)


def load(path: str | PathLike[str]) -> Run:
    """The run in a run file, at the step where it was saved."""
    return from_file(Path(path).read_bytes())


@like_the_server()
def trace(spec: Fields | None = None) -> results.Trace:
    """Every number of the first step. In `z`, `a` and `delta`, a row is an example."""
    request = request_of(StepRequest, spec)
    return results.Trace(trace_report(request.open(LIMITS, no_tables), request))


@like_the_server()
def gradient_check(spec: Fields | None = None, epsilon: float = EPSILON) -> results.GradientCheck:
    """The first step's gradient beside central differences, with a verdict for each layer."""
    request = request_of(CheckRequest, spec, epsilon=epsilon)
    return results.GradientCheck(check_report(request.open(LIMITS, no_tables), request))


@like_the_server()
def sweep(spec: Fields | None, grid: Fields, epochs: int = 100) -> results.Sweep:
    """Trains every combination of `grid`, which maps a field's dotted path to its values."""
    request = request_of(SweepRequest, spec, grid=grid, epochs=epochs)
    finish(work := Sweep(request, LIMITS, no_tables), request.epochs)
    return results.Sweep({"status": work.status, "epochs": request.epochs} | work.report())


@like_the_server()
def diagnose(spec: Fields, gradient: Any, **options: Any) -> results.Diagnosis:
    """Names the mistake in a gradient, given as matrices, as one vector or as printed text.

    `options` are the REST call's other fields: `handout`, `notation` and `conventions`.
    """
    request = request_of(DiagnoseRequest, spec, gradient=gradient, **options)
    return results.Diagnosis(examine(request, LIMITS).model_dump())
