"""Who may add a book, whose it then is, and who sees it at first."""

from dataclasses import dataclass
from typing import BinaryIO

from pydantic import BaseModel, Field
from sqlmodel import Session, col, delete, func, select

from app.accounts.tables import Restriction, Role, User
from app.db import Database
from app.errors import ForbiddenError, InvalidInputError, TooLargeError
from app.library.service import Library
from app.library.tables import Book
from app.settings import MEGABYTE, Settings

FORM_OVERHEAD_BYTES = 64 * 1024


@dataclass(frozen=True)
class Upload:
    file: BinaryIO
    filename: str
    title: str | None = None
    password: str | None = None
    encoding: str | None = None
    restricted: bool = True
    """False opens it to everyone who has an account, even if the file is held already."""


class Allowance(BaseModel):
    may_upload: bool
    used_bytes: int
    quota_bytes: int | None = Field(description="Null if there is no limit.")
    max_file_bytes: int = Field(description="The largest file that could be taken, if there is room for it.")


class Uploads:
    def __init__(self, settings: Settings, database: Database, library: Library) -> None:
        self._settings = settings
        self._database = database
        self._library = library

    def allowance(self, user: User) -> Allowance:
        quota = self._quota_bytes(user)
        largest = min(limit for limit in (self._settings.max_upload_bytes, quota) if limit is not None)
        with self._database.session() as session:
            used = _used_bytes(session, user)
        return Allowance(may_upload=quota != 0, used_bytes=used, quota_bytes=quota, max_file_bytes=largest)

    def require_allowed(self, user: User, sent_bytes: int = 0) -> None:
        """Before an upload is read. One that fits the whole quota may be a file that is held already."""
        if (quota := self._quota_bytes(user)) == 0:
            raise ForbiddenError("Only an admin or a teacher may add books here. Ask one to add it.")
        if quota is not None and sent_bytes > quota + FORM_OVERHEAD_BYTES:
            raise TooLargeError(
                f"The file is larger than all of your room, which is {quota / MEGABYTE:g} MB."
            )

    def add(self, user: User, upload: Upload) -> tuple[Book, bool]:
        """As `Library.add`. An admin's book is the library's, and anyone else's is their own."""
        self.require_allowed(user)
        if user.role == Role.LEARNER and not upload.restricted:
            raise InvalidInputError("A learner's own books are private. Leave `restricted` out.")

        def admit(session: Session, book: Book) -> None:
            self._require_room(session, user, book)
            session.add(Restriction(book_id=book.id))

        book, queued = self._library.add(
            upload.file,
            upload.filename,
            upload.title,
            upload.password,
            upload.encoding,
            owner_id=None if user.role == Role.ADMIN else user.id,
            admit=admit,
        )
        if not upload.restricted:
            with self._database.session(exclusive="audiences") as session:
                session.exec(delete(Restriction).where(col(Restriction.book_id) == book.id))
        return book, queued

    def _quota_bytes(self, user: User) -> int | None:
        return int(self._settings.learner_upload_mb * MEGABYTE) if user.role == Role.LEARNER else None

    def _require_room(self, session: Session, user: User, book: Book) -> None:
        """The book is counted already."""
        if (quota := self._quota_bytes(user)) is not None and (used := _used_bytes(session, user)) > quota:
            left = max(0, quota - used + book.size_bytes)
            raise TooLargeError(
                f"The file has {book.size_bytes / MEGABYTE:.1f} MB, and you have {left / MEGABYTE:.1f} MB "
                f"left of {quota / MEGABYTE:g}. Delete one of your books, and empty the bin."
            )


def _used_bytes(session: Session, user: User) -> int:
    """A book in the bin still takes its room."""
    query = select(func.sum(Book.size_bytes)).where(Book.owner_id == user.id)
    return int(session.exec(query.execution_options(hidden_too=True)).one() or 0)
