"""A class from its creation to its deletion, over HTTP."""

import csv
import sqlite3
from contextlib import closing
from io import StringIO

import pytest

from backprop_lab.server.settings import Settings
from backprop_lab.server.store.errors import ForbiddenError, QueueFullError
from backprop_lab.server.store.jobs import MOST_UNFINISHED_EACH, Contents, Standing
from backprop_lab.server.store.owners import student_owner
from backprop_lab.server.store.prune import prune
from backprop_lab.server.store.schema import metadata
from backprop_lab.server.web.guesses import FREE_GUESSES, HALF_LIFE, LONGEST_WAIT, Guesses
from tests.support.classes import HOST, TEACHER_KEY, Classroom, ok
from tests.support.server import Server

TABLE = {"file": ("table.csv", "a,b,y\n" + "".join(f"{n}.5,{n % 7},{n % 2}\n" for n in range(30)))}


def joining(room, name, code=None):
    return room.stranger().post("/api/class/join", json={"code": code or room.code, "name": name})


def test_keys_are_exchanged_for_cookies_that_scripts_cannot_read(room, class_server):
    browser = room.stranger()
    assert ok(browser.get("/api/teacher")) == {"signed_in": False, "classes": []}
    for path, key in ("/api/teacher", class_server.teacher_key), (room.path, room.key):
        assert browser.post(f"{path}/sign-in", json={"key": key[:-1]}).status_code == 403
        cookie = browser.post(f"{path}/sign-in", json={"key": key}).headers["set-cookie"]
        assert "HttpOnly" in cookie
        assert "SameSite=lax" in cookie
    assert ok(browser.get("/api/teacher")) == {
        "signed_in": True,
        "classes": [{"id": room.id, "name": "Year 12"}],
    }
    assert ok(room.stranger().get(room.path, headers={"X-Class-Key": room.key}))["id"] == room.id


def test_joining_locking_and_changing_the_code(room):
    ada = room.join("  Ada   L ")
    assert ok(joining(room, "Bo", f" {room.code[:3]}-{room.code[3:]}".lower()))["name"] == "Bo"
    assert joining(room, "ada l").status_code == 409
    room.change(locked=True)
    assert joining(room, "Cy").status_code == 403
    ok(ada.post("/api/class/join", json={"code": room.code, "name": "Ada L"}))
    room.change(locked=False)
    code = room.do("POST", "/code")["code"]
    assert joining(room, "Cy").status_code == 404
    ok(joining(room, "Cy", code))
    assert [each["name"] for each in room.wall()["students"]] == ["Ada L", "Bo", "Cy"]


@pytest.mark.parametrize("name", ["", "  ", "a\0b", "\u202eadA", "x" * 61, None])
def test_a_bad_name_is_refused(room, name):
    reply = joining(room, name)
    assert (reply.status_code, reply.json()["detail"][:5]) == (422, "name:")


def test_a_name_that_looks_blank_is_refused(room):
    for name in *"\u3164\uffa0\u115f\ufe0f\u034f\u200d\u2065\ufffc\U000e0080", "\u2800 \u2800":
        assert joining(room, name).json()["detail"] == "name: it cannot be empty", ascii(name)


def test_a_name_that_looks_like_a_classmates_is_taken(room):
    room.join("Ada L")
    bo = room.join("Bo")
    for name in "A\u200dda L", "Ada L\ufe0f", "Ada\u2800L", "Ada L \u3164", "𝖠𝖽𝖺 𝖫":
        assert joining(room, name).status_code == 409, ascii(name)
        renamed = room.teacher.patch(f"{room.path}/students/{bo.id}", json={"name": name})
        assert renamed.status_code == 409, ascii(name)


def test_names_that_need_joiners_or_differ_by_an_accent_are_kept_as_typed(room):
    for name in (
        "علی\u200cرضا",
        "👩\u200d🔬",
        "❤\ufe0f",
        "ᠨᠠᠷ\u180eᠠ",
        "김민준",
        "⠁⠙⠁",
        "Zoë",
        "Zoe",
    ):
        assert ok(joining(room, name))["name"] == name


