import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from app.settings import Settings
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
