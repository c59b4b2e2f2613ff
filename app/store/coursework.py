"""Assignments and answers. None of it counts against a quota, so an answer is always saved."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, Integer, cast, delete, func, insert, select, update

from app.store.classes import announce, read_control
from app.store.database import Database
from app.store.errors import ConflictError, NotFoundError
from app.store.keys import has_id
from app.store.schema import answers, assignments, classes, mistakes, students
from app.store.students import Student, change_student, enrolled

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


class Progress(NamedTuple):
    done: int = 0
    attempts: int = 0


_ASSIGNMENT = select(*(assignments.c[name] for name in Assignment._fields))


def _count_mistake(connection: Connection, student: str, name: str) -> None:
    again = update(mistakes).filter_by(student=student, name=name)
    if not connection.execute(again.values(times=mistakes.c.times + 1)).rowcount:
        connection.execute(insert(mistakes).values(student=student, name=name, times=1))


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
        """Answers to a lesson are kept, since it can be taken without being assigned."""
        statement = delete(assignments).filter_by(class_id=class_id).where(has_id(assignments, id))
        with self.database.writing() as connection:
            if not connection.execute(statement).rowcount:
                raise NotFoundError.of("assignment")
            connection.execute(delete(answers).filter_by(topic=id))
            announce(connection, class_id)

    def assignments(self, class_id: str) -> list[Assignment]:
        query = _ASSIGNMENT.filter_by(class_id=class_id).order_by(assignments.c.created)
        with self.database.reading() as connection:
            return [Assignment(*row) for row in connection.execute(query)]

    def assignment(self, class_id: str, id: str) -> Assignment:
        query = _ASSIGNMENT.filter_by(class_id=class_id).where(has_id(assignments, id))
        with self.database.reading() as connection:
            if row := connection.execute(query).first():
                return Assignment(*row)
        raise NotFoundError.of("assignment")

    def record(self, student: Student, marked: Marked) -> None:
        """Once a question has been answered rightly or given up on, its mark stands."""
        key = {"student": student.id, "topic": marked.topic, "part": marked.part}
        gave_up = marked.answer is None
        # PostgreSQL cannot store a NUL.
        text = marked.answer and marked.answer[:KEPT_CHARACTERS].replace("\0", "")
        running = 0 if marked.correct else students.c.wrong_running + int(not gave_up)
        row = {"correct": marked.correct, "gave_up": gave_up, "answer": text}
        with self.database.writing() as connection:
            change_student(connection, student.class_id, student.id, wrong_running=running)
            before = connection.execute(select(answers).filter_by(**key)).first()
            if before and (before.correct or before.gave_up):
                return
            attempts = (before.attempts if before else 0) + int(not gave_up)
            statement = update(answers).filter_by(**key) if before else insert(answers).values(key)
            connection.execute(statement.values(attempts=attempts, **row))
            if marked.mistake:
                _count_mistake(connection, student.id, marked.mistake)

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
        with self.database.reading() as connection:
            rows = connection.execute(query.where(enrolled(class_id)))
            return {row.id: row.prediction for row in rows}

    def progress(self, class_id: str, only: str | None = None) -> dict[tuple[str, str], Progress]:
        """By student and topic, for the whole class or `only` one student."""
        key = answers.c.student, answers.c.topic
        sums = func.sum(cast(answers.c.correct, Integer)), func.sum(answers.c.attempts)
        query = select(*key, *sums).join(students).where(enrolled(class_id)).group_by(*key)
        with self.database.reading() as connection:
            rows = connection.execute(query.where(students.c.id == only) if only else query)
            return {(student, topic): Progress(*counts) for student, topic, *counts in rows}

    def mistakes(self, class_id: str) -> list[tuple[str, int]]:
        """The commonest first."""
        name, times = mistakes.c.name, func.sum(mistakes.c.times)
        query = select(name, times).join(students).where(enrolled(class_id)).group_by(name)
        with self.database.reading() as connection:
            rows = connection.execute(query.order_by(times.desc(), name))
            return [(name, count) for name, count in rows]
