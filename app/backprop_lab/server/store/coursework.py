"""Assignments and answers. None of it counts against a quota, so an answer is always saved."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, Integer, cast, delete, func, insert, select, update

from backprop_lab.server.store.classes import announce, read_control
from backprop_lab.server.store.database import Database
from backprop_lab.server.store.errors import ConflictError, NotFoundError
from backprop_lab.server.store.keys import digest, has_id
from backprop_lab.server.store.schema import answers, assignments, classes, mistakes, students
from backprop_lab.server.store.students import Student, change_student, enrolled

MOST_ASSIGNMENTS = 100
KEPT_CHARACTERS = 500


class Assignment(NamedTuple):
    id: str
    title: str
    topic: str
    total: int
    task: str


class Marked(NamedTuple):
    topic: str
    part: int
    answer: str | None
    """None gives up."""
    correct: bool
    mistake: str | None = None


class Score(NamedTuple):
    done: int = 0
    attempts: int = 0


_ASSIGNMENT = select(*(assignments.c[name] for name in Assignment._fields))


def _kept(answer: str) -> str:
    """Short, yet different for different answers."""
    if len(answer) > KEPT_CHARACTERS:
        answer = f"{answer[:KEPT_CHARACTERS]} {digest(answer)}"
    # PostgreSQL cannot store a NUL.
    return answer.replace("\0", "")


def _count_mistake(connection: Connection, **key: str) -> None:
    again = update(mistakes).filter_by(**key)
    if not connection.execute(again.values(times=mistakes.c.times + 1)).rowcount:
        connection.execute(insert(mistakes).values(times=1, **key))


@dataclass(frozen=True)
class Coursework:
    database: Database

    def assign(self, class_id: str, assignment: Assignment) -> None:
        topics = select(assignments.c.topic).filter_by(class_id=class_id)
        with self.database.writing() as connection:
            read_control(connection, class_id)
            given = connection.scalars(topics).all()
            if assignment.topic in given:
                raise ConflictError("lesson: it is already assigned")
            if len(given) >= MOST_ASSIGNMENTS:
                raise ConflictError(f"a class can have {MOST_ASSIGNMENTS} assignments; delete one")
            statement = insert(assignments).values(class_id=class_id, created=self.database.now)
            connection.execute(statement, assignment._asdict())
            announce(connection, class_id)

    def withdraw(self, class_id: str, id: str) -> None:
        """Its mistakes leave the tally. Answers to a lesson stay: it can be taken unassigned."""
        chosen = (assignments.c.class_id == class_id) & has_id(assignments, id)
        members = select(students.c.id).filter_by(class_id=class_id)
        with self.database.writing() as connection:
            topic = connection.scalar(select(assignments.c.topic).where(chosen))
            if topic is None:
                raise NotFoundError.of("assignment")
            connection.execute(delete(assignments).where(chosen))
            connection.execute(delete(answers).filter_by(topic=id))
            theirs = delete(mistakes).where(mistakes.c.student.in_(members))
            connection.execute(theirs.filter_by(topic=topic))
            announce(connection, class_id)

    def assignments(self, class_id: str) -> list[Assignment]:
        query = _ASSIGNMENT.filter_by(class_id=class_id).order_by(assignments.c.created)
        return [Assignment(*row) for row in self.database.rows(query)]

    def assignment(self, class_id: str, id: str) -> Assignment:
        query = _ASSIGNMENT.filter_by(class_id=class_id).where(has_id(assignments, id))
        return Assignment(*self.database.row(query, NotFoundError.of("assignment")))

    def record(self, student: Student, marked: Marked) -> None:
        """Once a question has been answered rightly or given up on, its mark stands.

        The same wrong answer sent again, as by a double click, is not another attempt.
        """
        key = {"student": student.id, "topic": marked.topic, "part": marked.part}
        gave_up = marked.answer is None
        text = marked.answer and _kept(marked.answer)
        running = 0 if marked.correct else students.c.wrong_running + int(not gave_up)
        row = {"correct": marked.correct, "gave_up": gave_up, "answer": text}
        with self.database.writing() as connection:
            before = connection.execute(select(answers).filter_by(**key)).first()
            if before and before.answer == text and not marked.correct:
                return
            change_student(connection, student.class_id, student.id, wrong_running=running)
            if before and (before.correct or before.gave_up):
                return
            attempts = (before.attempts if before else 0) + int(not gave_up)
            statement = update(answers).filter_by(**key) if before else insert(answers).values(key)
            connection.execute(statement.values(attempts=attempts, **row))
            if marked.mistake:
                _count_mistake(
                    connection, student=student.id, topic=marked.topic, name=marked.mistake
                )

    def predict(self, student: Student, version: int, question: str, value: float) -> bool:
        """False if the class has changed since `version`, when the question was seen to be open."""
        current = select(classes.c.version).filter_by(id=student.class_id)
        with self.database.writing() as connection:
            if connection.scalar(current) != version:
                return False
            values = {"question": question, "prediction": value}
            change_student(connection, student.class_id, student.id, **values)
        return True

    def predictions(self, class_id: str, question: str) -> dict[str, float]:
        query = select(students.c.id, students.c.prediction).filter_by(question=question)
        return dict(self.database.rows(query.where(enrolled(class_id))))

    def progress(self, class_id: str, only: str | None = None) -> dict[tuple[str, str], Score]:
        """By student and topic, for the whole class or `only` one student."""
        key = answers.c.student, answers.c.topic
        sums = func.sum(cast(answers.c.correct, Integer)), func.sum(answers.c.attempts)
        query = select(*key, *sums).join(students).where(enrolled(class_id)).group_by(*key)
        rows = self.database.rows(query.where(students.c.id == only) if only else query)
        return {(student, topic): Score(*counts) for student, topic, *counts in rows}

    def mistakes(self, class_id: str) -> list[tuple[str, int]]:
        """The commonest first."""
        name, times = mistakes.c.name, func.sum(mistakes.c.times)
        query = select(name, times).join(students).where(enrolled(class_id)).group_by(name)
        return list(map(tuple, self.database.rows(query.order_by(times.desc(), name))))
