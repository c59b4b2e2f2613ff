"""Students' own runs on the server: whose they are, and what they count against."""

import sqlite3
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed

from tests.classroom.test_live import hear, seated, summary
from tests.support.classes import TEACHER_KEY, Classroom, ok
from tests.support.server import Server, eventually


def runs_of(student):
    return f"/api/class/students/{student.id}/runs"


def keep(student, id, spec):
    snapshot = ok(student.post("/api/exports/run", json={"spec": spec}))["snapshot"]
    body = {"moment": {"snapshot": snapshot, "view": {}}}
    return student.put(f"{runs_of(student)}/{id}", json=body)


def test_a_run_is_only_its_students_and_keeps_its_name(room):
    ada, bo = room.join("Ada"), room.join("Bo")
    ok(keep(ada, "one", {}))
    ok(ada.patch(f"{runs_of(ada)}/one", json={"name": "Mine"}))
    ok(keep(ada, "one", {"seed": 5}))
    assert [run["name"] for run in ok(ada.get(runs_of(ada)))["runs"]] == ["Mine"]
    assert ok(ada.get(f"{runs_of(ada)}/one"))["snapshot"]["spec"]["seed"] == 5
    assert bo.get(f"{runs_of(bo)}/one").status_code == 404
    for method in "GET", "PUT", "PATCH", "DELETE":
        assert bo.request(method, f"{runs_of(ada)}/one", json={"name": ""}).status_code == 403


def test_a_runs_table_is_kept_for_as_long_as_it_is(room):
    ada = room.join("Ada")
    table = ok(ada.post("/api/datasets", files={"file": b"a,b\n1,x\n2,y\n3,x\n4,y\n"}))
    ok(keep(ada, "one", {"data": {"upload": table["id"]}}))
    path, token = f"/api/datasets/{table['id']}", {"Authorization": f"Bearer {table['token']}"}
    assert ada.delete(path, headers=token).status_code == 409
    room.do("DELETE", f"/students/{ada.id}?erase=true")
    assert room.teacher.get(path).status_code == 404


@pytest.mark.parametrize("how", ["leave", "join"])
def test_leaving_closes_every_socket(room, how):
    ada = room.join("Ada")
    with seated(room, ada) as first, seated(room, ada) as second:
        ok(ada.post(f"/api/class/{how}", json={"code": room.code, "name": "Bo"}))
        for tab in first, second:
            hear(tab, lambda state: state is None)
            with pytest.raises(ConnectionClosed):
                tab.receive()
    with seated(room, ada, f"student={ada.id}") as stale:
        assert stale.receive() == {"type": "class", "class": None}


def test_a_restored_student_has_their_marks_even_if_their_name_is_taken(room):
    ada = room.join("Ada")
    room.assign("lesson", lesson="forward")
    ok(ada.post("/api/lessons/forward/0", json={"answer": "99"}))
    room.do("DELETE", f"/students/{ada.id}")
    room.join("Ada")
    restore = f"/students/{ada.id}/restore"
    assert room.teacher.post(room.path + restore).status_code == 409
    wall = room.do("POST", restore, name="Ada L")
    assert wall["assignments"][0]["progress"][ada.id]["attempts"] == 1
    assert not wall["removed"]


def test_a_watcher_sees_the_latest_run_of_a_student_who_has_gone(room):
    ada = room.join("Ada")
    with seated(room, ada) as lab:
        lab.do("open", spec={})
        lab.do("seek", epoch=2)
        summary(room, lambda s: s["epoch"] == 2)
    with seated(room, room.teacher, f"teach={room.id}&watch={ada.id}") as watcher:
        watcher.until(lambda frame: frame.get("epoch") == 2)


def test_nothing_of_a_student_escapes_the_quota_or_outlives_the_class():
    env = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY, "BACKPROP_LAB_MAX_STORED_BYTES": "5000000"}
    with Server(env=env) as server, Classroom(server.url) as room:

        def ask(query):
            with closing(sqlite3.connect(server.data_dir / "backprop-lab.sqlite3")) as stored:
                return stored.execute(query).fetchone()[0] or 0

        ada = room.join("Ada")
        ok(keep(ada, "small", {}))
        assert keep(ada, "large", {"network": {"hidden": [200, 200]}}).status_code == 413
        with seated(room, ada) as lab:
            lab.do("open", spec={"network": {"hidden": [200, 200]}})
            lab.do("step")
            eventually(lambda: room.wall()["students"][0]["summary"])
        assert ask("SELECT count(moment) FROM screens") == 0
        assert ask("SELECT sum(size) FROM kept_runs") == ask("SELECT bytes FROM usage") == 4096
        room.do("DELETE")
        assert ask("SELECT bytes FROM usage") == 0
