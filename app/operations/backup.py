"""Back a library up, and restore it.

A backup is a data folder on SQLite, whatever the library ran on. So a later release opens it through
the usual migrations, and moving a library to PostgreSQL is restoring its own data folder.
"""

import hashlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from alembic.util import CommandError
from sqlalchemy import URL
from sqlmodel import Session, col, delete, select

from app.accounts.service import ADMIN_NAME
from app.accounts.tables import Token, User
from app.assembly.core import Core
from app.db import SQLITE_FILE, Database, permissions
from app.errors import ConflictError, InvalidInputError
from app.library.store import DRAFT, FileStore, flush_to_disk
from app.library.tables import Book
from app.operations.rows import replace_rows


@dataclass(frozen=True)
class Copied:
    books: int
    users: int
    without_file: list[str]
    """The titles of books whose upload is missing or damaged. All else of theirs was copied."""


def back_up(core: Core, folder: Path) -> Copied:
    """Safe while the library is in use. The database is named last, so an unfinished backup has none."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InvalidInputError(f"{folder} is not empty. Name a new folder for each backup.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        return _fill(folder, core)
    except BaseException:
        _empty(folder)  # so that the same command can be run again, and a full disk is full no more
        raise


def _fill(folder: Path, core: Core) -> Copied:
    draft, files = folder / (SQLITE_FILE + DRAFT), FileStore(folder)
    permissions.make_private(files.root, is_folder=True)
    permissions.make_database_file(draft)
    with closing(_sqlite_at(draft)) as copy:
        copy.upgrade()
        with copy.session() as session:
            replace_rows(core.database, session.connection())
        for book in _books(copy):
            core.store.copy_to(book, files)
            if not core.library.keeps(book.id):  # It was deleted meanwhile, files and all.
                files.remove(book.id)
                with copy.session() as session:
                    session.exec(delete(Book).where(col(Book.id) == book.id))
        copied = _take_stock(copy, files)
    _copy_adapters(core.settings.data_dir, folder)
    with closing(sqlite3.connect(draft)) as connection:
        connection.execute("PRAGMA journal_mode = DELETE")  # so that it can be read from a read-only disk
    flush_to_disk(draft.rename(folder / SQLITE_FILE), folder)
    return copied


def _empty(folder: Path) -> None:
    """The folder itself may be a mount point."""
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def restore(core: Core, folder: Path) -> Copied:
    """Into a library that is empty, though it may be serving. The books all appear at once, or none does."""
    with core.database.session() as session:
        _require_empty(session, core)
    files = FileStore(folder)
    with _upgraded_copy(folder, core.settings.data_dir) as source:
        for book in _books(source):
            core.store.copy_from(book, files)
        _copy_adapters(folder, core.settings.data_dir)
        with core.database.session(exclusive=ADMIN_NAME) as session:
            _require_empty(session, core)
            configured = session.exec(select(Token.digest).where(col(Token.transient))).all()
            replace_rows(source, session.connection())
            # A running server's BOOKWARM_ADMIN_TOKEN goes on working.
            for admin_id in session.exec(select(User.id).where(User.name == ADMIN_NAME)).all():
                for digest in configured:
                    session.merge(Token(digest=digest, user_id=admin_id, transient=True))
        return _take_stock(source, files)


@contextmanager
def _upgraded_copy(folder: Path, scratch_dir: Path) -> Iterator[Database]:
    """The folder's own database is never changed."""
    if not (original := folder / SQLITE_FILE).is_file():
        raise InvalidInputError(f"{folder} has no {SQLITE_FILE}: it is not a backup, or was never finished.")
    with (
        tempfile.TemporaryDirectory(dir=scratch_dir) as scratch,
        closing(_sqlite_at(path := Path(scratch, SQLITE_FILE))) as copy,
    ):
        try:
            with (
                closing(sqlite3.connect(f"{original.resolve().as_uri()}?mode=ro", uri=True)) as reading,
                closing(sqlite3.connect(path)) as writing,
            ):
                reading.backup(writing)
                if (finding := writing.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(finding)
                # An empty file is a sound database, which the migrations would make an empty library of.
                writing.execute("SELECT version_num FROM alembic_version")
            copy.upgrade()
        except sqlite3.DatabaseError as error:
            raise InvalidInputError(f"{original} cannot be read: {error}. Try another backup.") from error
        except CommandError as error:
            raise InvalidInputError(f"A newer Bookwarm wrote {original}. Upgrade, and try again.") from error
        yield copy


def _require_empty(session: Session, core: Core) -> None:
    queries = (select(Book.id), select(User.id).where(User.name != ADMIN_NAME))
    if any(session.exec(query.limit(1).execution_options(hidden_too=True)).first() for query in queries):
        raise ConflictError(
            f"The library in {core.database.name} has books or learners, which would be lost. "
            "Set BOOKWARM_DATA_DIR or BOOKWARM_DATABASE_URL to an empty one."
        )


def _take_stock(database: Database, files: FileStore) -> Copied:
    books = _books(database)
    with database.session() as session:
        users = len(session.exec(select(User.id)).all())
    return Copied(len(books), users, [book.title for book in books if not _has_its_file(book, files)])


def _has_its_file(book: Book, files: FileStore) -> bool:
    if (path := files.find(files.source(book.id, book.format))) is None:
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == book.file_digest


def _books(database: Database) -> Sequence[Book]:
    with database.session(hidden_too=True) as session:
        return session.exec(select(Book)).unique().all()


def _sqlite_at(path: Path) -> Database:
    return Database(URL.create("sqlite", database=str(path)))


def _copy_adapters(origin: Path, target: Path) -> None:
    """One by one, since a copy of their folder would take on its mode."""
    if origin.samefile(target):
        return
    permissions.make_private(into := target / "adapters", is_folder=True)
    for path in origin.glob("adapters/*"):
        if path.is_dir():
            shutil.copytree(path, into / path.name, dirs_exist_ok=True)
        else:
            shutil.copy2(path, into)
