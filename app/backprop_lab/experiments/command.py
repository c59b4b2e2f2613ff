"""`backprop-lab run`: one run, with no server."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from backprop_lab.base.errors import RefusedError, describe_errors
from backprop_lab.base.json_text import from_json, to_json
from backprop_lab.data.tables.errors import TableError
from backprop_lab.data.tables.table import TableFinder
from backprop_lab.experiments.progress_bar import finish
from backprop_lab.experiments.requests import RunRequest
from backprop_lab.experiments.single_run import SingleRun
from backprop_lab.exports.run_file import make_run_file
from backprop_lab.runs.limits import Limits


def _read_request(path: Path) -> dict[str, Any]:
    try:
        # Unlike `from_json`, this reads the byte-order marks and UTF-16 of Windows programs.
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise RefusedError(str(path), f"it is not JSON: {error}") from None
    if not isinstance(document, dict):
        raise RefusedError(str(path), 'it must hold a spec, or {"spec": …, "epochs": …}')
    if "snapshot" in document:
        cause = "this is a saved run, which the lab opens; give a spec, such as its snapshot.spec"
        raise RefusedError(str(path), cause)
    if "spec" in document:
        return document
    return {"spec": document} | ({"epochs": document.pop("epochs")} if "epochs" in document else {})


def _use_table(document: dict[str, Any], path: Path, limits: Limits) -> TableFinder:
    """Makes the file the spec's upload."""
    from backprop_lab.data.tables.reading import ReadOptions, read_table

    limits.require("max_upload_bytes", path.stat().st_size, str(path))
    most = limits.max_examples, limits.max_upload_bytes
    try:
        table = read_table(path.read_bytes(), path.name, ReadOptions(), *most).table
    except TableError as error:
        raise RefusedError(str(path), str(error)) from None
    spec = document["spec"]
    if isinstance(spec, dict) and isinstance(data := spec.setdefault("data", {}), dict):
        if data.keys() & {"builtin", "x", "y"}:
            raise RefusedError("spec.data", "it names other data; leave that out to use a table")
        data["upload"] = table.digest
    return lambda _: table


def run_command(
    spec_path: Path,
    epochs: int | None,
    data_path: Path | None,
    out_path: Path | None,
    limits: Limits,
    tables: TableFinder,
) -> None:
    """Prints the run's report."""
    try:
        document = _read_request(spec_path) | ({} if epochs is None else {"epochs": epochs})
        if data_path:
            tables = _use_table(document, data_path, limits)
        request = RunRequest.model_validate(document)
        if out_path and (out_path.is_dir() or not out_path.parent.is_dir()):
            raise RefusedError(str(out_path), "it must name a file in a folder that exists")
        single = SingleRun(request, limits, tables)
        finish(single, request.epochs, quiet_seconds=0)
        report = {"status": single.status} | single.report()
        # As ASCII, which any console can print.
        plain = from_json(to_json(report))
        print(json.dumps(plain))
        if out_path:
            file = make_run_file(single.snapshot(), tables, {})
            out_path.write_text(file.model_dump_json(), "utf-8")
    except ValidationError as error:
        raise RefusedError("", describe_errors(error.errors(), RunRequest)) from None
    except OSError as error:
        raise RefusedError(error.filename or "output", str(error.strerror)) from None
