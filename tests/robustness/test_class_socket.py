"""Random conversations from every seat of a class, while its teacher keeps changing the rules."""

import json
import random
from contextlib import ExitStack
from functools import reduce
from itertools import count

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from backprop_lab.runs.snapshot import pack
from tests.robustness.chance import SEEDS, damaged, muddled, odd_command, odd_spec, odd_view
from tests.support.classes import TEACHER_KEY, Classroom
from tests.support.client import Client
from tests.support.runs import run_of
from tests.support.server import Server

ROUNDS, MESSAGES = 8, 16
LOCKS = ["data", "network.hidden", "training.learning_rate", "training.l2", "weights"]
MOVES = {"play", "step", "back", "edit"}


@pytest.fixture(scope="module")
def class_server():
    """It fails on closing if its log has a traceback."""
    with Server(env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as server:
        yield server


def setting(snapshot, lock):
    """Its value at the start, and every edit of it."""
    path = ("network.theta" if lock == "weights" else lock).split(".")
    edits = [edit.get(lock.split(".")[-1]) for edit in snapshot["edits"]]
    return reduce(dict.get, path, snapshot["spec"]), [e for e in edits if e not in (None, [])]


def usual_spec(chance):
    """Alike enough for one to pass another's locks, now and then."""
    return {
        "data": {"builtin": chance.choice(["xor", "xor", "iris"])},
        "network": {"hidden": chance.choice([[2], [2], [3]])},
        "training": {"learning_rate": chance.choice([0.1, 0.1, 1])},
    }


class Desk(ExitStack):
    def __init__(self, room, person, query=""):
        super().__init__()
        address = f"{room.url.replace('http', 'ws', 1)}/ws/lab?{query}"
        socket = connect(address, additional_headers=person.cookie_header, max_size=None)
        self.client, self.person = Client(self.enter_context(socket)), person
        self.news, self.refused, self.run = {}, set(), None
        self.wait(lambda _: self.news)

    def wait(self, test):
        while True:
            message = self.client.receive()
            if message.get("type") == "class":
                self.news = message["class"]
            if message.get("type") == "error":
                self.refused.add(message["id"])
            if test(message):
                return message

    def ask(self, kind):
        number = self.client.send(kind)
        return self.wait(lambda message: message.get("id") == number)

    def look(self):
        """A held seat is sent no frame for a command, but every seat is answered this."""
        self.run = self.ask("snapshot").get("snapshot")

    def choose(self, chance):
        luck = chance.random()
        if luck < 0.12 and (moment := self.ask("own").get("moment")):
            return "open", {"snapshot": moment["snapshot"]}
        if luck < 0.28:
            return "open", {"spec": usual_spec(chance), "view": odd_view(chance)}
        if luck < 0.34:
            return "open", {"spec": odd_spec(chance)}
        if luck < 0.4 and self.run:
            return "open", {"snapshot": muddled(chance, self.run)}
        return odd_command(chance)

    def wander(self, chance):
        """The kind of command that was sent, and whether it was taken."""
        kind, fields = self.choose(chance)
        print(self.news["role"], json.dumps({"type": kind, **fields}))
        if chance.random() < 0.05:
            self.client.socket.send(damaged(chance, json.dumps({"type": kind, **fields}).encode()))
        number = self.client.send(kind, **fields)
        self.look()
        return kind, number not in self.refused

    def expect_to_be_shown_out(self):
        while (message := self.client.receive(ack=False)) != {"type": "class", "class": None}:
            assert "arrays" in message or message["type"] in ("class", "error")
        with pytest.raises(ConnectionClosed):
            self.client.receive()


class Lesson:
    def __init__(self, room, chance):
        self.room, self.chance, self.numbers = room, chance, count()
        self.students = [self.sit(room.join(name)) for name in ("Ada", "Ben")]
        self.teacher = self.sit(room.teacher, f"teach={room.id}")
        self.watcher, self.given = self.watch(), None
        for desk in [*self.students, self.teacher]:
            desk.client.send("open", spec=usual_spec(chance))
            desk.look()

    def sit(self, person, query=""):
        return self.room.enter_context(Desk(self.room, person, query))

    def watch(self):
        query = f"teach={self.room.id}&watch={self.students[0].person.id}"
        return self.sit(self.room.teacher, query)

    def tell(self, method, path="", **body):
        print("the teacher:", method, path, json.dumps(body))
        reply = self.room.teacher.request(method, self.room.path + path, json=body or None)
        assert reply.status_code in (200, 409, 422), reply.text
        return reply.is_success

    def switch(self):
        paused, following, hide_names = (self.chance.random() < 0.3 for _ in range(3))
        projected = self.chance.choice([None, self.students[0].person.id])
        self.tell(
            "PATCH", paused=paused, following=following, hide_names=hide_names, projected=projected
        )

    def send(self):
        source = self.chance.choice(
            [{"spec": usual_spec(self.chance)}, {"snapshot": self.teacher.run}]
        )
        if self.tell("PUT", "/setup", locked=self.chance.sample(LOCKS, 2), **source):
            self.given = (
                self.students[0].person.get("/api/class/setup").json()["moment"]["snapshot"]
            )

    def lift(self):
        self.tell("DELETE", "/setup")

    def question(self):
        self.tell("PUT", "/question", snapshot=self.teacher.run)
        self.tell(*self.chance.choice([("POST", "/question/reveal"), ("DELETE", "/question")]))

    def drop_a_link(self):
        place = self.chance.randrange(2)
        self.students[place].close()
        self.students[place] = self.sit(self.students[place].person)

    def replace_the_watched_student(self):
        self.tell("DELETE", f"/students/{self.students[0].person.id}")
        self.students[0].expect_to_be_shown_out()
        self.watcher.expect_to_be_shown_out()
        self.students[0] = self.sit(self.room.join(f"Student {next(self.numbers)}"))
        self.watcher = self.watch()

    def rule(self):
        """The sockets are busy meanwhile, and a new name shows when they have all heard."""
        for desk in [*self.students, self.teacher]:
            desk.client.send("play", until_epoch=20)
        often = [self.send] * 3
        seldom = [self.lift, self.question, self.drop_a_link, self.replace_the_watched_student]
        acts = self.chance.sample(often + seldom, 2)
        acts.insert(self.chance.randrange(3), self.switch)
        for act in acts:
            act()
        name = self.room.change(name=f"Round {next(self.numbers)}")["name"]
        for desk in [*self.students, self.teacher, self.watcher]:
            while desk.news["name"] != name:
                desk.wait(lambda message: message.get("type") == "class")
            desk.look()

    def hear_a_student(self, desk):
        before = desk.run
        kind, taken = desk.wander(self.chance)
        trained = before and kind != "open" and desk.run["furthest"] > before["furthest"]
        if desk.news["paused"] or desk.news["following"]:
            assert not trained
            assert not (taken and kind in MOVES)
        if desk.news["setup"] and (trained or (taken and kind in {"open", *MOVES})):
            for lock in desk.news["setup"]["locked"]:
                start, edits = setting(self.given, lock)
                own_start, own_edits = setting(desk.run, lock)
                assert own_start in [start, *edits], lock
                assert all(edit in edits for edit in own_edits), lock

    def talk(self):
        desk = self.chance.choice([*self.students * 3, self.teacher, self.teacher, self.watcher])
        if desk in self.students:
            self.hear_a_student(desk)
        else:
            _, taken = desk.wander(self.chance)
            assert not (taken and desk is self.watcher)


@pytest.mark.parametrize("seed", [2 * seed + half for seed in SEEDS for half in (0, 1)])
def test_the_rules_hold_and_the_class_next_door_is_not_disturbed(class_server, seed):
    with Classroom(class_server.url) as room, Classroom(class_server.url) as next_door:
        neighbour = next_door.enter_context(Desk(next_door, next_door.join("Cy")))
        neighbour.client.do("open", spec={})
        news, lesson = neighbour.news, Lesson(room, random.Random(seed))
        for _ in range(ROUNDS):
            lesson.rule()
            neighbour.client.send("step", unit="epoch")
            for _ in range(MESSAGES):
                lesson.talk()
            neighbour.look()
        assert neighbour.run["state"] == pack(run_of({}, ROUNDS).state)
        assert (neighbour.news, neighbour.refused) == (news, set())
