"""Every route, tried by everyone, on a server that does not count them as local."""

import json
import re
from types import SimpleNamespace

import pytest
from fastapi.routing import iter_route_contexts

from backprop_lab.server.settings import Settings
from backprop_lab.server.web.application import create_app
from tests.support.classes import HOST, Classroom, ok

PEOPLE = ("stranger", "removed", "student", "other teacher", "teacher")
ANYONE, MEMBERS, STUDENT, TEACHER, NOBODY = PEOPLE, PEOPLE[2:], ("student",), ("teacher",), ()

RUN = {"spec": {"data": {"builtin": "xor"}}, "epochs": 1}
CASE = {"data": {"x": [[0.5]], "y": [[1]]}, "network": {"theta": [[[0.3, -0.6]]]}}
TABLE = b"a,y\n1.5,0\n2.5,1\n3.5,0\n4.5,1\n"
CLASS = "/api/classes/{class_id}"
OWN = "/api/class/students/{student_id}"

# Who may, and the body or a function that gives it. Everyone else gets 403.
ROUTES = {
    **{
        f"GET /{page}": (ANYONE,)
        for page in (
            "", "lessons", "check", "docs", "healthz", "openapi.json", "class", "teach",
            "projector", "embed/",
        )
    },
    "POST /api/trace": (ANYONE, {}),
    "POST /api/gradient-check": (ANYONE, {"spec": CASE}),
    "POST /api/gradient-check/study": (ANYONE, {"spec": CASE}),
    "POST /api/diagnose": (ANYONE, {"spec": CASE, "gradient": [1, 2]}),
    "POST /api/handout": (ANYONE, {}),
    "POST /api/handout/notebook": (ANYONE, {}),
    "GET /api/lessons": (ANYONE,),
    "GET /api/lessons/{lesson_id}/{index}": (ANYONE,),
    "POST /api/lessons/{lesson_id}/{index}": (ANYONE, {"answer": None}),
    "POST /api/exports/run": (ANYONE, {}),
    "POST /api/exports/frame": (ANYONE, {}),
    "POST /api/exports/solution": (ANYONE, {"spec": CASE}),
    "POST /api/exports/{kind}": (ANYONE, {}),
    "POST /api/imports/run": (MEMBERS, lambda made: made.run_file),
    "POST /api/imports/weights": (ANYONE, lambda made: made.weights),
    "POST /api/imports/weights/fit": (ANYONE, {"spec": {"network": {"theta": [[[0, 1, 2]]]}}}),
    # An id only reads: changing or deleting needs the token, which none of them sends.
    "POST /api/datasets": (MEMBERS, TABLE),
    "GET /api/datasets/{id}": (ANYONE,),
    "DELETE /api/datasets/{id}": (NOBODY,),
    "POST /api/links": (MEMBERS, {}),
    "GET /api/links/{id}": (ANYONE,),
    "DELETE /api/links/{id}": (NOBODY,),
    "POST /api/runs": (MEMBERS, RUN),
    "GET /api/runs/{id}": (ANYONE,),
    "GET /api/runs/{id}/events": (ANYONE,),
    "GET /api/runs/{id}/history": (ANYONE,),
    "GET /api/runs/{id}/trace": (ANYONE,),
    "GET /api/runs/{id}/snapshot": (ANYONE,),
    "POST /api/runs/{id}/predict": (ANYONE, {"rows": [{"x1": 0, "x2": 1}]}),
    "POST /api/runs/{id}/cancel": (NOBODY,),
    "POST /api/runs/{id}/continue": (NOBODY, {"epochs": 1}),
    "DELETE /api/runs/{id}": (NOBODY,),
    "POST /api/sweeps": (MEMBERS, RUN | {"grid": {"seed": [0, 1]}}),
    "GET /api/sweeps/{id}": (ANYONE,),
    "GET /api/sweeps/{id}/events": (ANYONE,),
    "GET /api/sweeps/{id}/results.csv": (ANYONE,),
    "GET /api/sweeps/{id}/histories": (ANYONE,),
    "GET /api/sweeps/{id}/{index}/snapshot": (ANYONE,),
    "POST /api/sweeps/{id}/cancel": (NOBODY,),
    "DELETE /api/sweeps/{id}": (NOBODY,),
    # A class's key is not the teacher key, and a code is neither.
    "GET /api/teacher": (ANYONE,),
    "POST /api/teacher/sign-in": (NOBODY, lambda made: {"key": made.room.key}),
    "POST /api/classes": (NOBODY, {"name": "Mine"}),
    f"POST {CLASS}/sign-in": (NOBODY, lambda made: {"key": made.other.key}),
    f"GET {CLASS}": (TEACHER,),
    f"PATCH {CLASS}": (TEACHER, {"paused": True}),
    f"DELETE {CLASS}": (TEACHER,),
    f"GET {CLASS}/invitation": (TEACHER,),
    f"POST {CLASS}/code": (TEACHER,),
    f"PUT {CLASS}/setup": (TEACHER, {}),
    f"DELETE {CLASS}/setup": (TEACHER,),
    f"PUT {CLASS}/question": (TEACHER, {}),
    f"POST {CLASS}/question/reveal": (TEACHER,),
    f"DELETE {CLASS}/question": (TEACHER,),
    f"PATCH {CLASS}/students/{{id}}": (TEACHER, {"name": "Ada L"}),
    f"DELETE {CLASS}/students/{{id}}": (TEACHER,),
    f"POST {CLASS}/students/{{id}}/claim": (TEACHER,),
    f"POST {CLASS}/students/{{id}}/restore": (TEACHER,),
    f"POST {CLASS}/assignments": (TEACHER, {"kind": "gradient"}),
    f"DELETE {CLASS}/assignments/{{id}}": (TEACHER,),
    f"GET {CLASS}/gradebook.csv": (TEACHER,),
    "POST /api/class/join": (ANYONE, lambda made: {"code": made.room.code, "name": made.who}),
    "POST /api/class/claim": (
        ANYONE, lambda made: made.room.do("POST", f"/students/{made.ids['students']}/claim")
    ),
    "POST /api/class/leave": (ANYONE,),
    "GET /api/class": (STUDENT,),
    "GET /api/class/setup": (STUDENT,),
    "PATCH /api/class": (STUDENT, {"help": True}),
    "POST /api/class/answer": (STUDENT, lambda made: {"question": made.question, "answer": "1"}),
    "GET /api/class/assignments/{id}": (STUDENT,),
    "POST /api/class/assignments/{id}": (STUDENT, {"answer": "1 2 3 4 5 6 7 8 9"}),
    f"GET {OWN}/runs": (STUDENT,),
    f"GET {OWN}/runs/{{id}}": (STUDENT,),
    f"PUT {OWN}/runs/{{id}}": (STUDENT, lambda made: made.keeping),
    f"PATCH {OWN}/runs/{{id}}": (STUDENT, {"name": "Mine"}),
    f"DELETE {OWN}/runs/{{id}}": (STUDENT,),
    f"PUT {OWN}/lessons/{{lesson_id}}": (STUDENT, {"index": 1}),
}  # fmt: skip


