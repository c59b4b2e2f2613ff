"""Each of the store's limits allows its own value, and refuses the next."""

from ctypes import c_bool

import pytest

from backprop_lab.runs.limits import Limits
from backprop_lab.server.jobs.kinds import RUN
from backprop_lab.server.jobs.runner import Budget, JobRunner
from backprop_lab.server.jobs.stored_jobs import draft, open_job
from backprop_lab.server.store.coursework import Assignment
from backprop_lab.server.store.errors import ConflictError, QuotaError
from backprop_lab.server.store.keys import new_id
from backprop_lab.server.store.owners import student_owner
from backprop_lab.server.store.quota import ROW_BYTES, SHARES, size_of


def fill(store, size, owner=None):
    return store.items.add("link", bytes(size - ROW_BYTES), owner=owner)


def fill_exactly(store, size, whose, owner=None):
    with pytest.raises(QuotaError, match=f"{whose} quota of"):
        fill(store, size + 1, owner)
    return fill(store, size, owner)


@pytest.fixture
def room(store):
    return store.classes.add("Year 12", "{}")[0]


def test_the_quota_and_its_shares(store, room):
    most = store.quota.most_bytes
    owners, share = (student_owner(room.id, n) for n in range(SHARES)), most // SHARES
    for _ in range(SHARES // 2 - 1):
        fill_exactly(store, share, "a student's", next(owners))
    fill(store, ROW_BYTES, next(owners))
    fill_exactly(store, share - ROW_BYTES, "the students'", next(owners))
    fill_exactly(store, most // 2, "this server's")
    store.classes.delete(room.id)
    fill_exactly(store, most // 2, "this server's")


def test_a_job_that_outgrows_the_quota_says_so_and_can_still_be_read(store):
    standing, contents, _ = draft(RUN, b'{"epochs": 2}', Limits(), store.tables)
    id, _ = store.jobs.add(RUN.name, standing, contents)
    fill(store, store.quota.most_bytes - size_of(*contents))
    JobRunner(store, Budget(60, 2**30, Limits()), c_bool()).take(store.leases.take())
    standing, report = store.jobs.report(RUN.name, id)
    assert (standing.status, report) == ("failed", contents.report)
    assert "quota of 100,000" in standing.error
    assert open_job(store, RUN, id, Limits()).experiment.run.step == 0


def test_a_full_class_has_room_once_someone_is_removed(store, room, monkeypatch):
    monkeypatch.setattr("backprop_lab.server.store.students.MOST_STUDENTS", 2)
    ada, _ = (store.students.join(room.code, name)[0] for name in ("Ada", "Bo"))
    with pytest.raises(ConflictError, match="full, with 2 students"):
        store.students.join(room.code, "Cy")
    assert store.students.claim(store.students.offer_claim(room.id, ada.id))[0] == ada
    store.students.remove(room.id, ada.id)
    store.students.join(room.code, "Cy")
    assert {student.name for student in store.students.of_class(room.id)} == {"Bo", "Cy"}


def test_assignments(store, room, monkeypatch):
    def assign():
        store.coursework.assign(room.id, Assignment(id := new_id(), "Task", id, 1, "{}"))
        return id

    monkeypatch.setattr("backprop_lab.server.store.coursework.MOST_ASSIGNMENTS", 2)
    first, second = assign(), assign()
    with pytest.raises(ConflictError, match="2 assignments"):
        assign()
    store.coursework.withdraw(room.id, first)
    third = assign()
    assert {each.id for each in store.coursework.assignments(room.id)} == {second, third}
