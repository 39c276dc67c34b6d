"""The database connection, and migrations applied when it is opened."""

import hashlib
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Engine, Enum, event, func, make_url, select
from sqlalchemy.exc import DatabaseError, IntegrityError, NoResultFound
from sqlalchemy.orm.exc import StaleDataError
from sqlmodel import Session, SQLModel, create_engine

from app.db import permissions
from app.db.hiding import leave_out_hidden
from app.errors import StorageError, missing_extra
from app.settings import Settings

SQLITE_FILE = "bookwarm.db"

Transaction = Callable[[], AbstractContextManager[Session]]

_BUSY_TIMEOUT_S = 30
_FOREIGN_KEY_VIOLATIONS = {"SQLITE_CONSTRAINT_FOREIGNKEY", "23503"}
# Parameters hold questions and token hashes, which must not reach a log by way of an error.
_ENGINE_OPTIONS: dict[str, Any] = {"hide_parameters": True}

# SQLite can alter a constraint in a later migration only if the constraint has a name.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "ix": "ix_%(table_name)s_%(column_0_name)s",
}


def new_id() -> str:
    return uuid.uuid4().hex


def now() -> datetime:
    return datetime.now(UTC)


def text_enum(members: type[StrEnum]) -> Any:
    """A column type that stores the members' values as text, so that adding one needs no migration."""
    return Enum(members, native_enum=False, length=32, values_callable=lambda kind: [m.value for m in kind])


def database_url(settings: Settings) -> str | URL:
    return settings.database_url or URL.create("sqlite", database=str(settings.data_dir / SQLITE_FILE))


def lock_key(name: str) -> int:
    """PostgreSQL knows an advisory lock by a 64-bit number."""
    return int.from_bytes(hashlib.sha256(f"bookwarm {name}".encode()).digest()[:8], signed=True)


def driver_code(error: DatabaseError) -> str | None:
    """SQLite's name for the error, or PostgreSQL's SQLSTATE."""
    return getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None)


def is_row_gone(error: BaseException) -> bool:
    """Whether a row that one statement found had been deleted by the time that another needed it."""
    if isinstance(error, IntegrityError):
        return driver_code(error) in _FOREIGN_KEY_VIOLATIONS
    return isinstance(error, NoResultFound | StaleDataError)


def migrations(**attributes: Any) -> Config:
    installed = Path(__file__).with_name("migrations")
    folder = installed if installed.is_dir() else Path(__file__).parents[2] / "alembic"
    config = Config(attributes=attributes)
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


class Database:
    def __init__(self, url: str | URL) -> None:
        url = make_url(url)
        self.shared = url.get_backend_name() != "sqlite"
        """Whether it is PostgreSQL, which processes on other machines may be using too."""
        self.engine = _postgresql(url) if self.shared else _sqlite(url)
        self.name = url.set(query={}).render_as_string() if self.shared else str(url.database)
        """Without any password."""

    @classmethod
    def open(cls, settings: Settings) -> "Database":
        """Make the data folder and the database, or close them to other users, and update the schema."""
        database = cls(database_url(settings))
        try:
            permissions.make_data_folder(settings.data_dir)
            permissions.close_database_files(settings.data_dir / SQLITE_FILE)  # `move` leaves it behind
            # Servers and workers often start together. SQLite does not wait its turn to switch to WAL.
            turn: AbstractContextManager[object] = (
                nullcontext() if database.shared else FileLock(settings.data_dir / "migrate.lock")
            )
            with turn:
                if not database.shared:
                    permissions.make_database_file(Path(database.name))
                database.upgrade()
        except (CommandError, DatabaseError, OSError) as error:
            database.close()
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            setting = "BOOKWARM_DATABASE_URL" if settings.database_url else "BOOKWARM_DATA_DIR"
            raise StorageError(
                f"The database {database.name} cannot be opened: {cause}. "
                f"Check {setting}, and that a newer Bookwarm did not write it."
            ) from error
        return database

    def upgrade(self, revision: str = "head") -> None:
        with self.session(exclusive="migrations") as session:
            command.upgrade(migrations(connection=session.connection()), revision)

    @contextmanager
    def session(self, exclusive: str | None = None, *, hidden_too: bool = False) -> Iterator[Session]:
        """One transaction, committed if the block ends well. Loaded rows stay readable afterwards.

        Transactions with the same `exclusive` name take turns, whichever processes they are in.
        Rows in the bin are found only with `hidden_too`, which a single statement can give as an option.
        """
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            if not hidden_too:
                event.listen(session, "do_orm_execute", leave_out_hidden)
            if exclusive and self.shared:
                session.connection().execute(select(func.pg_advisory_xact_lock(lock_key(exclusive))))
            elif exclusive:
                session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session

    def close(self) -> None:
        self.engine.dispose()


def _sqlite(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S}, **_ENGINE_OPTIONS)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # what a learner erases does not linger in free pages

    return engine


def _postgresql(url: URL) -> Engine:
    try:
        from app.db.postgresql import engine_for
    except ImportError as error:
        raise missing_extra("PostgreSQL", "postgres") from error
    return engine_for(url, **_ENGINE_OPTIONS)
