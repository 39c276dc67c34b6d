"""Connect to PostgreSQL. This needs the `postgres` extra."""

from typing import Any

from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Engine, create_engine, event

_CONNECT_TIMEOUT_S = 10


class _WithoutNul(StrDumperUnknown):
    """PostgreSQL refuses a NUL even in an id that is only being looked for, where SQLite finds nothing."""

    def dump(self, obj: str) -> Any:
        return super().dump(obj.replace("\0", "\ufffd"))


def engine_for(url: URL, **options: Any) -> Engine:
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": _CONNECT_TIMEOUT_S},
        pool_pre_ping=True,
        pool_size=10,
        max_overflow=5,
        **options,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.adapters.register_dumper(str, _WithoutNul)
        connection.execute("SET TIME ZONE 'UTC'")
        # A process that freezes in the middle of a transaction must not hold its locks for ever.
        connection.execute("SET idle_in_transaction_session_timeout = '2min'")
        connection.commit()

    return engine
