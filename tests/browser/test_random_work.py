"""People share one browser and do things in a seeded random order. No work is lost, or leaks."""

import json
import random
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from backprop_lab.runs.limits import Limits
from backprop_lab.runs.problem import resolve
from backprop_lab.runs.run import Run
from backprop_lab.runs.snapshot import Snapshot, records_of
from tests.support.classes import TEACHER_KEY
from tests.support.school import School, join, leave
from tests.support.server import Server, eventually

VISITOR = "a visitor"
MODULE = "(file) => import(new URL(file, document.querySelector('script[type=module]').src))"
FRAME = f"async () => (await ({MODULE})('run/state.js')).own.frame"
IS_STILL = f"""async () => {{
    const files = ["run/socket.js", "keeping/keeper.js", "run/state.js"];
    const [{{changes}}, {{held}}, {{frame}}] = await Promise.all(files.map({MODULE}));
    return !changes.isBusy() && held.value && !held.value.heading && !frame.value.busy;
}}"""


def settle(lab):
    """Waits until the lab has a run of its own, and has finished opening or moving it."""
    expect(lab.button("Step")).to_be_enabled()
    eventually(lambda: lab.page.evaluate(IS_STILL))


class Day:
    def __init__(self, visit, server, room, chance):
        self.server, self.room, self.chance = server, room, chance
        self.tabs = [visit(at=server)]
        self.who, self.students = VISITOR, {}
        self.work = defaultdict(list)
        """For each person, the step and the exact loss of each moment that they trained to."""

    def train(self, lab):
        # Nobody else has this rate, so nobody else has the losses that follow.
        lab.type("Learning rate α", f"{self.chance.uniform(0.01, 0.1):.6f}")
        settle(lab)
        lab.play_to(int(lab.epoch.inner_text()) + self.chance.randint(1, 4))
        frame = lab.page.evaluate(FRAME)
        self.work[self.who].append((frame["step"], frame["train_loss"]))

    def type_a_weight(self, lab):
        lab.neuron(2, 0).locator(".bias").dispatch_event("click")
        lab.type("Value of this weight", f"{self.chance.uniform(-1, 1):.3f}")
        self.train(lab)

    def rewind(self, lab):
        lab.page.locator("#loss-chart").press("PageDown")

    def change_a_setting(self, lab):
        lab.type("Hidden layers", self.chance.choice(["2", "3", "3,2"]))

    def reset(self, lab):
        lab.press("Reset")

    def open_an_example(self, lab):
        lab.example(self.chance.choice(["Noisy moons", "XOR by hand", "Fit a wave"]))

    def open_a_run(self, lab):
        rows = lab.runs()
        if not rows.count():
            return lab.press("Close")
        rows.nth(self.chance.randrange(rows.count())).get_by_role("button", name="Open").click()
        return expect(lab.page.locator("#runs")).to_be_hidden()

    def visit_a_lesson(self, lab):
        lab.page.evaluate("location.hash = 'lesson=forward'")
        expect(lab.field("Your answer")).to_be_visible()
        lab.page.go_back()

    def reload(self, lab):
        lab.page.reload()

    def go_back(self, lab):
        lab.page.go_back()
        lab.page.wait_for_timeout(100)
        if not lab.page.locator("#plane").count() or "lesson" in lab.page.url:
            lab.page.goto(self.server.url)

    def another_tab(self, lab):
        self.tabs.append(lab.another_tab())
        if len(self.tabs) > 3:
            self.pause_for_breath()
            self.tabs.pop(0).page.close()

    def restart_the_server(self, lab):
        self.server.stop(kill=True)
        expect(lab.page.locator("#status")).to_contain_text("cannot be reached")
        self.server.start()

    def send_a_set_up(self, lab):
        self.room.do("PUT", "/setup", spec={"network": {"hidden": [3]}})
        self.pause_for_breath()

    def pause_the_class(self, lab):
        switch = self.chance.choice(["paused", "following"])
        for on in True, False:
            self.room.change(**{switch: on})
            self.pause_for_breath()

    def change_places(self, lab):
        self.become(self.chance.choice([VISITOR, "Ada", "Ben"]), lab)

    def pause_for_breath(self):
        """A person takes longer than this to reach another tab, and a page saves sooner."""
        self.tabs[0].page.wait_for_timeout(900)

    def become(self, who, lab):
        for tab in self.tabs:
            settle(tab)
        self.pause_for_breath()
        if self.who != VISITOR:
            leave(lab, self.room)
        if who in self.students:
            code = self.room.do("POST", f"/students/{self.students[who]}/claim")["code"]
            lab.page.goto(f"{self.room.url}/class")
            lab.press("I have a reconnect code")
            lab.type("Reconnect code", code)
        elif who != VISITOR:
            join(lab, self.room, who)
            self.students[who] = self.room.id_of(who)
        else:
            lab.page.goto(self.server.url)
        self.who = who
        settle(lab)
        for other in self.tabs:
            if other is not lab:
                other.page.close()
        self.tabs = [lab]

    def saved_runs(self, lab):
        """Every run in My runs, saved as a file."""
        rows, snapshots = lab.runs(), []
        self.pause_for_breath()
        for row in rows.all():
            with lab.page.expect_download() as download:
                row.get_by_role("button", name="Save as a file").click()
            lab.page.wait_for_timeout(120)  # Chromium drops the eleventh download in a second.
            snapshot = json.loads(download.value.path().read_bytes())["snapshot"]
            snapshots.append(Snapshot.model_validate(snapshot))
        lab.press("Close")
        return snapshots


ACTIONS = [
    *[Day.train] * 4,
    *[Day.change_places, Day.open_a_run, Day.rewind] * 2,
    Day.type_a_weight,
    Day.change_a_setting,
    Day.reset,
    Day.open_an_example,
    Day.visit_a_lesson,
    Day.reload,
    Day.go_back,
    Day.another_tab,
    Day.restart_the_server,
    Day.send_a_set_up,
    Day.pause_the_class,
]


def holds(snapshots, step, loss):
    """Whether some run had that loss at that step, and gives it again when it is replayed."""
    for snapshot in snapshots:
        if any(
            r.step == step and r.train_loss == pytest.approx(loss, 1e-12)
            for r in records_of(snapshot)
        ):
            # A weight that was typed at this very step came after the loss was seen.
            edits = [edit for edit in snapshot.edits if edit.step < step]
            run = Run(resolve(snapshot.spec, Limits()), edits)
            run.advance(step)
            return run.look().figures.train_loss == pytest.approx(loss, 1e-12)
    return False


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_every_run_that_held_work_opens_for_its_owner_alone(visit, seed):
    chance = random.Random(seed)
    key = {"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}
    with Server(env=key) as server, School(visit, server) as room:
        day = Day(visit, server, room, chance)
        for _ in range(60):
            lab, act = chance.choice(day.tabs), chance.choice(ACTIONS)
            print(day.who, day.tabs.index(lab), act.__name__)
            settle(lab)
            act(day, lab)
        assert sum(map(len, day.work.values())) > 5
        for who in [VISITOR, *day.students]:
            day.become(who, day.tabs[0])
            snapshots = day.saved_runs(day.tabs[0])
            for owner, moments in day.work.items():
                for moment in moments:
                    assert holds(snapshots, *moment) == (owner == who), (who, owner, moment)
