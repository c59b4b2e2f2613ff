"""A class over real sockets: pauses, locks, following, watching, the wall and coming back."""

from contextlib import contextmanager

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.classes import HOST, TLS, Classroom, ok
from tests.support.client import Client, RefusalError
from tests.support.server import eventually

SMALL = {"network": {"hidden": [3]}}
FIRST_OF_TWO = {"lesson_index": "0", "lesson_steps": "2"}
COMMANDS = {
    "open": {"spec": SMALL},
    "play": {},
    "pause": {},
    "step": {},
    "back": {},
    "seek": {"step": 3},
    "edit": {"change": {"l2": 1}},
    "view": {"view": {"example": 1}},
    "snapshot": {},
    "own": {},
}


@contextmanager
def seated(room, person, query=""):
    address = f"{room.url.replace('http', 'ws', 1)}/ws/lab?{query}"
    tls = TLS if address.startswith("wss") else None
    headers = person.cookie_header
    with connect(address, additional_headers=headers, max_size=None, ssl=tls) as socket:
        yield Client(socket)


def hear(client, test):
    return client.until(lambda m: m.get("type") == "class" and test(m["class"]))["class"]


def summary(room, test):
    return eventually(lambda: (s := room.wall()["students"][0]["summary"]) and test(s) and s)


def test_a_pause_stops_training_and_refuses_commands(room):
    with seated(room, room.join("Ada")) as ada:
        ada.do("open", spec={})
        ada.do("play", epochs_per_second=None)
        room.change(paused=True)
        hear(ada, lambda state: state["paused"])
        step = ada.snapshot()["step"]
        for kind in ("play", "step", "back", "edit"):
            with pytest.raises(RefusalError, match="paused"):
                ada.do(kind, **COMMANDS[kind])
        ada.send("pause")
        assert ada.snapshot()["step"] == step
        room.change(paused=False)
        hear(ada, lambda state: not state["paused"])
        assert ada.do("step", unit="batch")["step"] == step + 1


def test_locks_hold_against_every_way_round_them(room):
    with seated(room, room.join("Ada")) as ada:
        ada.do("open", spec={})
        locked = ["network.hidden", "training.learning_rate", "weights"]
        room.do("PUT", "/setup", spec=SMALL, locked=locked)
        hear(ada, lambda state: state["setup_waiting"])
        with pytest.raises(RefusalError, match="locked"):
            ada.do("play")
        given = ada.do("own")["moment"]["snapshot"]
        ada.do("open", snapshot=given)
        weight = {"matrix": 0, "row": 0, "column": 0, "value": 1}
        theta = [[[0, 1, 1]] * 3, [[0, 1, 1, 1]]]
        for kind, fields in [
            ("open", {"spec": {}}),
            ("open", {"spec": {"network": {"theta": theta}}}),
            ("open", {"snapshot": given | {"edits": [{"step": 5, "learning_rate": 1}]}}),
            ("edit", {"change": {"learning_rate": 1}}),
            ("edit", {"change": {"weights": [weight]}}),
        ]:
            with pytest.raises(RefusalError, match="locked"):
                ada.do(kind, **fields)
        ada.do("edit", change={"l2": 0.1})
        ada.do("open", spec=SMALL | {"seed": 4})
        room.do("DELETE", "/setup")
        hear(ada, lambda state: not (state["setup"] or {}).get("locked"))
        ada.do("open", spec={})


def test_follow_me_shows_each_phase_and_gives_their_work_back(room):
    with (
        seated(room, room.teacher, f"teach={room.id}") as teacher,
        seated(room, room.join("Ada")) as ada,
    ):
        ada.do("open", spec={})
        ada.do("seek", step=77)
        teacher.do("open", spec=SMALL)
        room.change(following=True)
        assert ada.until(lambda m: "borrowed" in m)["setup"]["sizes"] == [2, 3, 1]
        shown = teacher.do("step")
        seen = ada.until(lambda m: m.get("phase") == "forward:2")
        assert seen["arrays"]["a.2"].tolist() == shown["arrays"]["a.2"].tolist()
        assert "a.3" not in seen["arrays"]
        assert "setup" not in seen
        room.change(following=False)
        back = ada.until(lambda m: "arrays" in m and "borrowed" not in m)
        assert (back["step"], back["setup"]["sizes"]) == (77, [2, 4, 4, 1])


