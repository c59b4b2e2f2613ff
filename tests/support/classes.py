"""Makes a class and joins students to it, over HTTP. Each person has their own cookies."""

import ssl
from contextlib import ExitStack

import httpx

HOST = "school.test"
"""A name that is not local. Start the server with `--allowed-host` and this."""
TEACHER_KEY = "the-teachers-test-key"
# Loading certificates for each person would take longer than the tests.
TLS = ssl.create_default_context()
# The threaded websocket client reads while it writes, and TLS 1.3 sends tickets just then.
TLS.maximum_version = ssl.TLSVersion.TLSv1_2


def ok(reply):
    assert reply.is_success, (reply.status_code, reply.text)
    return reply.json() if reply.content else None


class Person(httpx.Client):
    def __init__(self, url, host=None):
        headers = {"Host": host} if host else {}
        super().__init__(base_url=url, headers=headers, timeout=60, verify=TLS)

    @property
    def cookie_header(self):
        """For a socket: `lab_client(server, additional_headers=person.cookie_header)`."""
        return {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}


class Classroom(ExitStack):
    """Its teacher has the class's key, but not the teacher key."""

    def __init__(self, url, teacher_key=TEACHER_KEY, name="Year 12", host=None):
        super().__init__()
        self.url, self.host = url, host
        self.teacher = self.stranger()
        headers = {"X-Teacher-Key": teacher_key}
        made = ok(self.teacher.post("/api/classes", json={"name": name}, headers=headers))
        self.id, self.code, self.key = made["id"], made["code"], made["key"]
        self.path = f"/api/classes/{self.id}"

    def stranger(self):
        person = Person(self.url, self.host)
        self.callback(person.close)
        return person

    def join(self, name):
        student = self.stranger()
        name = ok(student.post("/api/class/join", json={"code": self.code, "name": name}))["name"]
        student.id = next(each["id"] for each in self.wall()["students"] if each["name"] == name)
        return student

    def do(self, method, path="", **body):
        """As the teacher."""
        return ok(self.teacher.request(method, self.path + path, json=body or None))

    def wall(self):
        return self.do("GET")

    def change(self, **values):
        return self.do("PATCH", **values)

    def assign(self, kind, **task):
        return self.do("POST", "/assignments", kind=kind, **task)["id"]
