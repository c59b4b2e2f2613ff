"""The server marks from its own results, and keeps each answer until it is revealed."""

import json

import numpy as np
import pytest

from backprop_lab.runs.edits import Change
from backprop_lab.runs.limits import Limits
from backprop_lab.runs.snapshot import take_snapshot
from backprop_lab.server.classroom import marking
from backprop_lab.server.classroom.assignments import ChallengeAssignment
from backprop_lab.teaching.lessons.lesson import Code, Number
from backprop_lab.teaching.lessons.library import load_library
from tests.support.classes import ok
from tests.support.runs import run_of
from tests.support.textbook import textbook


def snapshot(run, phase="all"):
    return take_snapshot(run, phase).model_dump()


def printed(spec, *bugs, digits=8):
    return json.dumps([matrix.round(digits).tolist() for matrix in textbook(spec, *bugs)])


def progress(room, student):
    return room.wall()["assignments"][0]["progress"][student.id]


@pytest.mark.parametrize(("phase", "name", "layer"), [("input", "z", 0), ("cost", "delta", 2)])
def test_the_room_predicts_a_number_that_stays_hidden_until_revealed(room, phase, name, layer):
    ada, bo = room.join("Ada"), room.join("Bo")
    moment = snapshot(run_of({}, 1), phase)
    trace = ok(ada.post("/api/trace", json={"snapshot": moment}))
    right = trace[name][layer][3][0]
    asked = {"snapshot": moment, "example": trace["rows"][3], "subject": {"layer": layer + 2}}
    question = room.do("PUT", "/question", **asked, prompt="Next?")["question"]["id"]

    def answer(student, text):
        return student.post("/api/class/answer", json={"question": question, "answer": text})

    for student, text in (ada, "9"), (ada, "0,7"), (ada, "1/2"), (bo, "−2"):
        ok(answer(student, text))
    assert answer(ada, "nan").status_code == 422
    assert "1000 or 1.000?" in answer(ada, "1,000").json()["detail"]
    place, wall = ok(ada.get("/api/class")), room.wall()
    assert place["question"] == {"id": question, "answered": 0.5}
    assert wall["question"]["answers"] == [-2, 0.5]
    assert str(right)[:8] not in json.dumps([place, wall])
    assert room.do("POST", "/question/reveal")["question"]["answer"] == pytest.approx(right)
    assert answer(ada, str(right)).status_code == 409
    assert room.do("PUT", "/question", spec={})["question"]["answers"] == []


def test_a_question_needs_a_hidden_number(room):
    whole, drawn = {"snapshot": snapshot(run_of({}))}, {"drawing": {"strokes": [[[1, 2]]]}}
    for body in (
        whole,
        {"subject": {"layer": 1}},
        {"subject": {"layer": 9}},
        {"example": 500},
        drawn,
    ):
        assert room.teacher.put(f"{room.path}/question", json=body).status_code == 422
    assert room.teacher.post(f"{room.path}/question/reveal").status_code == 409


def test_each_student_has_their_own_gradient_and_mistakes_are_tallied(room):
    ada, bo = room.join("Ada"), room.join("Bo")
    path = f"/api/class/assignments/{room.assign('gradient', problem={'batch': True})}"
    spec = ok(ada.get(path))["spec"]
    assert spec == ok(ada.get(path))["spec"] != ok(bo.get(path))["spec"]

    for digits in 6, 7, 8:
        answer = printed(spec, "missing_average", digits=digits)
        wrong = ok(ada.post(path, json={"answer": answer}))
    assert not wrong["correct"]
    assert "expected" not in wrong["diagnosis"]
    wall = room.wall()
    (tally,) = wall["mistakes"]
    assert tally["count"] == 3
    assert tally["name"] in wrong["text"]
    assert [each["stuck"] for each in wall["students"]] == [True, False]

    assert not ok(bo.post(path, json={"answer": printed(spec)}))["correct"]
    right = ok(ada.post(path, json={"answer": printed(spec)}))
    assert np.allclose(right["diagnosis"]["expected"][0], textbook(spec)[0])
    assert not any(each["stuck"] for each in room.wall()["students"])
    ok(ada.post(path, json={"answer": printed(spec, "flipped_sign")}))
    assert progress(room, ada) == {"done": 1, "total": 1, "attempts": 4}


