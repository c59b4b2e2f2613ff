"""A class whose people are in real browsers."""

from playwright.sync_api import expect

from tests.support.classes import Classroom


def join(lab, room, name):
    """In that tab, which ends up in the student's lab."""
    lab.page.goto(f"{room.url}/class#code={room.code}")
    lab.type("Your name", name)
    expect(lab.page.get_by_role("region", name="Class", exact=True)).to_contain_text(name)
    expect(lab.page.get_by_test_id("train-loss")).to_be_visible()
    return lab


def leave(lab, room):
    lab.page.goto(f"{room.url}/class")
    lab.press("Leave this class")
    expect(lab.button("Join")).to_be_visible()


class School(Classroom):
    def __init__(self, visit, server):
        super().__init__(server.url)
        self._visit, self.server = visit, server

    def student(self, name, **how):
        return join(self._visit(at=self.server, path="/lessons", ready=False, **how), self, name)

    def open_wall(self):
        address = f"class={self.id}&key={self.key}"
        wall = self._visit(address, at=self.server, path="/teach", ready=False)
        expect(wall.page.get_by_test_id("code")).to_be_visible()
        return wall

    def id_of(self, name):
        return next(each["id"] for each in self.wall()["students"] if each["name"] == name)