def test_the_wall_and_a_watcher_see_a_students_run(room):
    student = room.join("Ada")
    with seated(room, student) as ada:
        ada.do("open", spec={"network": {"init": "constant"}})
        ada.do("seek", epoch=3)
        shown = summary(room, lambda s: s["epoch"] == 3)
        assert shown["settings"] == "Circle · 2-4-4-1 tanh · SGD 0.1"
        assert shown["notices"]
        with seated(room, room.teacher, f"teach={room.id}&watch={student.id}") as watcher:
            ada.do("step", unit="epoch")
            watcher.until(lambda m: m.get("epoch") == 4)
            for kind, fields in COMMANDS.items():
                with pytest.raises(RefusalError, match="watched"):
                    watcher.do(kind, **fields)


def test_a_student_comes_back_to_their_work_on_another_device(room):
    student = room.join("Ada")
    with seated(room, student) as old:
        old.do("open", spec=SMALL)
        old.do("seek", epoch=5, phase="cost")
        summary(room, lambda s: s["epoch"] == 5)
        work = old.snapshot()
        device = room.stranger()
        code = room.do("POST", f"/students/{student.id}/claim")["code"]
        ok(device.post("/api/class/claim", json={"code": code}))
        hear(old, lambda state: state is None)
    with seated(room, device) as new:
        assert new.do("own")["moment"]["snapshot"] == work


def test_a_drawing_comes_with_a_set_up_and_with_a_students_own_work(room):
    digits = {"data": {"builtin": "digits28"}}
    sent, own = ({"strokes": [[[x, 0], [x, 9]]], "label": 1} for x in (2, 5))
    room.do("PUT", "/setup", spec=digits, view={"drawing": sent})
    with seated(room, room.join("Ada")) as ada:
        assert ada.do("own")["moment"]["view"]["drawing"] == sent
        ada.do("open", spec=digits, view={"drawing": own})
        eventually(lambda: ada.do("own")["moment"]["view"]["drawing"] == own)


def test_an_answer_reaches_no_socket_before_it_is_revealed(room):
    with seated(room, room.join("Ada")) as ada:
        ada.do("open", spec={})
        subject = {"kind": "neuron", "layer": 2, "unit": 0}
        room.do("PUT", "/question", snapshot=ada.snapshot(), subject=subject, prompt="z?")
        assert hear(ada, lambda state: state["question"])["question"]["answer"] is None
        room.do("POST", "/question/reveal")
        assert hear(ada, lambda state: state["question"]["revealed"])["question"]["answer"]


def test_a_students_network_and_tabs_are_bounded(room):
    student = room.join("Ada")
    with seated(room, student) as ada:
        with pytest.raises(RefusalError, match="150,000 parameters"):
            ada.do("open", spec={"network": {"hidden": [500, 500]}})
        ada.do("open", spec={"data": {"builtin": "digits28"}})
        # Each server process counts its own sockets.
        tabs = [room.enter_context(seated(room, student)) for _ in range(17)]
        assert any("close one" in tab.receive().get("detail", "") for tab in tabs)


