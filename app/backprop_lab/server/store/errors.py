"""Why the store said no. Each text is meant for the person who asked."""

DISK_FULL = "the server's disk is full; nothing was stored"
CANNOT_WRITE = "the server cannot write to its disk, which may be full; nothing was stored"


class StoreError(Exception):
    pass


class ForbiddenError(StoreError):
    """The caller has no right to do that."""


class NotFoundError(StoreError):
    @classmethod
    def of(cls, kind: str) -> "NotFoundError":
        return cls(f"id: there is no such {kind}; it may have been deleted")


class ConflictError(StoreError):
    """It cannot be done to the item as it now stands."""


class QuotaError(StoreError):
    """It would take the store past its quota."""


class QueueFullError(StoreError):
    """Too many jobs are unfinished."""


class UnavailableError(StoreError):
    """The database cannot be used at the moment."""


class DiskFullError(UnavailableError):
    """The database's disk takes no more."""
