"""Brings a database's tables up to date."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from backprop_lab.server.store.database import Database
from backprop_lab.server.store.errors import StoreError
from backprop_lab.server.store.schema import REVISION

MIGRATIONS = Path(__file__).with_name("migrations")


def _revision(connection: Connection) -> str:
    if not inspect(connection).has_table("alembic_version"):
        return ""
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() or ""


def migrate(database: Database) -> None:
    """Safe when several servers start together: the later ones find nothing left to do."""
    with database.reading() as connection:
        found = _revision(connection)
    if found == REVISION:
        return
    if found > REVISION:
        raise StoreError("it was written by a newer Backprop Lab; upgrade this one")

    from alembic import command
    from alembic.config import Config

    with database.writing() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, REVISION)
