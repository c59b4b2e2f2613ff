"""The store as a whole. It holds only settings, so it can be sent to another process."""

import sqlite3
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError

from backprop_lab.server.store.bookmarks import Bookmarks
from backprop_lab.server.store.classes import Classes
from backprop_lab.server.store.coursework import Coursework
from backprop_lab.server.store.database import Database
from backprop_lab.server.store.deleting import finish_wiping
from backprop_lab.server.store.errors import DiskFullError, StoreError
from backprop_lab.server.store.items import Items
from backprop_lab.server.store.jobs import Jobs
from backprop_lab.server.store.leases import Leases
from backprop_lab.server.store.migrate import migrate
from backprop_lab.server.store.quota import Quota
from backprop_lab.server.store.shelves import Shelves
from backprop_lab.server.store.students import Students
from backprop_lab.server.store.teacher_key import TeacherKey
from backprop_lab.server.store.uploads import Uploads


class Store:
    """Every method of its parts blocks: call them off the event loop."""

    def __init__(self, database: Database, most_bytes: int, most_unfinished: int) -> None:
        self.database, self.quota = database, Quota(most_bytes)
        self.items = Items(database, self.quota)
        self.tables = Uploads(self.items)
        self.jobs = Jobs(database, self.quota, most_unfinished)
        self.leases = Leases(self.jobs)
        self.teacher_key = TeacherKey(database)
        self.classes = Classes(database, self.quota)
        self.students = Students(database, self.quota)
        self.shelves = Shelves(database, self.quota)
        self.bookmarks = Bookmarks(database)
        self.coursework = Coursework(database)

    def prepare(self) -> None:
        """Creates or upgrades the database. The error's text is for the operator."""
        try:
            if self.database.is_sqlite:
                self.database.create_file()
            migrate(self.database)
            if self.database.is_sqlite:
                # The lab must start even so, since deleting more is the way to make room.
                with suppress(DiskFullError):
                    finish_wiping(self.database)
                self.database.reserve.fill()
        except (OSError, ImportError, sqlite3.Error, SQLAlchemyError, StoreError) as error:
            url = self.database.url
            place = url.database if self.database.is_sqlite else url.set(query={})
            cause = str(error.__cause__ or error).partition("\n")[0]
            if isinstance(error, ImportError):
                cause += "; pip install 'psycopg[binary]', or install backprop-lab[postgres]"
            raise StoreError(f"cannot use the database {place}: {cause}") from None
