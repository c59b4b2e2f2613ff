"""A teacher and three students go through a whole class."""

import csv
import json
import re
from types import SimpleNamespace

import httpx
import pytest
import segno
from playwright.sync_api import expect

from scripts.install_browser import chromium_for_tests
from tests.browser.conftest import QUIET
from tests.support.classes import HOST, TEACHER_KEY, Classroom, ok
from tests.support.page import Lab, number
from tests.support.server import Server

CY = "=Cy <b>&</b>"
NAMES = ["Ada", "Ben", CY]
TREES = "height,girth,kind\n" + "".join(
    f"{row % 7 + 9 * (row % 2)},{row % 5},{['oak', 'elm'][row % 2]}\n" for row in range(40)
)


@pytest.fixture(scope="module")
def browser(browser):
    mapped = browser.browser_type.launch(
        executable_path=chromium_for_tests(),
        args=[*QUIET, f"--host-resolver-rules=MAP {HOST} 127.0.0.1"],
    )
    yield mapped
    mapped.close()


@pytest.fixture(scope="module")
def class_server():
    with Server("--allowed-host", HOST, env={"BACKPROP_LAB_TEACHER_KEY": TEACHER_KEY}) as server:
        yield server


def link(lab, name):
    return lab.page.get_by_role("link", name=name, exact=True)


def new_tab(anchor):
    with anchor.page.context.expect_page() as opened:
        anchor.click()
    opened.value.set_default_timeout(10_000)
    return Lab(opened.value)


def bar(lab):
    return lab.page.get_by_role("region", name="Class", exact=True)


def fetch(lab, path, body=None):
    """With that person's cookies."""
    how = body and {
        "method": "POST",
        "headers": {"Content-Type": "application/json"},
        "body": json.dumps(body),
    }
    return lab.page.evaluate("async (call) => (await fetch(...call)).json()", [path, how or {}])


def right_answers(lab, server, lesson):
    """A stranger with the same numbers gives up, so that the student need not."""
    path = f"api/lessons/{lesson}"
    first = fetch(lab, f"{path}/0")
    with httpx.Client(base_url=server.url) as http:
        seed = next(n for n in range(99) if ok(http.get(f"{path}/0?seed={n}")) == first)
        give_up = {"seed": seed, "answer": None}
        return [ok(http.post(f"{path}/{n}", json=give_up))["answer"] for n in range(first["steps"])]


