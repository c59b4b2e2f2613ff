"""How far each student has got in each lesson. Only the page reads what a bookmark says."""

from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from backprop_lab.server.store.database import Database
from backprop_lab.server.store.schema import bookmarks
from backprop_lab.server.store.students import Student, change_student


@dataclass(frozen=True)
class Bookmarks:
    database: Database

    def of(self, student: str) -> dict[str, str]:
        query = select(bookmarks.c.lesson, bookmarks.c.progress).filter_by(student=student)
        return {row.lesson: row.progress for row in self.database.rows(query)}

    def put(self, student: Student, lesson: str, progress: str) -> None:
        key = {"student": student.id, "lesson": lesson}
        with self.database.writing(durable=False) as connection:
            # This changes nothing, but refuses someone who has just been removed.
            change_student(connection, student.class_id, student.id, removed=False)
            connection.execute(delete(bookmarks).filter_by(**key))
            connection.execute(insert(bookmarks).values(progress=progress, **key))