def test_a_claim_moves_a_place_once(room):
    old, new = room.join("Ada"), room.stranger()
    claim = room.do("POST", f"/students/{old.id}/claim")
    assert ok(new.post("/api/class/claim", json=claim))["name"] == "Ada"
    assert old.get("/api/class").status_code == 403
    assert old.post("/api/class/claim", json=claim).status_code == 404
    ok(new.get("/api/class"))
    ok(new.post("/api/class/leave"))
    assert new.get("/api/class").status_code == 403


def test_the_wall_puts_help_first_and_follows_renaming_and_removing(room):
    ada, zed = room.join("Ada"), room.join("Zed")
    ok(zed.patch("/api/class", json={"help": True}))
    assert [each["name"] for each in room.wall()["students"]] == ["Zed", "Ada"]
    room.do("PATCH", f"/students/{zed.id}", name="Zoë", help=False)
    assert ok(zed.get("/api/class")).items() >= {"name": "Zoë", "help": False}.items()
    assert room.change(projected=ada.id, paused=True)["control"]["projected"] == ada.id
    wall = room.do("DELETE", f"/students/{ada.id}")
    assert [each["name"] for each in wall["students"]] == ["Zoë"]
    assert (wall["control"]["projected"], wall["control"]["paused"]) == (None, True)
    assert room.teacher.patch(room.path, json={"projected": ada.id}).status_code == 404
    assert room.teacher.patch(room.path, json={"paused": None}).status_code == 422


def test_a_setup_is_checked_numbered_and_keeps_its_upload(room):
    table = ok(room.teacher.post("/api/datasets", files=TABLE))
    path, token = f"/api/datasets/{table['id']}", {"Authorization": f"Bearer {table['token']}"}
    room.change(following=True)
    spec = {"data": {"upload": table["id"]}}
    control = room.do("PUT", "/setup", spec=spec, locked=["data"], stop_following=True)["control"]
    assert control["setup"] == {"number": 1, "view": {}, "hide": [], "locked": ["data"]}
    assert not control["following"]
    assert room.teacher.delete(path, headers=token).status_code == 409
    for bad in {"locked": ["colour"]}, {"spec": {"network": {"hidden": [10**6]}}}:
        assert room.teacher.put(f"{room.path}/setup", json=bad).status_code == 422
    assert room.do("DELETE", "/setup")["control"]["setup"]["locked"] == []
    assert room.do("PUT", "/setup", spec={})["control"]["setup"]["number"] == 2
    ok(room.teacher.delete(path, headers=token))


def test_names_stay_text_in_the_gradebook(room):
    for name in "=1+1", '<b>"Zoë", Z</b>':
        room.join(name)
    room.assign("gradient")
    text = room.teacher.get(f"{room.path}/gradebook.csv").content.decode("utf-8-sig")
    assert list(csv.reader(StringIO(text)))[1:] == [
        ['<b>"Zoë", Z</b>', "0", "0"],
        ["'=1+1", "0", "0"],
    ]


def test_wrong_guesses_slow_one_address_for_a_while():
    guesses = Guesses()
    waits = []
    for _ in range(100):
        waits.append(guesses.wait("school", 0))
        guesses.count_wrong("school", 0)
    assert waits[FREE_GUESSES] == 0 < waits[FREE_GUESSES + 1] < waits[-1] == LONGEST_WAIT
    assert guesses.wait("home", 0) == guesses.wait("school", 4 * HALF_LIFE) == 0


@pytest.fixture(scope="module")
def small_server():
    env = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY, "BACKPROP_LAB_MAX_STORED_BYTES": "160000"}
    with Server("--allowed-host", HOST, env=env) as server:
        yield server


def rows(server):
    with closing(sqlite3.connect(next(server.data_dir.glob("*.sqlite3")))) as connection:
        return {n: connection.execute(f"SELECT * FROM {n}").fetchall() for n in metadata.tables}


def fill(person):
    for _ in range(200):
        if (reply := person.post("/api/links", json={})).status_code == 413:
            return reply.json()["detail"]
    raise AssertionError("the quota was never reached")


