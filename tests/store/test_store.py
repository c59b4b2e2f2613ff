import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import select, update

from backprop_lab.base.errors import RefusedError
from backprop_lab.data.tables.reading import ReadOptions, read_table
from backprop_lab.server.settings import Settings
from backprop_lab.server.store import errors, schema
from backprop_lab.server.store.jobs import Contents, Standing
from backprop_lab.server.store.migrate import MIGRATIONS
from backprop_lab.server.store.prune import DAY, prune

CONTENTS = Contents(b"{}", None, b"{}")
QUEUED, RUNNING, DONE = Standing("queued", 0), Standing("running", 0.5), Standing("done", 1)


def rows(store, table):
    with store.database.reading() as connection:
        return connection.execute(select(table)).all()


def execute(store, statement):
    with store.database.writing() as connection:
        connection.execute(statement)


@pytest.fixture(autouse=True)
def usage_is_the_sum_of_sizes(store):
    yield
    sizes = [row.size for table in (schema.items, schema.jobs) for row in rows(store, table)]
    assert rows(store, schema.usage)[0].bytes == sum(sizes)


def test_the_migrations_make_the_tables(store):
    assert ScriptDirectory(str(MIGRATIONS)).get_current_head() == schema.REVISION
    with store.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_newer_database_is_left_alone(store):
    with store.database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(errors.StoreError, match="newer"):
        store.prepare()


def test_an_id_reads_and_only_its_token_deletes(store):
    id, token = store.items.add("link", b"\0\xff")
    assert pickle.loads(pickle.dumps(store)).items.get("link", id) == b"\0\xff"
    assert token not in str(rows(store, schema.items))
    for kind, other in ("dataset", id), ("link", "\0" * 16), ("link", "\ud800"):
        assert store.items.get(kind, other) is None
    for wrong in id, store.items.add("link", b"").token, "\ud800":
        with pytest.raises(errors.ForbiddenError):
            store.items.delete("link", id, wrong)
    store.items.delete("link", id, token)
    with pytest.raises(errors.NotFoundError):
        store.items.delete("link", id, token)


def test_a_dataset_stays_while_it_is_used_and_is_never_served_afterwards(store):
    table = read_table(b"a,b\n1,2\n3,4\n5,6\n", "t.csv", ReadOptions(), 100, 1000).table
    dataset = store.items.add("dataset", table.to_bytes())
    assert store.tables(dataset.id).digest == table.digest
    link = store.items.add("link", b"", uses=dataset.id)
    with pytest.raises(errors.ConflictError):
        store.items.delete("dataset", *dataset)
    run = store.jobs.add("run", DONE, CONTENTS, uses=[dataset.id])
    store.items.delete("link", *link)
    with pytest.raises(errors.ConflictError):
        store.items.delete("dataset", *dataset)
    store.jobs.delete("run", *run)
    store.items.delete("dataset", *dataset)
    assert store.tables(dataset.id) is None
    with pytest.raises(RefusedError, match="no such upload"):
        store.jobs.add("run", DONE, CONTENTS, uses=[dataset.id])


def test_writers_at_once_cannot_pass_the_quota(store):
    def add(_):
        with suppress(errors.QuotaError):
            return store.items.add("link", bytes(30_000))

    with ThreadPoolExecutor(8) as threads:
        kept = list(filter(None, threads.map(add, range(16))))
    assert len(kept) == 3
    store.items.delete("link", *kept[0])
    assert add(0)


def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    store = Settings(data_dir=tmp_path / "small").store
    store.prepare()
    kept = store.items.add("link", b"kept")
    with store.database.reading() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 50")
    with pytest.raises(errors.UnavailableError, match="disk is full"):
        store.items.add("link", bytes(1_000_000))
    assert store.items.get("link", kept.id) == b"kept"
    folder = tmp_path / "small"
    assert not any(path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir()])


@pytest.mark.slow
@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_writers_take_turns_whatever_the_databases_own_isolation(store):
    with store.database.writing() as connection:
        name = store.database.url.database
        connection.exec_driver_sql(
            f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'"
        )
    store.database.close()
    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(lambda _: store.items.add("link", b""), range(40)))) == 40


def test_pruning_keeps_what_is_new_unfinished_or_used(store):
    linked, trained, spent = (store.items.add("dataset", b"").id for _ in range(3))
    store.items.add("link", b"", uses=spent)
    store.jobs.add("run", DONE, CONTENTS, uses=[spent, linked])
    unfinished = store.jobs.add("sweep", QUEUED, CONTENTS, uses=[trained]).id
    for table in schema.items, schema.jobs:
        execute(store, update(table).values(updated=table.c.updated - 10 * DAY))
    link = store.items.add("link", b"", uses=linked).id

    assert not prune(store, 11).kinds
    foretold = prune(store, 9, dry_run=True)
    assert foretold.kinds == {"run": 1, "link": 1, "dataset": 1}
    assert prune(store, 9) == foretold
    assert {row.id for row in rows(store, schema.items)} == {linked, trained, link}
    assert [row.job for row in rows(store, schema.job_contents)] == [unfinished]


def test_each_job_is_leased_once_and_the_queue_is_bounded(store):
    ids = [store.jobs.add("run", QUEUED, CONTENTS).id for _ in range(3)]
    with pytest.raises(errors.QueueFullError):
        store.jobs.add("run", QUEUED, CONTENTS)
    with ThreadPoolExecutor(8) as threads:
        leases = threads.map(lambda _: store.leases.take(), range(8))
    assert sorted(lease.job for lease in leases if lease) == sorted(ids)


def test_a_lost_lease_saves_nothing(store):
    id, token = store.jobs.add("run", QUEUED, CONTENTS)
    first = store.leases.take()
    execute(store, update(schema.jobs).values(lease_ends=0))
    second = store.leases.take()
    assert store.leases.renew([first, second]) == {second.id}
    assert not store.leases.save(first, DONE, CONTENTS, 1)
    store.jobs.cancel("run", id, token)
    assert not store.leases.save(second, DONE, CONTENTS, 1)
    assert store.jobs.standing("run", id).status == "cancelled"


def test_short_jobs_go_first_and_long_ones_take_turns(store):
    def turn():
        lease = store.leases.take()
        store.leases.save(lease, RUNNING, CONTENTS, 5)
        execute(store, update(schema.jobs).values(updated=schema.jobs.c.updated - 1))
        return lease.job

    for _ in range(2):
        store.jobs.add("run", QUEUED, CONTENTS)
    long = [turn(), turn()]
    assert not store.leases.short_job_waits()
    short = store.jobs.add("run", QUEUED, CONTENTS).id
    assert store.leases.short_job_waits()
    assert [turn(), turn(), turn()] == [short, *long]


def test_the_second_death_fails_a_job(store):
    id, _ = store.jobs.add("run", QUEUED, CONTENTS)
    store.leases.record_death(store.leases.take())
    assert store.jobs.standing("run", id) == ("running", 0, None)
    store.leases.record_death(store.leases.take())
    assert store.jobs.standing("run", id) == ("failed", 0, "its worker process died twice")
    assert store.leases.take() is None
