import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from sqlalchemy import insert, update

from backprop_lab.server.settings import Settings
from backprop_lab.server.store.schema import students
from tests.support.server import eventually


def test_a_class_deleted_during_a_long_read_holds_up_no_writer_and_leaves_no_name(tmp_path):
    store = Settings(data_dir=tmp_path).store
    store.prepare()
    made, key = store.classes.add("Year 12", "{}")
    reader = sqlite3.connect(store.database.url.database)
    with ThreadPoolExecutor(1) as thread, closing(reader):
        reader.executescript("BEGIN; SELECT * FROM classes")
        deleting = thread.submit(store.classes.delete, made.id)
        eventually(lambda: not store.classes.opened_by([key]))
        for _ in range(20):
            store.items.add("link", b"")
        assert not deleting.done()
        reader.rollback()
        deleting.result()
    assert not any(b"Year 12" in path.read_bytes() for path in tmp_path.iterdir())
    store.database.close()


def test_no_name_is_left_where_sqlite_has_moved_a_row_from(tmp_path):
    store = Settings(data_dir=tmp_path).store
    store.prepare()
    chance = random.Random(0)
    ids = [store.classes.add("Year 12", "{}")[0].id for _ in range(10)]
    row = {"seed": 0, "help": False, "removed": False, "wrong_running": 0}
    with store.database.writing() as connection:
        for number in range(1000):
            place, id = chance.randrange(len(ids)), f"{number:016}"
            own = {"id": id, "token_hash": id * 4, "class_id": ids[place], "name": f"Name {place}"}
            connection.execute(insert(students), row | own)
        # Rows that grow are moved between pages.
        for number in chance.sample(range(1000), 700):
            connection.execute(update(students).filter_by(id=f"{number:016}"), {"question": id})
    for place, id in enumerate(ids[:-1]):
        staying = store.students.of_class(ids[-1])
        store.classes.delete(id)
        assert store.students.of_class(ids[-1]) == staying
        stored = b"".join(path.read_bytes() for path in tmp_path.glob("*.sqlite3*"))
        assert f"Name {place}".encode() not in stored
    store.database.close()
