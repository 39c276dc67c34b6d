"""Tell a fault of the surroundings, which passes or is mended, from a fault of a book or a request."""

import errno

from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from app.db import driver_code
from app.errors import BusyError, StorageError, UnreachableError

DISK_FULL = "The server's disk is full. Free some space, or empty the bin."

_POSTGRESQL_DISK_FULL = "53100"


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OperationalError):
        return driver_code(error) in ("SQLITE_FULL", _POSTGRESQL_DISK_FULL)
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def outage_behind(error: BaseException) -> str | None:
    """What is out, in words that anyone may be shown. None if the error is of another kind."""
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, OperationalError | PoolTimeoutError):
        return "The database is unavailable. The log has the cause."
    if isinstance(error, UnreachableError | BusyError | StorageError):
        return str(error)
    return None