def test_answers_outlast_the_quota_and_deleting_the_class_leaves_nothing(small_server):
    before = rows(small_server)
    with Classroom(small_server.url, host=HOST) as room:
        ada, bo = room.join("Ada"), room.join("Bo")
        assert "a student's quota" in fill(ada)
        spec = {"data": {"upload": ok(bo.post("/api/datasets", files=TABLE))["id"]}}
        ok(room.teacher.post("/api/runs?wait=true", json={"spec": spec, "epochs": 1}))
        ok(room.teacher.post("/api/links", json={"spec": spec}))
        room.do("PUT", "/setup", spec=spec)
        assert "this server's quota" in fill(room.teacher)

        task = room.assign("gradient")
        ok(ada.post(f"/api/class/assignments/{task}", json={"answer": "1 2 3 4 5 6 7 8 9"}))
        question = room.do("PUT", "/question", spec={})["question"]["id"]
        ok(ada.post("/api/class/answer", json={"question": question, "answer": "2"}))
        wall = room.wall()
        assert wall["assignments"][0]["progress"][ada.id]["attempts"] == 1
        assert wall["question"]["answers"] == [2]

        claim = room.do("POST", f"/students/{bo.id}/claim")["code"]
        stored = b"".join(path.read_bytes() for path in small_server.data_dir.glob("*.sqlite3*"))
        assert b"Year 12" in stored
        for secret in TEACHER_KEY, room.key, claim, ada.cookies["lab_student"]:
            assert secret.encode() not in stored

        room.do("DELETE")
        assert ada.get("/api/class").status_code == 403
    assert rows(small_server) == before


@pytest.fixture
def store(tmp_path):
    store = Settings(data_dir=tmp_path).store
    store.prepare()
    with closing(store.database):
        yield store


def test_the_teacher_key_is_made_once_and_can_be_replaced(store, tmp_path):
    first = store.teacher_key.ensure()
    assert store.teacher_key.ensure() is None
    assert store.teacher_key.matches(first)
    second = store.teacher_key.replace()
    assert [store.teacher_key.matches(key) for key in (first, second)] == [False, True]
    assert not any(second.encode() in path.read_bytes() for path in tmp_path.iterdir())


def test_one_student_cannot_fill_the_queue(store):
    made, _ = store.classes.add("Year 12", "{}")

    def submit(student):
        job = Standing("queued", 0), Contents(b"", None, b"")
        store.jobs.add("run", *job, owner=student_owner(made.id, student))

    for _ in range(MOST_UNFINISHED_EACH):
        submit("ada")
    with pytest.raises(QueueFullError, match="you already have"):
        submit("ada")
    submit("bo")
    store.classes.delete(made.id)
    with pytest.raises(ForbiddenError, match="deleted"):
        submit("bo")


def test_a_table_in_use_elsewhere_outlives_its_class_and_pruning(store):
    (first, _), (second, _) = (store.classes.add(name, "{}") for name in "AB")
    table = store.items.add("dataset", b"rows", owner=first.id).id
    store.classes.change(second.id, str, uses=table)
    store.classes.delete(first.id)
    prune(store, 0)
    assert store.items.get("dataset", table) == b"rows"


def test_new_names_do_not_let_students_fill_the_server(small_server):
    with Classroom(small_server.url, host=HOST) as room:
        refusals = (fill(room.join(f"Ada {number}")) for number in range(40))
        assert "the students' quota" in next(r for r in refusals if "a student's" not in r)
        ok(room.teacher.post("/api/datasets", files=TABLE))
        room.do("DELETE")
        stored = b"".join(path.read_bytes() for path in small_server.data_dir.glob("*.sqlite3*"))
        assert b"Ada 1" not in stored


def test_accented_names_keep_their_place_in_the_alphabet(room):
    for name in ("Zoë", "Émile", "fay"):
        room.join(name)
    _, *rows = room.teacher.get(f"{room.path}/gradebook.csv").text.splitlines()
    assert rows == [each["name"] for each in room.wall()["students"]] == ["Émile", "fay", "Zoë"]
