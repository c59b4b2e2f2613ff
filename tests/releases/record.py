"""Stores a little of everything, as this version does, for later versions' tests to open.

From the root: python -m tests.releases.record
"""

import json
import subprocess
from importlib.metadata import version
from pathlib import Path

from tests.support.classes import TEACHER_KEY, Classroom, ok
from tests.support.client import lab_client
from tests.support.server import COMMAND, Server, eventually

FOLDER = Path(__file__).parent / version("backprop-lab")
TABLE = "size;kind;result\n" + "".join(
    f"{n},5;{'ab'[n % 2]};{'yes' if n > 11 else 'no'}\n" for n in range(24)
)


def fill(server):
    """Returns the ids and keys of what it stored, with the replies that must stay the same."""
    with Classroom(server.url) as room:
        http = room.teacher

        def post(path, **body):
            return ok(http.post(f"/api/{path}", json=body))

        upload = ok(http.post("/api/datasets", files={"file": TABLE.encode()}))["id"]
        spec = {"data": {"upload": upload}, "training": {"optimizer": "adam", "batch_size": 5}}
        student = room.join("Ada")
        with lab_client(server, additional_headers=student.cookie_header) as lab:
            lab.do("open", spec=spec)
            lab.do("seek", step=9)
            lab.do("edit", change={"l2": 0.5})
            lab.do("seek", step=21, phase="cost")
            snapshot = lab.snapshot()
            eventually(lambda: (room.wall()["students"][0]["summary"] or {}).get("epoch") == 5)
        room.assign("lesson", lesson="forward")
        ok(student.post("/api/lessons/forward/0", json={"seed": 0, "answer": "99"}))
        moment = {"snapshot": snapshot, "view": {"example": 3}}
        (FOLDER / "run.json").write_text(json.dumps(post("exports/run", **moment)))
        run = post("runs?wait=true", spec=spec, epochs=5)["id"]
        sweep = post("sweeps?wait=true", spec=spec, epochs=5, grid={"seed": [0, 1]})["id"]
        paths = [
            f"/api/datasets/{upload}",
            f"/api/links/{post('links', **moment)['id']}",
            f"/api/runs/{run}/history",
            f"/api/runs/{run}/snapshot",
            f"/api/sweeps/{sweep}/1/snapshot",
            f"{room.path}/gradebook.csv",
        ]
        return {
            "class_key": room.key,
            "student": student.cookie_header,
            "snapshot": snapshot,
            "trace": post("trace", snapshot=snapshot),
            "replies": {path: http.get(path).raise_for_status().text for path in paths},
        }


def main():
    FOLDER.mkdir()
    with Server(env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as server:
        (FOLDER / "expected.json").write_text(json.dumps(fill(server)))
        command = [COMMAND, "backup"]
        subprocess.run(
            [*command, FOLDER / "backprop-lab.sqlite3", "--data-dir", server.data_dir], check=True
        )


if __name__ == "__main__":
    main()