def test_an_answer_sent_again_is_one_attempt(room):
    ada = room.join("Ada")
    path = f"/api/class/assignments/{room.assign('gradient')}"
    spec = ok(ada.get(path))["spec"]
    # Long answers that differ only at their ends are still different.
    first, second = (" " * 600 + printed(spec, "flipped_sign", digits=n) for n in (7, 8))
    for answer in first, first, first, second, second:
        assert not ok(ada.post(path, json={"answer": answer}))["correct"]
    wall = room.wall()
    assert progress(room, ada)["attempts"] == wall["mistakes"][0]["count"] == 2
    assert not wall["students"][0]["stuck"]


def test_a_withdrawn_assignment_leaves_the_tally(room):
    ada = room.join("Ada")
    lesson, index = steps_with(Code)[0]
    ids = [room.assign("gradient"), room.assign("lesson", lesson=lesson), room.assign("gradient")]
    paths = [f"/api/class/assignments/{id}" for id in ids]
    paths[1] = f"/api/lessons/{lesson}/{index}"
    for path in paths:
        given = ok(ada.get(path))
        spec = given.get("scene", given)["spec"]
        ok(ada.post(path, json={"answer": printed(spec, "flipped_sign")}))
    left = [room.do("DELETE", f"/assignments/{id}")["mistakes"] for id in ids]
    assert left == [[{"name": "Flipped sign", "count": n}] for n in (2, 1)] + [[]]


def test_a_challenge_must_keep_to_the_locks(room):
    ada = room.join("Ada")
    path = f"/api/class/assignments/{room.assign('challenge', data='blobs', accuracy=0.1)}"
    spec = ok(ada.get(path))["spec"]
    room.do("PUT", "/setup", spec=spec, locked=["network.hidden", "training.learning_rate"])
    narrower = run_of(spec | {"network": spec["network"] | {"hidden": [3, 3]}}, 2)
    # It ends on the locked rate, but had another on the way.
    retuned = run_of(spec, 1)
    for rate in 0.77, spec["training"]["learning_rate"]:
        retuned.edit(Change(learning_rate=rate))
        retuned.advance(retuned.step + 5)
    for run in narrower, retuned:
        reply = ada.post(path, json={"snapshot": snapshot(run)})
        assert (reply.status_code, "locked" in reply.text) == (422, True)
    assert progress(room, ada)["done"] == 0
    assert ok(ada.post(path, json={"snapshot": snapshot(run_of(spec, 2))}))["correct"]
    room.do("DELETE", "/setup")
    assert ok(ada.post(path, json={"snapshot": snapshot(retuned)}))["correct"]


def test_a_transposed_gradient_earns_nothing_in_an_assignment_or_a_lesson(room):
    ada = room.join("Ada")
    assignment = f"/api/class/assignments/{room.assign('gradient')}"
    lesson = "/api/lessons/{}/{}".format(*steps_with(Code)[0])
    specs = ok(ada.get(assignment))["spec"], ok(ada.get(lesson))["scene"]["spec"]
    for path, spec in zip((assignment, lesson), specs, strict=True):
        answer = json.dumps([matrix.T.tolist() for matrix in textbook(spec)])
        assert not ok(ada.post(path, json={"answer": answer}))["correct"]
    assert room.wall()["mistakes"] == [{"name": "Transposed gradient", "count": 2}]


