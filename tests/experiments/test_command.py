import json

import pytest

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.table import no_tables
from backprop_lab.experiments.command import run_command
from backprop_lab.exports.run_file import RunFile
from backprop_lab.runs.limits import Limits
from tests.support.run_files import open_run_file
from tests.support.runs import flat, run_of

XOR = {"data": {"builtin": "xor"}}


@pytest.fixture
def command(tmp_path, capsys):
    def run(document, epochs=None, data=None, out=None, encoding="utf-8"):
        path = tmp_path / "spec.json"
        path.write_text(document if isinstance(document, str) else json.dumps(document), encoding)
        run_command(path, epochs, data, out, Limits(), no_tables)
        printed = capsys.readouterr()
        assert "epoch" in printed.err
        return json.loads(printed.out)

    return run


@pytest.mark.parametrize(
    ("document", "option", "epochs"),
    [
        (XOR, None, 100),
        (XOR | {"epochs": 4}, None, 4),
        ({"spec": XOR, "epochs": 5}, None, 5),
        ({"spec": XOR, "epochs": 5}, 0, 0),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_prints_the_bits_of_a_plain_run(command, document, option, epochs, encoding):
    report = command(document, option, encoding=encoding)
    assert (report["status"], report["epoch"]) == ("done", epochs)
    assert (flat(report["theta"]) == run_of(XOR, epochs).theta).all()


def test_it_trains_on_a_table_and_saves_a_file_that_holds_it(command, tmp_path):
    data, out = tmp_path / "sizes.csv", tmp_path / "run.json"
    data.write_text("kind,size\n" + "".join(f"{'ab'[n % 2]},{n % 2 + n / 99}\n" for n in range(40)))
    report = command({"data": {"target": "kind"}}, 30, data, out)
    run, table = open_run_file(RunFile.model_validate_json(out.read_bytes()))
    assert (report["test_accuracy"], table.rows) == (1, 40)
    assert (flat(report["theta"]) == run.theta).all()


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ("{", "not JSON: .* line 1"),
        ("[]", "must hold a spec"),
        ({"snapshot": {}}, "a saved run"),
        ({"netwrok": {}}, "spec.netwrok: there is no such field"),
        ({"spec": {}, "epochs": -1}, "epochs: "),
        ({"network": {"output": "softmax"}}, "network.output: "),
    ],
)
def test_an_error_is_one_line(command, document, cause):
    with pytest.raises(RefusedError, match=rf"^.*{cause}.*\Z"):
        command(document)


def test_bad_paths_are_found_before_training(command, tmp_path, capsys):
    with pytest.raises(RefusedError, match=r"none\.csv: No such file"):
        command({}, data=tmp_path / "none.csv")
    with pytest.raises(RefusedError, match="folder that exists"):
        command({}, out=tmp_path / "none" / "run.json")
    assert capsys.readouterr().err == ""