class Room:
    def __init__(self, visit, server, host):
        self.server, self.host, self.url = server, host, f"http://{host}:{server.port}"
        self._visit = visit

    def device(self, path, address="", **options):
        at = SimpleNamespace(url=self.url)
        return self._visit(address, at=at, path=path, ready=False, **options)

    def card(self, name):
        return self.wall.page.get_by_role("article", name=name, exact=True)

    def manage(self, name, action):
        self.card(name).get_by_role("button", name="More…").click()
        self.wall.choose(action)

    def knock(self, code, name, **options):
        student = self.device("/class", f"code={code}", **options)
        student.type("Your name", name)
        return student

    def create(self):
        self.wall = wall = self.device("/teach")
        wall.type("Teacher key", "a guess")
        expect(wall.page.get_by_role("alert")).to_contain_text("key")
        wall.page.goto(f"{self.url}/teach#key={TEACHER_KEY}")
        wall.type("Class name", "Year 12")
        assert wall.page.url == f"{self.url}/teach"
        assert wall.page.evaluate("isSecureContext") == (self.host != HOST)
        private = wall.field("Private link").input_value()
        address, self.key = private.split("&key=")
        link(wall, "Open the class").click()
        self.code = wall.text("code")

        other = self.device("/teach", address.partition("#")[2])
        expect(other.page.get_by_text("This class cannot be opened")).to_be_visible()
        other.page.goto(private)
        expect(other.page.get_by_test_id("code")).to_have_text(self.code)
        assert other.page.url == address
        other.page.close()
        self.projector = new_tab(link(wall, "Projector"))
        self.expect_invitation()

    def expect_invitation(self):
        page = self.projector.page
        expect(page.get_by_test_id("code")).to_have_text(self.code)
        expect(page.locator(".address")).to_have_text(f"{self.host}:{self.server.port}/class")
        qr = segno.make_qr(f"{self.url}/class#code={self.code}", error="m")
        picture = qr.svg_data_uri(light="white", omitsize=True)
        expect(page.get_by_alt_text("QR code")).to_have_attribute("src", picture)
        assert self.key not in page.content() + self.wall.page.content()

    def join(self):
        ada = self.device("/class")
        ada.field("Class code").fill("NOSUCH")
        ada.type("Your name", "Ada")
        expect(ada.page.get_by_role("alert")).to_contain_text("code")
        ada.type("Class code", self.code.lower())
        phone = {"width": 390, "height": 800, "color_scheme": "dark"}
        self.students = [ada, self.knock(self.code, "Ben"), self.knock(self.code, CY, **phone)]
        for student, name in zip(self.students, NAMES, strict=True):
            expect(bar(student)).to_contain_text(name)
            expect(self.card(name).get_by_label("Decision boundary")).to_be_visible()
        expect(self.projector.page.get_by_text("3 students joined")).to_be_visible()

    def watch_the_wall(self):
        ada, ben, _ = self.students
        ada.type("Hidden layers", "5,3")
        ada.play_to(12)
        expect(self.card("Ada")).to_contain_text("2-5-3-1")
        expect(self.card("Ada").locator("dd").first).to_have_text("12")
        ben.press("Ask for help")
        first = self.wall.page.get_by_role("article").first
        expect(first).to_contain_text(re.compile(r"Ben\s+Needs help"))
        first.get_by_role("button", name="Dismiss").click()
        expect(ben.button("Ask for help")).to_be_visible()
        ben.page.goto(f"{self.url}/#data=plane&activation=linear&rate=1000")
        expect(self.card("Ben")).to_contain_text("1000")
        ben.press("Play")
        expect(first).to_contain_text(re.compile(r"Ben\s+Diverged"))

    def show_a_student(self):
        watcher = new_tab(self.card("Ada").get_by_role("link", name="Watch"))
        expect(watcher.epoch).to_have_text("12")
        self.students[0].play_to(15)
        expect(watcher.epoch).to_have_text("15")
        self.card("Ada").get_by_role("button", name="Put on the projector").click()
        screen = self.projector.page
        projected = screen.frame_locator("iframe")
        expect(projected.get_by_test_id("epoch")).to_have_text("15")
        expect(screen.get_by_role("heading", name="Ada's lab")).to_be_visible()
        screen.set_viewport_size({"width": 1024, "height": 768})
        expect(projected.locator(".boundary")).to_be_in_viewport(ratio=0.99)
        self.wall.field("Hide names").click()
        bodies = [lab.page.locator("body") for lab in (self.wall, self.projector, watcher)]
        for body in [*bodies, projected.locator("body")]:
            expect(body).not_to_contain_text(re.compile(r"\b(Ada|Ben)\b"), use_inner_text=True)
        watcher.page.close()
        self.wall.field("Hide names").click()
        self.wall.press("Take off the projector")
        self.expect_invitation()

    def pause(self):
        self.wall.press("Pause everyone")
        for student in self.students:
            expect(bar(student)).to_contain_text("paused")
            expect(student.button("Play")).to_have_count(0)
        self.wall.press("Resume everyone")
        expect(self.students[0].button("Play")).to_be_enabled()

    def follow(self):
        self.teacher = teacher = new_tab(link(self.wall, "Open my lab"))
        teacher.play_to(3)
        teacher.press("Follow me")
        for student in self.students:
            expect(student.epoch).to_have_text("3")
        teacher.press("Step", "Step")
        phase = "#phases [aria-current]"
        expect(teacher.page.locator("#phases .phase").nth(1)).to_have_attribute(
            "aria-current", re.compile(".")
        )
        for student in self.students:
            student.expect_phase(teacher.page.locator(phase).get_attribute("aria-label"))

    def ask(self):
        self.teacher.press("Ask the room")
        for student, guess in zip(self.students, ["0.25", "0,25", "-7"], strict=True):
            student.type("Your prediction", guess)
        spread = self.projector.page.locator(".spread")
        expect(spread.get_by_role("listitem")).to_have_text(
            [re.compile(r"−7\s*1"), re.compile(r"0.25\s*2")]
        )
        expect(spread).not_to_contain_text("The answer")

    def reveal(self):
        teacher, ada = self.teacher, self.students[0]
        teacher.press("Reveal")
        shown = self.projector.page.get_by_text("The answer is").inner_text().split()[-1]
        expect(bar(ada)).to_contain_text("The answer is")
        told = re.search(r"The answer is (\S+)\.", bar(ada).inner_text())[1]
        assert number(told) == pytest.approx(number(shown), rel=1e-3, abs=1e-4)
        teacher.press("End the question", "Give back their work")
        expect(ada.epoch).to_have_text("15")
        teacher.press("Follow me", "Give them a copy")
        for student in self.students:
            expect(student.button("Play")).to_be_enabled()
            expect(student.epoch).to_have_text("3")

    def send(self):
        teacher = self.teacher
        with teacher.page.expect_file_chooser() as chooser:
            teacher.example("Open a file…")
        chooser.value.set_files({"name": "trees.csv", "mimeType": "", "buffer": TREES.encode()})
        teacher.press("Train on this")
        expect(teacher.button("Data set: Your table")).to_be_visible()
        teacher.press("Send this set-up…")
        for control, treatment in [("Learning rate", "Lock"), ("Reset", "Hide")]:
            group = teacher.page.get_by_role("dialog").get_by_role("group", name=control)
            group.get_by_role("button", name=treatment).click()
        teacher.press("Send to everyone")
        for student in self.students:
            expect(student.button("Data set: Your table")).to_be_visible()
            expect(student.button("Reset")).to_have_count(0)
        ada = self.students[0]
        ada.page.evaluate("location.hash = 'rate=0.77'")
        expect(ada.page.get_by_role("alert")).to_contain_text("locked")
        teacher.page.reload()
        teacher.press("Send this set-up…")
        group = teacher.page.get_by_role("dialog").get_by_role("group", name="Learning rate")
        expect(group.get_by_role("button", pressed=True)).to_have_text("Lock")
        teacher.page.close()

    def assign(self):
        wall = self.wall
        # Chromium slows a tab that is behind another.
        wall.page.bring_to_front()
        wall.press("Assignments", "New assignment", "Assign", "New assignment", "Gradient")
        wall.press("Assign", "New assignment", "Challenge")
        wall.field("Data").select_option("blobs")
        wall.type("Most epochs", "100")
        expect(wall.button("Withdraw…")).to_have_count(3)
        self.tasks = {
            task["kind"]: task for task in fetch(self.students[0], "api/class")["assignments"]
        }

    def begin(self, student, kind):
        student.press("Assignments")
        student.choose(self.tasks[kind]["title"])

    def do_the_lesson(self):
        cy = self.students[2]
        self.begin(cy, "lesson")
        expect(cy.page.get_by_role("alert")).to_contain_text("locked")
        cy.page.goto("about:blank")
        cy.page.goto(f"{self.url}/#lesson={self.tasks['lesson']['lesson']}")
        expect(cy.page.get_by_role("alert")).to_contain_text("locked")
        expect(cy.button("Data set: Your table")).to_be_visible()
        self.wall.press("Lift the locks")
        expect(cy.button("Reset")).to_be_visible()
        self.begin(cy, "lesson")
        for guess in ("91", "92", "93"):
            with cy.page.expect_response(lambda reply: reply.request.method == "POST"):
                cy.type("Your answer", guess)
        self.wall.press("Wall")
        expect(self.card(CY)).to_contain_text("Stuck")
        expect(self.card(CY)).to_contain_text("step 1 of")
        self.wall.press("Assignments")

    def finish_the_lesson(self):
        cy = self.students[2]
        *numbers, choice = right_answers(cy, self.server, self.tasks["lesson"]["lesson"])
        for index, answer in enumerate(numbers):
            cy.type("Your answer", answer)
            cy.press("Next")
            expect(cy.page.locator("#lesson header span")).to_have_text(f"{index + 2} of 5")
        cy.page.locator("#lesson .choice").nth(int(choice)).click()
        expect(self.wall.page.get_by_role("row", name=CY)).to_contain_text("Done")
        link(cy, "Finish").click()
        cy.page.wait_for_url("**/lessons")
        link(cy, "Lab").click()
        expect(cy.button("Data set: Your table")).to_be_visible()
        self.begin(cy, "lesson")
        cy.press("Leave the lesson")
        expect(cy.button("Data set: Your table")).to_be_visible()

    def hand_in_a_gradient(self):
        ada, ben, _ = self.students
        path = f"api/class/assignments/{self.tasks['gradient']['id']}"
        spec = fetch(ben, path)["spec"]
        assert spec != fetch(ada, path)["spec"]
        gradient = fetch(ben, "api/trace", {"spec": spec})["gradient"]
        flat = [value for matrix in gradient for row in matrix for value in row]
        self.begin(ben, "gradient")
        for sign in (-1, 1):
            ben.page.get_by_label("What your code printed").fill(str([sign * x for x in flat]))
            with ben.page.expect_response(f"**/{path}"):
                ben.page.get_by_role("dialog").get_by_role("button", name="Check").click()
        ben.press("Close")
        expect(self.wall.page.get_by_role("row", name="Ben")).to_contain_text("Done")
        expect(self.wall.page.get_by_label("Mistakes")).to_contain_text("Flipped sign")

    def meet_the_challenge(self):
        ada = self.students[0]
        self.begin(ada, "challenge")
        expect(ada.button("Hand in")).to_be_visible()
        ada.play_to(10)
        self.wall.press("Wall")
        expect(self.card("Ada").locator("dd").first).to_have_text("10")
        self.wall.press("Assignments")
        ada.page.reload()
        expect(ada.epoch).to_have_text("10")
        ada.press("Hand in")
        expect(self.wall.page.get_by_role("row", name="Ada")).to_contain_text("Done")
        with self.wall.page.expect_download() as download:
            link(self.wall, "Gradebook (CSV)").click()
        _, *rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
        assert rows == [
            [f"'{CY}", "5", "8", "0", "0", "0", "0"],
            ["Ada", "0", "0", "0", "0", "1", "1"],
            ["Ben", "0", "0", "1", "2", "0", "0"],
        ]

    def come_back(self):
        ada = self.students[0]
        self.wall.press("Wall")
        self.server.stop()
        expect(self.wall.page.get_by_role("alert")).to_contain_text("out of date")
        self.server.start()
        expect(self.wall.page.get_by_role("alert")).to_have_count(0)
        expect(ada.button("Play")).to_be_enabled()
        ada.play_to(14)
        expect(self.card("Ada").locator("dd").first).to_have_text("14")

        self.manage("Ada", "Reconnect")
        tablet = self.device("/class")
        tablet.press("I have a reconnect code")
        tablet.type("Reconnect code", self.wall.text("reconnect-code"))
        self.wall.press("Close")
        expect(tablet.epoch).to_have_text("14")
        expect(bar(ada)).to_have_count(0)
        ada.page.close()
        self.students[0] = tablet

    def keep_order(self):
        wall, (_, ben, cy) = self.wall, self.students
        self.manage(CY, "Rename")
        wall.type("New name", "Cy")
        expect(bar(cy).get_by_text("Cy", exact=True)).to_be_visible()
        self.manage("Ben", "Remove")
        wall.press("Remove")
        expect(self.card("Ben")).to_have_count(0)
        expect(bar(ben)).to_have_count(0)

        wall.field("Lock the class").click()
        expect(self.projector.page.get_by_text("This class is locked")).to_be_visible()
        late = self.knock(self.code, "Dee")
        expect(late.page.get_by_role("alert")).to_contain_text("locked")
        wall.field("Lock the class").click()
        wall.press("Class")
        wall.choose("New code")
        wall.press("Change the code")
        expect(wall.page.get_by_test_id("code")).not_to_have_text(self.code)
        self.code = wall.text("code")
        self.expect_invitation()
        late.press("Join")
        expect(late.page.get_by_role("alert")).to_contain_text("code")

        cy.page.goto(f"{self.url}/class")
        cy.press("Leave this class")
        expect(cy.button("Join")).to_be_visible()

    def finish(self):
        wall, ada = self.wall, self.students[0]
        wall.press("Class")
        wall.choose("Rename the class")
        wall.type("Class name", "Year 13")
        expect(bar(ada)).to_contain_text("Year 13")
        wall.press("Class")
        wall.choose("Delete the class")
        wall.press("Delete for good")
        expect(wall.button("Create class")).to_be_visible()
        expect(link(wall, "Year 13")).to_have_count(0)
        expect(bar(ada)).to_have_count(0)


