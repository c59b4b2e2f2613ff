"""Reads and changes a class's control row. Everything here blocks."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from backprop_lab.server.classroom.control import Control, RoomQuestion, Setup
from backprop_lab.server.store.errors import ConflictError, NotFoundError
from backprop_lab.server.store.store import Store
from backprop_lab.server.store.students import Student


@lru_cache(maxsize=16)
def control_at(store: Store, class_id: str, version: int) -> Control:
    """At that version or a later one. Kept, since a set-up can be megabytes long."""
    return Control.model_validate_json(store.classes.control(class_id))


def control_of(store: Store, class_id: str) -> Control:
    return control_at(store, class_id, store.classes.get(class_id).version)


def setup_of(store: Store, class_id: str) -> Setup | None:
    return control_of(store, class_id).setup


def _revise(
    store: Store, class_id: str, changes: Callable[[Control], dict[str, Any]], **columns: Any
) -> None:
    def revise(text: str) -> str:
        control = Control.model_validate_json(text)
        return control.model_copy(update=changes(control)).model_dump_json()

    store.classes.change(class_id, revise, **columns)


def change(store: Store, class_id: str, values: dict[str, Any]) -> None:
    projected = values.get("projected")
    is_student = projected not in (None, class_id)
    if is_student and all(s.id != projected for s in store.students.of_class(class_id)):
        raise NotFoundError("projected: there is no such student in this class")
    switches = {name: value for name, value in values.items() if name in Control.model_fields}
    if values.get("following") or projected == class_id:
        switches.setdefault("leader", None)
    columns = {name: value for name, value in values.items() if name not in switches}
    _revise(store, class_id, lambda _: switches, **columns)


def remove_student(store: Store, class_id: str, id: str, erase: bool) -> None:
    (store.students.erase if erase else store.students.remove)(class_id, id)
    _revise(store, class_id, lambda control: {"projected": None} if control.projected == id else {})


def send_setup(store: Store, class_id: str, setup: Setup, stop_following: bool) -> None:
    def changes(control: Control) -> dict[str, Any]:
        number = control.setup.number + 1 if control.setup else 1
        return {
            "setup": setup.model_copy(update={"number": number}),
            "following": control.following and not stop_following,
        }

    _revise(store, class_id, changes, uses=getattr(setup.snapshot.spec.data, "upload", None))


def lift_setup(store: Store, class_id: str) -> None:
    """The run stays, for those who have yet to join."""
    free: dict[str, Any] = {"hide": [], "locked": []}
    _revise(store, class_id, lambda c: {"setup": c.setup and c.setup.model_copy(update=free)})


def ask(store: Store, class_id: str, question: RoomQuestion | None) -> None:
    _revise(store, class_id, lambda _: {"question": question})


def reveal(store: Store, class_id: str) -> None:
    def changes(control: Control) -> dict[str, Any]:
        if not control.question:
            raise ConflictError("there is no question to reveal")
        return {"question": control.question.model_copy(update={"revealed": True})}

    _revise(store, class_id, changes)


def predict(store: Store, student: Student, question: str, value: float) -> None:
    while True:
        version = store.classes.get(student.class_id).version
        asked = control_at(store, student.class_id, version).question
        if not asked or asked.id != question or asked.revealed:
            raise ConflictError("question: it is closed")
        if store.coursework.predict(student, version, question, value):
            return
