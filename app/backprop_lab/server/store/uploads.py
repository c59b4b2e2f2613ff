"""Finds the table of an upload."""

from dataclasses import dataclass
from functools import lru_cache

from backprop_lab.data.tables.table import Table
from backprop_lab.server.store.items import Items


@lru_cache(maxsize=4)
def _read(items: Items, upload: str) -> Table | None:
    payload = items.get("dataset", upload)
    return None if payload is None else Table.from_bytes(payload)


@dataclass(frozen=True)
class Uploads:
    """A TableFinder. It asks the database each time, as any process may have deleted the table."""

    items: Items

    def __call__(self, upload: str) -> Table | None:
        return _read(self.items, upload) if self.items.has("dataset", upload) else None