@pytest.mark.parametrize("door", ["own lab", "teach", "watch"])
@pytest.mark.parametrize("who", ["stranger", "student", "removed", "other teacher", "teacher"])
def test_who_may_send_each_message(room, class_server, who, door):
    ada, removed = room.join("Ada"), room.join("Bo")
    room.do("DELETE", f"/students/{removed.id}")
    room.do("PUT", "/setup", spec=SMALL)
    other = room.enter_context(Classroom(class_server.url, class_server.teacher_key, host=HOST))
    person = {
        "stranger": room.stranger(),
        "student": room.join("Cy"),
        "removed": removed,
        "other teacher": other.teacher,
        "teacher": room.teacher,
    }[who]
    query = {"own lab": "", "teach": f"teach={room.id}", "watch": f"teach={room.id}&watch={ada.id}"}
    with seated(room, person, query[door]) as client:
        if door != "own lab" and who != "teacher":
            assert client.receive()["type"] == "error"
            with pytest.raises(ConnectionClosed):
                client.receive()
            return
        for kind, fields in COMMANDS.items():
            if door == "watch":
                with pytest.raises(RefusalError):
                    client.do(kind, **fields)
            elif (reply := client.do(kind, **fields)).get("type") == "own":
                assert bool(reply["moment"]) == (who == "student")


def test_removing_a_student_or_the_class_closes_their_sockets(room):
    first, second = room.join("Ada"), room.join("Bo")
    with seated(room, first) as ada, seated(room, second) as bo:
        for client, path in [(ada, f"/students/{first.id}"), (bo, "")]:
            hear(client, bool)
            room.do("DELETE", path)
            hear(client, lambda state: state is None)
            with pytest.raises(ConnectionClosed):
                client.receive()


def test_a_teachers_edits_stay_locked_while_the_rest_can_change(room, client):
    client.do("open", spec=SMALL)
    weight = {"matrix": 0, "row": 0, "column": 0, "value": 1}
    arrays = client.do("edit", change={"weights": [weight]})["arrays"]
    client.do("seek", step=10)
    client.do("edit", change={"learning_rate": 0.2})
    room.do(
        "PUT", "/setup", snapshot=client.snapshot(), locked=["training.learning_rate", "weights"]
    )
    with seated(room, room.join("Ada")) as ada:
        ada.do("open", snapshot=ada.do("own")["moment"]["snapshot"])
        ada.do("edit", change={"l2": 0.1})
        ada.do("seek", step=5)
        with pytest.raises(RefusalError, match="locked"):
            ada.do("edit", change={"l2": 0.3})
        theta = [arrays[f"theta.{n}"].tolist() for n in (1, 2)]
        ada.do("open", spec={"network": {"theta": theta}, "training": {"learning_rate": 0.2}})


def test_a_page_that_reconnects_during_a_pause_is_still_answered(room):
    student = room.join("Ada")
    room.change(paused=True)
    with seated(room, student) as ada:
        ada.do("open", spec={})
        ada.send("seek", step=500)
        for _ in range(100):
            ada.send("view", view={"example": 1})
        assert ada.snapshot()["step"] == 0
        room.change(paused=False)
        ada.until(lambda frame: frame.get("step") == 500)


def test_a_page_that_has_reconnected_saves_a_new_run_before_it_is_trained(room):
    student = room.join("Ada")
    with seated(room, student) as ada:
        ada.do("open", spec={})
        ada.do("seek", epoch=2)
        summary(room, lambda s: s["epoch"] == 2)
    for specs, shape, kept in [([{}], "2-4-4-1", (50, [4, 4])), ([{}, SMALL], "2-3-1", (0, [3]))]:
        with seated(room, student) as ada:
            for spec in specs:
                ada.do("open", spec=spec)
            summary(room, lambda s, shape=shape: not s["epoch"] and shape in s["settings"])
        with seated(room, student) as later:
            saved = later.do("own")["moment"]["snapshot"]
            assert (saved["step"], saved["spec"]["network"]["hidden"]) == kept


@pytest.mark.parametrize("id", ["%00", "%ED%A0%80", "A" * 16])
def test_watching_nobody_disturbs_nobody(room, id):
    with seated(room, room.join("Ada")) as ada:
        ada.do("open", spec=SMALL, view={"page": {"lesson_title": "a\0b", **FIRST_OF_TWO}})
        with seated(room, room.teacher, f"teach={room.id}&watch={id}") as watcher:
            assert watcher.receive() == {"type": "class", "class": None}
        assert summary(room, lambda s: s["lesson"])["lesson"]["title"] == "a\0b"
        room.change(paused=True)
        hear(ada, lambda news: news["paused"])