def test_the_table_has_every_route():
    routes = iter_route_contexts(create_app(Settings()).routes)
    found = {f"{method} {route.path}" for route in routes for method in route.methods or ()}
    assert {r for r in found if not r.startswith(("HEAD", "GET /static/"))} == set(ROUTES)


@pytest.fixture(scope="module")
def stored(class_server):
    """Another class, and one of each thing that can be stored."""
    with Classroom(class_server.url, class_server.teacher_key, host=HOST) as other:
        post = other.teacher.post
        ids = {"datasets": ok(post("/api/datasets", files={"file": TABLE}))["id"]}
        for kind in "links", "runs", "sweeps":
            ids[kind] = ok(post(f"/api/{kind}?wait=true", json=ROUTES[f"POST /api/{kind}"][1]))[
                "id"
            ]
        spec = {"data": {"upload": ids["datasets"], "target": "y"}}
        run_file = post("/api/exports/run", json={"spec": spec}).content
        weights = post("/api/exports/npz", json={}).content
        yield {"other": other, "ids": ids, "run_file": run_file, "weights": weights}


def set_the_scene(room, stored):
    student, removed = room.join("Ada"), room.join("Bo")
    room.do("DELETE", f"/students/{removed.id}")
    other = room.stranger()
    ok(other.post(f"{stored['other'].path}/sign-in", json={"key": stored["other"].key}))
    made = SimpleNamespace(**stored, room=room)
    made.people = room.stranger(), removed, student, other, room.teacher
    made.ids = made.ids | {"students": student.id, "assignments": room.assign("gradient")}
    made.question = room.do("PUT", "/question", spec={})["question"]["id"]
    made.removed = removed.id
    made.keeping = {"moment": {"snapshot": json.loads(made.run_file)["snapshot"], "view": {}}}
    ok(student.put(f"/api/class/students/{student.id}/runs/{made.ids['runs']}", json=made.keeping))
    return made


@pytest.mark.parametrize("route", ROUTES)
def test_who_may(route, room, stored):
    made, (allowed, body, *_) = set_the_scene(room, stored), (*ROUTES[route], None)
    method, path = route.split()
    path = path.replace("{id}/restore", f"{made.removed}/restore")
    path = re.sub(r"(\w+)/{id}", lambda found: f"{found[1]}/{made.ids[found[1]]}", path)
    path = path.format(
        class_id=room.id, student_id=made.ids["students"], lesson_id="forward", index=1, kind="npz"
    )
    query = {"page": f"http://{HOST}/class"} if path.endswith("invitation") else None
    for who, person in zip(PEOPLE, made.people, strict=True):
        made.who = who
        sent = body(made) if callable(body) else body
        content = {"files": {"file": sent}} if isinstance(sent, bytes) else {"json": sent}
        before = None if who in allowed else room.wall()
        reply = person.request(method, path, params=query, **content)
        if who in allowed:
            assert reply.is_success, (who, reply.text)
        else:
            assert reply.status_code == 403, (who, reply.text)
            assert room.wall() == before


def test_ids_from_another_class_reach_nothing(room, stored):
    made, other = set_the_scene(room, stored), stored["other"]
    student, assignment = made.ids["students"], made.ids["assignments"]
    for method, path in [
        ("PATCH", f"students/{student}"),
        ("DELETE", f"students/{student}"),
        ("POST", f"students/{student}/claim"),
        ("DELETE", f"students/{student}?erase=true"),
        ("POST", f"students/{made.removed}/restore"),
        ("DELETE", f"assignments/{assignment}"),
        ("DELETE", "students/none"),
    ]:
        assert other.teacher.request(method, f"{other.path}/{path}", json={}).status_code == 404
    outsider = other.join("Cy")
    assert outsider.get(f"/api/class/assignments/{assignment}").status_code == 404
    answer = {"question": made.question, "answer": "1"}
    assert outsider.post("/api/class/answer", json=answer).status_code == 409


def test_the_teacher_key_stores_but_opens_no_class(room, class_server):
    holder = room.stranger()
    holder.headers["X-Teacher-Key"] = class_server.teacher_key
    ok(holder.post("/api/links", json={}))
    assert holder.get(room.path).status_code == 403
