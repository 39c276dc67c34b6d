"""Which of a library's servers does the upkeep that should be done only once."""

import threading
from contextlib import suppress

import structlog
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from app.db import Database, lock_key

log = structlog.get_logger()


class Leadership:
    """An advisory lock, held on a connection of its own. On SQLite there is one server, and it leads.

    PostgreSQL frees the lock when its holder dies, or has not called `renew` for `lease_s`.
    """

    def __init__(self, database: Database, lease_s: float) -> None:
        self._database = database
        self._lease_s = lease_s
        self._lock = threading.Lock()
        self._holding: Connection | None = None

    @property
    def leads(self) -> bool:
        """As of the last `renew`."""
        return self._holding is not None or not self._database.shared

    def renew(self) -> None:
        """Keep the lead, or take it if nobody has it."""
        if not self._database.shared:
            return
        with self._lock:
            if self._holding:
                try:
                    self._holding.execute(select(1))
                except DBAPIError:
                    log.warning("no longer leading upkeep")
                    self._let_go()
            self._holding = self._holding or self._take()

    def close(self) -> None:
        with self._lock:
            self._let_go()

    def _take(self) -> Connection | None:
        connection = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        try:
            if connection.scalar(select(func.pg_try_advisory_lock(lock_key("upkeep")))):
                lease = f"{round(1000 * self._lease_s)}ms"
                connection.execute(select(func.set_config("idle_session_timeout", lease, False)))
                log.info("leading upkeep")
                return connection
        except DBAPIError:
            connection.invalidate()
        connection.close()
        return None

    def _let_go(self) -> None:
        if self._holding:
            with suppress(DBAPIError):
                self._holding.invalidate()  # Back in the pool, it would still hold the lock.
                self._holding.close()
        self._holding = None
