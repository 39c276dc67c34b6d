"""The database: its connection and migrations, PostgreSQL, and which server leads."""

from app.db.connection import (
    SQLITE_FILE,
    Database,
    Transaction,
    database_url,
    driver_code,
    is_row_gone,
    lock_key,
    migrations,
    new_id,
    now,
    text_enum,
)

__all__ = [
    "SQLITE_FILE",
    "Database",
    "Transaction",
    "database_url",
    "driver_code",
    "is_row_gone",
    "lock_key",
    "migrations",
    "new_id",
    "now",
    "text_enum",
]