STAGES = [
    Room.create,
    Room.join,
    Room.watch_the_wall,
    Room.show_a_student,
    Room.pause,
    Room.follow,
    Room.ask,
    Room.reveal,
    Room.send,
    Room.assign,
    Room.do_the_lesson,
    Room.finish_the_lesson,
    Room.hand_in_a_gradient,
    Room.meet_the_challenge,
    Room.come_back,
    Room.keep_order,
    Room.finish,
]


@pytest.mark.slow
@pytest.mark.parametrize("host", ["127.0.0.1", HOST])
def test_a_teacher_and_three_students(visit, class_server, host):
    room = Room(visit, class_server, host)
    for stage in STAGES:
        stage(room)


def test_a_wild_guess_does_not_squash_the_spread(visit, class_server):
    with Classroom(class_server.url) as room:
        teacher = visit(
            f"class={room.id}&key={room.key}", at=class_server, path="/teach", ready=False
        )
        link(teacher, "Open my lab").wait_for()
        teacher.page.goto(f"{class_server.url}/#teach={room.id}")
        expect(teacher.button("Step")).to_be_enabled()
        teacher.press("Step")
        expect(teacher.page.locator("#phases [aria-current]")).to_be_visible()
        teacher.press("Ask the room")
        expect(teacher.button("Reveal")).to_be_visible()
        question = room.wall()["question"]["id"]
        for guess in [*range(12), 10**9]:
            answer = {"question": question, "answer": str(guess)}
            ok(room.join(str(guess)).post("/api/class/answer", json=answer))
        teacher.page.goto(f"{class_server.url}/projector")
        link(teacher, "Year 12").click()
        counts = teacher.page.locator(".spread li b")
        expect(counts).to_have_text(["0", "2", "2", "2", "2", "2", "3"])
