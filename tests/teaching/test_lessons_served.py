import re
import subprocess

import httpx
import pytest

from backprop_lab.base.errors import RefusedError
from backprop_lab.runs.limits import Limits
from backprop_lab.teaching.lessons.library import check_folder
from tests.support.runs import ROOT
from tests.support.server import COMMAND, Server

MANUAL = re.search(r"```toml\n(.*?)```", (ROOT / "docs/lessons.md").read_text(), re.DOTALL)[1]


def folder_with(tmp_path, text, name="01-own.toml"):
    (tmp_path / name).write_text(text)
    return tmp_path


def test_a_step_is_presented_marked_and_given_up(http):
    assert http.get("/api/lessons").json()[0]["id"] == "forward"
    url = "/api/lessons/forward/0"
    step = http.get(url, params={"seed": 2**32 - 1}).json()
    assert step["html"] != http.get(url).json()["html"]

    def answer(text):
        return http.post(url, json={"seed": 2**32 - 1, "answer": text}).json()

    trace = http.post("/api/trace", json={"spec": step["scene"]["spec"]}).json()
    row = step["scene"]["view"]["example"]
    right, wrong = answer(f"{trace['z'][0][row][0]:.2f}"), answer(f"{trace['a'][0][row][0]:.4f}")
    assert (right["correct"], right["reveal"]) == (True, {"step": 0, "phase": "forward:2"})
    assert (wrong["mistake"], wrong["answer"], wrong["reveal"]) == (
        "applied the sigmoid",
        None,
        None,
    )
    assert answer(None) == right | {"correct": False}
    assert answer(right["answer"])["correct"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("nothing/0", {"answer": "1"}, 404),
        ("forward/-1", {"answer": "1"}, 404),
        ("forward/0", {"answer": "one"}, 422),
        ("forward/0", {"answer": "1", "seed": -1}, 422),
        ("forward/0", {}, 422),
        ("forward/4", {"answer": "7"}, 422),
        ("rate/4", {"answer": "1"}, 422),
        ("backward/5", {"answer": "no numbers"}, 422),
    ],
)
def test_bad_requests_are_refused_in_words(http, path, body, status):
    reply = http.post(f"/api/lessons/{path}", json=body)
    assert (reply.status_code, type(reply.json()["detail"])) == (status, str)


def test_a_teachers_lesson_is_served_last_with_its_html_as_text(tmp_path):
    folder = folder_with(tmp_path, MANUAL.replace("The output is", "<b>The</b> output is"))
    with Server("--lessons-dir", str(folder)) as server:
        assert httpx.get(f"{server.url}/api/lessons").json()[-1]["id"] == "own"
        step = httpx.get(f"{server.url}/api/lessons/own/0", timeout=60).json()
    assert "&lt;b&gt;The" in step["html"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("title =", "title", r"line 1"),
        ("heading =", "headline =", r"step 1, headline: there is no such field"),
        ('"step", ', '"stop", ', r"step 1, show"),
        ('"cost"', '"backward:9"', r"step 1, seed 0: phase: there is no phase"),
        ("{{ a(3,1) }}", "{{ a(3,0) }}", r"step 1, seed 0: “a\(3,0\)”: there is no unit 0"),
        ("{{ a(3,1) }}", "{{ b }}", r"b is not among the step's values"),
        ("{{ a(3,1) }}", "{{ a(3,1).real }}", r"Attribute is not available"),
        ("{{ a(3,1) }}", "{{ a(3,1,run='x') }}", r"there is no run “x”"),
        ("{{ a(3,1) }}", "{{ 1 / 0 }}", r"division by zero"),
        ('"sigmoid"', '"sigmod"', r"step 1, seed 0: .*network.activation"),
        ("delta(3,1) < 0", "delta(3,1) > 0", r"the claim “delta\(3,1\) > 0” is false"),
        ('"y(1) - a(3,1)"', '"delta(3,1)"', r"“y − a” .* cannot be told from the right one"),
    ],
)
def test_a_fault_is_named_with_its_file_and_step(tmp_path, old, new, cause):
    assert old in MANUAL
    with pytest.raises(RefusedError, match=rf"01-own\.toml: .*{cause}"):
        check_folder(folder_with(tmp_path, MANUAL.replace(old, new)), Limits())


SHOW = 'show = ["step", "back"]'


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (SHOW, 'options = { unit = "epochs" }', r'options.unit: .* “epochs”; use "phase", '),
        (SHOW, 'options = { pace = "50" }', r"options.pace: .* “50”"),
        (SHOW, 'options = { log = "0" }', r"options.log: .* “0”"),
        (SHOW, 'options = { digits = "1" }', r"options.digits: .* “1”"),
        (SHOW, 'options = { last_epoch = "1,000" }', r"options.last_epoch: “1,000”"),
        (SHOW, 'show = ["shuffle"]', r"show: the page has no “shuffle”"),
        ("{{ a(3,1) }}, and the target is {{ y(1) }}", "{{ a(3,1) }", r"“\{\{ a.*shown as it is"),
        ("At the output", "At {{ y(1) }}", r"“\{\{ y.*shown as it is"),
        ("delta(3,1) < 0", "delta(3,1)", r"the claim .* tests nothing"),
        pytest.param(
            "delta(3,1) < 0",
            "y = 1",
            r"“y = 1” is not one expression",
            marks=pytest.mark.filterwarnings("ignore:Assignment"),
        ),
    ],
)
def test_an_oversight_fails_the_check_but_only_warns_a_server(tmp_path, caplog, old, new, cause):
    assert old in MANUAL
    folder, cause = folder_with(tmp_path, MANUAL.replace(old, new)), rf"own\.toml: step 1, {cause}"
    with pytest.raises(RefusedError, match=cause):
        check_folder(folder, Limits())
    assert check_folder(folder, Limits(), every_seed=False) == 1
    assert re.search(cause, caplog.text)


def test_the_command_checks_a_folder_and_the_server_will_not_start_on_a_bad_one(tmp_path):
    def command(*arguments):
        return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, timeout=60)

    assert "Checked 1 lesson," in command("check-lessons", folder_with(tmp_path, MANUAL)).stdout
    folder_with(tmp_path, MANUAL, "forward.toml")
    ended = command("--lessons-dir", tmp_path, "--port", "0", "--data-dir", tmp_path / "data")
    assert ended.returncode == 1
    assert "forward.toml: there is already a lesson “forward”" in ended.stderr
