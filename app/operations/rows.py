"""Copy every row of one database into another, whichever kind each is."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Select, Table, select
from sqlmodel import SQLModel

from app.assembly import services  # noqa: F401  (registers every table)
from app.db import Database

_BATCH_ROWS = 1000
# These describe running servers and their stores, and would mislead others.
_NOT_COPIED = {"calibration_runs", "discards", "handshakes", "hits", "open_books"}


def replace_rows(source: Database, target: Connection) -> None:
    """The copy is of one moment, however busy the source is. Both must have the current schema."""
    tables = SQLModel.metadata.sorted_tables
    for table in reversed(tables):
        target.execute(table.delete())
    with _snapshot(source) as snapshot:
        for table in (table for table in tables if table.name not in _NOT_COPIED):
            rows = snapshot.execute(_parents_first(table), execution_options={"yield_per": _BATCH_ROWS})
            for batch in rows.mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in batch])


@contextmanager
def _snapshot(database: Database) -> Iterator[Connection]:
    with database.engine.connect() as connection:
        if database.shared:
            connection.execution_options(isolation_level="REPEATABLE READ")
        else:
            connection.exec_driver_sql("BEGIN")  # The driver begins a transaction only to write.
        yield connection


def _parents_first(table: Table) -> Select[tuple[object, ...]]:
    """A session refers to a token in its own table."""
    own_references = [key.parent for key in table.foreign_keys if key.column.table is table]
    return select(table).order_by(*(column.is_not(None) for column in own_references))
