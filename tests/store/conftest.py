import pytest

from backprop_lab.server.settings import Settings
from tests.support.postgres import database_url, postgres

__all__ = ["database_url", "postgres"]


@pytest.fixture
def store(database_url):
    settings = Settings(database_url=database_url, max_stored_bytes=100_000, max_unfinished_jobs=3)
    store = settings.store
    store.prepare()
    yield store
    store.database.close()
