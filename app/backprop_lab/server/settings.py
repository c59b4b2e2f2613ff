"""The server's settings. Each is also an environment variable, such as BACKPROP_LAB_PORT."""

import os
import re
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any

import psutil
from platformdirs import user_data_path
from pydantic import Field, IPvAnyNetwork, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from backprop_lab.runs.limits import Limits
from backprop_lab.server.accounts.ledger import Ledger
from backprop_lab.server.store.database import Database
from backprop_lab.server.store.store import Store


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="BACKPROP_LAB_", env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(1, ge=1, le=64)
    data_dir: Path = Field(default_factory=lambda: user_data_path("backprop-lab", appauthor=False))
    database_url: str | None = Field(None, repr=False)
    allowed_host: Annotated[list[str], NoDecode] = []
    root_path: str = ""
    trusted_proxy: Annotated[list[IPvAnyNetwork], NoDecode] = [
        ip_network("127.0.0.1"),
        ip_network("::1"),
    ]
    frame_ancestors: str = Field("'self'", pattern=r"^[^;\r\n]+$")
    """The pages that may show this server's in a frame, as Content-Security-Policy lists them."""
    public: bool = False
    teacher_key: str | None = Field(None, min_length=12, repr=False)
    lessons_dir: Path | None = None
    max_body_bytes: int = 64 * 2**20
    max_memory_bytes: int | None = Field(None, ge=1)
    max_client_bytes: int = Field(2 * 2**30, ge=1)
    max_stall_seconds: float = Field(30, gt=0)
    max_sockets: int = Field(1000, ge=1)
    # The largest class may share one address.
    max_sockets_per_address: int = Field(750, ge=1)
    max_stored_bytes: int = Field(2 * 2**30, ge=0)
    max_unfinished_jobs: int = Field(200, ge=1)
    max_job_seconds: float = Field(3600, gt=0)
    # With less, a worker could not even open the database to say why a job failed.
    max_job_bytes: int = Field(2 * 2**30, ge=50_000_000)
    job_workers: int = Field(min(4, os.cpu_count() or 1), ge=0)

    @field_validator("allowed_host", "trusted_proxy", mode="before")
    @classmethod
    def _split_names(cls, value: Any) -> Any:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("root_path")
    @classmethod
    def _check_path(cls, path: str) -> str:
        if not re.fullmatch(r"(/[\w~-][\w.~-]*)*/?", path, re.ASCII):
            raise ValueError("write it as /lab or /maths/lab")
        return path.rstrip("/")

    @field_validator("database_url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url is not None:
            Database.at(url)
        return url

    def of_worker(self, index: int) -> "Settings":
        """The web workers divide the job workers among them."""
        share = len(range(index, self.job_workers, self.workers))
        return self.model_copy(update={"job_workers": share})

    @property
    def pool_workers(self) -> int:
        """For each web worker's large requests: its share of the cores."""
        return min(4, -(-(os.cpu_count() or 1) // self.workers))

    @property
    def most_connections(self) -> int:
        """For each web worker. A browser holds up to six beside its websocket."""
        return 8 * self.max_sockets + 128

    def new_ledger(self) -> Ledger:
        """For one web worker."""
        memory = (self.max_memory_bytes or psutil.virtual_memory().total // 2) // self.workers
        # A stranger has an account in each worker. With less than this, the digits would not fit.
        strangers = self.max_client_bytes // (8 if self.workers == 1 else 16)
        labs = self.max_sockets, self.max_sockets_per_address
        return Ledger(memory, self.max_client_bytes, strangers, *labs)

    @property
    def store(self) -> Store:
        """Nothing is opened or created until it is used."""
        url = self.database_url
        database = Database.at(url) if url else Database.in_folder(self.data_dir)
        return Store(database, self.max_stored_bytes, self.max_unfinished_jobs)

    @property
    def limits(self) -> Limits:
        return Limits(**self.model_dump(include=set(Limits.model_fields)))
