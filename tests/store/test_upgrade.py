"""The first release's rows, in either kind of database, come through the upgrade whole."""

import json
import shutil

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, insert, select

from backprop_lab.server.store.database import Database
from backprop_lab.server.store.migrate import MIGRATIONS
from backprop_lab.server.store.store import Store
from tests.support.runs import ROOT

RELEASE = ROOT / "tests/releases/0.1.0"


def fill_as_released(database, tmp_path):
    source = create_engine(f"sqlite:///{shutil.copy(RELEASE / 'backprop-lab.sqlite3', tmp_path)}")
    (released := MetaData()).reflect(source)
    if database.is_sqlite:
        database.create_file()
    with database.writing() as target, source.connect() as stored:
        config = Config(attributes={"connection": target})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0002")
        for table in released.sorted_tables:
            rows = [row._asdict() for row in stored.execute(select(table))]
            if rows and table.name not in ("alembic_version", "usage"):
                target.execute(insert(table), rows)
        student = stored.execute(select(released.tables["students"])).one()
        mistake = {"student": student.id, "name": "Flipped sign", "times": 3}
        target.execute(insert(released.tables["mistakes"]), mistake)
    source.dispose()
    return student


def test_a_students_screen_and_mistakes_are_carried_over(database_url, tmp_path):
    database = Database.at(database_url)
    student = fill_as_released(database, tmp_path)
    store = Store(database, 2**30, 10)
    store.prepare()
    expected = json.loads((RELEASE / "expected.json").read_text())["snapshot"]
    assert json.loads(store.shelves.moment(student.id, "first"))["snapshot"] == expected
    assert ("Flipped sign", 3) in store.coursework.mistakes(student.class_id)
    store.classes.delete(student.class_id)
    database.close()
