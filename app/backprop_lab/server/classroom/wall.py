"""What a teacher sees of the class, and a student of their own place in it. All of it blocks."""

from typing import Any
from unicodedata import normalize

from backprop_lab.base.json_text import from_json
from backprop_lab.exports.spreadsheet import to_csv
from backprop_lab.server.classroom import assignments
from backprop_lab.server.classroom.steering import control_at
from backprop_lab.server.store.classes import Class
from backprop_lab.server.store.coursework import Assignment, Score
from backprop_lab.server.store.store import Store
from backprop_lab.server.store.students import Presence, Student

STUCK_AFTER = 3


def _tile(student: Presence) -> dict[str, Any]:
    return {
        "id": student.id,
        "name": student.name,
        "help": student.help,
        "online": bool(student.online),
        "stuck": student.wrong_running >= STUCK_AFTER,
        "summary": from_json(student.summary or "null"),
    }


def _alphabetical(name: str) -> str:
    """Émile goes among the Es."""
    return normalize("NFKD", name).casefold()


def _urgency(tile: dict[str, Any]) -> tuple[Any, ...]:
    diverged = (tile["summary"] or {}).get("diverged")
    return not tile["help"], not diverged, not tile["stuck"], _alphabetical(tile["name"])


def heading(assignment: Assignment) -> dict[str, Any]:
    task = assignments.task_of(assignment)
    lesson = task.lesson if isinstance(task, assignments.LessonAssignment) else None
    return {"id": assignment.id, "kind": task.kind, "title": assignment.title, "lesson": lesson}


def wall(store: Store, taught: Class) -> dict[str, Any]:
    control, work = control_at(store, taught.id, taught.version), store.coursework
    tiles = sorted(map(_tile, store.students.present(taught.id)), key=_urgency)
    shown, progress = control.for_students(), work.progress(taught.id)
    question = shown["question"]
    if question:
        # Sorted, so that their order does not say whose they are.
        answers = sorted(work.predictions(taught.id, question["id"]).values())
        question = question | {"answers": answers}

    def standing(student: str, assignment: Assignment) -> dict[str, int]:
        done, attempts = progress.get((student, assignment.topic), Score())
        return {"done": done, "total": assignment.total, "attempts": attempts}

    return taught._asdict() | {
        "control": shown | control.model_dump(include={"projected", "hide_names"}),
        "students": tiles,
        "removed": [{"id": s.id, "name": s.name} for s in store.students.removed(taught.id)],
        "question": question,
        "assignments": [
            heading(each) | {"progress": {tile["id"]: standing(tile["id"], each) for tile in tiles}}
            for each in work.assignments(taught.id)
        ],
        "mistakes": [{"name": name, "count": count} for name, count in work.mistakes(taught.id)],
    }


def _own_data(student: Student, assignment: Assignment) -> dict[str, Any] | None:
    """What marks a run as an attempt at that challenge."""
    task = assignments.task_of(assignment)
    if not isinstance(task, assignments.ChallengeAssignment):
        return None
    return {"builtin": task.data, "seed": assignments.own_seed(student, assignment)}


def place(store: Store, student: Student) -> dict[str, Any]:
    joined, work = store.classes.get(student.class_id), store.coursework
    progress, question = work.progress(joined.id, student.id), None
    if asked := control_at(store, joined.id, joined.version).question:
        answered = work.predictions(joined.id, asked.id).get(student.id)
        question = {"id": asked.id, "answered": answered}
    return {
        "id": student.id,
        "class": joined.name,
        "name": student.name,
        "help": student.help,
        "question": question,
        "assignments": [
            heading(each)
            | {"done": progress.get((student.id, each.topic), Score()).done, "total": each.total}
            | {"data": _own_data(student, each)}
            for each in work.assignments(joined.id)
        ],
    }


def gradebook(store: Store, class_id: str) -> str:
    given, progress = store.coursework.assignments(class_id), store.coursework.progress(class_id)
    header = ["Student"]
    for each in given:
        header += [f"{each.title} (right, of {each.total})", f"{each.title} (attempts)"]
    students = sorted(store.students.of_class(class_id), key=lambda s: _alphabetical(s.name))
    rows = (
        [student.name, *(n for a in given for n in progress.get((student.id, a.topic), Score()))]
        for student in students
    )
    # Without the byte order mark, Excel garbles accented names.
    return "\ufeff" + to_csv(header, rows)