def test_a_challenge_is_retrained_so_a_forged_snapshot_earns_nothing(room):
    ada = room.join("Ada")
    task = room.assign("challenge", data="circle", accuracy=0.9, max_parameters=40, max_epochs=99)
    path = f"/api/class/assignments/{task}"
    spec = ok(ada.get(path))["spec"]
    spec["data"]["features"] = ["x1^2", "x2^2"]
    trained = run_of(spec, 60)
    honest = snapshot(trained)

    def submit(sent):
        return ada.post(path, json={"snapshot": sent})

    def changed(part, **values):
        return honest | {"spec": honest["spec"] | {part: honest["spec"][part] | values}}

    idle = run_of(changed("training", learning_rate=0.0)["spec"])
    assert idle.look().figures.test_accuracy < 0.9
    for forged, cause in [
        (honest | {"step": 1}, "0.04 epochs"),
        (changed("training", learning_rate=0.0), "60 epochs"),
        (changed("network", hidden=[8, 8]), "most allowed is 40"),
        (honest | {"step": 2**53}, "99 epochs allowed"),
    ]:
        result = ok(submit(forged))
        assert not result["correct"]
        assert cause in result["text"]
    theta = [matrix.tolist() for matrix in trained.problem.architecture.matrices(trained.theta)]
    typed = [{"step": 0, "weights": [{"matrix": 0, "row": 0, "column": 1, "value": 1.0}]}]
    for refused in [
        honest | {"step": 0},
        changed("network", theta=theta),
        honest | {"edits": typed},
        changed("data", builtin="blobs"),
        changed("data", size=4),
        changed("data", seed=spec["data"]["seed"] + 1),
        honest | {"spec": {"data": {"x": [[1]], "y": [[1]]}}},
    ]:
        assert submit(refused).status_code == 422
    assert progress(room, ada)["done"] == 0

    result = ok(submit(honest))
    assert result["correct"]
    assert f"{trained.look().figures.test_accuracy:.1%}" in result["text"]
    assert progress(room, ada) == {"done": 1, "total": 1, "attempts": 5}


def test_retraining_in_turns_follows_the_edits(monkeypatch):
    monkeypatch.setattr(marking, "TURN_SECONDS", -1)
    task, limits = ChallengeAssignment(kind="challenge", data="spiral"), Limits()
    run = run_of(task.spec(7).model_dump(), 2)
    run.edit(Change(learning_rate=0.7, batch_size=3))
    run.advance(200)
    body = json.dumps({"snapshot": snapshot(run)}).encode()
    saved, step = marking._start(task, 7, body, None, limits)
    while saved.step < step - 1:
        saved = marking._retrain(task, saved, step, limits)
    assert isinstance(marking._retrain(task, saved, step, limits), marking.Result)
    run.seek(step - 1)
    assert saved.state == take_snapshot(run).state


def steps_with(kind):
    return [
        (lesson.id, index)
        for lesson in load_library(None).values()
        for index, step in enumerate(lesson.steps)
        if isinstance(step.question, kind)
    ]


def test_a_lesson_uses_the_students_seed_and_giving_up_earns_nothing(room):
    ada = room.join("Ada")
    lesson, first = steps_with(Number)[0]
    room.assign("lesson", lesson=lesson)
    path = f"/api/lessons/{lesson}/{first}"
    assert ok(ada.get(path, params={"seed": 1})) == ok(ada.get(path, params={"seed": 2}))

    assert ok(ada.post(path, json={"answer": "12345"}))["answer"] is None
    shown = ok(ada.post(path, json={"answer": None, "seed": 1}))["answer"]
    assert ok(ada.post(path, json={"answer": shown, "seed": 2}))["correct"]
    assert progress(room, ada).items() >= {"done": 0, "attempts": 1}.items()


def test_a_lessons_gradient_is_counted_but_not_given_away(room):
    ada = room.join("Ada")
    lesson, index = steps_with(Code)[0]
    path = f"/api/lessons/{lesson}/{index}"
    scene = ok(ada.get(path))["scene"]
    gradient = ok(ada.post("/api/trace", json={"spec": scene["spec"]}))["gradient"]
    flipped = json.dumps([(-np.array(matrix)).tolist() for matrix in gradient])
    assert "expected" not in ok(ada.post(path, json={"answer": flipped}))["diagnosis"]
    assert ok(ada.post(path, json={"answer": json.dumps(gradient)}))["correct"]
    room.assign("lesson", lesson=lesson)
    assert progress(room, ada).items() >= {"done": 1, "attempts": 2}.items()
    assert ok(ada.get("/api/class"))["assignments"][0]["done"] == 1


@pytest.mark.parametrize(
    "task",
    [
        {"kind": "lesson", "lesson": "none"},
        {"kind": "gradient", "problem": {"output": "softmax"}},
        {"kind": "challenge", "data": "wave"},
        {"kind": "challenge", "data": "spiral", "accuracy": 95},
        {"kind": "essay"},
    ],
)
def test_an_impossible_assignment_is_refused(room, task):
    assert room.teacher.post(f"{room.path}/assignments", json=task).status_code == 422
