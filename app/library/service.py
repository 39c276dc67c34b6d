"""Add, look up and remove books."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

from sqlalchemy import ColumnElement
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError
from sqlmodel import Session, col, delete, func, select, update
from sqlmodel.sql.expression import SelectOfScalar

from app.clean_text import one_line
from app.db import Database, new_id, now
from app.errors import (
    ConflictError,
    InvalidInputError,
    NotFoundError,
    StorageError,
    TooLargeError,
    UnknownIdError,
)
from app.library.boxes import Rectangle, highlight
from app.library.discards import LONGEST_UPLOAD
from app.library.plain import is_encoding
from app.library.reading.document import COVER, PICTURES, UNLOCKED
from app.library.reading.formats import detect_format
from app.library.store import FileStore
from app.library.tables import (
    UNFINISHED,
    VECTORS_WANTED,
    Book,
    Discard,
    Page,
    PageBoxes,
    Passage,
    Section,
    Stage,
    StageName,
    StageState,
)
from app.library.text import CharRange
from app.runtime.disk import Disk
from app.runtime.jobs import RequestJob
from app.runtime.outages import is_disk_full
from app.settings import Settings

MAX_TITLE_CHARS = 300
MISSING_FILE = "The book's file is missing from the store. Upload it again."
_PICTURE_NAME = re.compile(r"[0-9a-f]{24}\.jpg")
_AFRESH: dict[str, Any] = {"state": StageState.PENDING, "progress": 0.0, "attempts": 0, "error": None}


class Library:
    def __init__(
        self, settings: Settings, database: Database, store: FileStore, request_job: RequestJob
    ) -> None:
        self._settings = settings
        self._database = database
        self._store = store
        self._request_job = request_job

    def add(
        self,
        upload: BinaryIO,
        filename: str,
        title: str | None = None,
        password: str | None = None,
        encoding: str | None = None,
        *,
        owner_id: str | None = None,
        admit: Callable[[Session, Book], None] = lambda _session, _book: None,
    ) -> tuple[Book, bool]:
        """Returns the book, and whether work was queued for it.

        A file that is already held keeps its book, and any of its stages that failed are tried again.
        `admit` is called in the transaction that adds a new book, one at a time, and may refuse it.
        """
        title, encoding = _checked_title(title), _checked_encoding(encoding)
        if upload.seek(0, os.SEEK_END) > self._settings.max_upload_bytes:
            raise too_large(self._settings)
        book_format = detect_format(upload, filename)
        Disk(self._settings.data_dir).require_room()
        with self._new_book_id() as book_id:
            stored = self._store.save_source(book_id, upload, book_format)
            if password:
                self._store.save_password(book_id, password)
            book = Book(
                id=book_id,
                sha256=f"{stored.sha256} {owner_id}" if owner_id else stored.sha256,
                owner_id=owner_id,
                size_bytes=stored.size_bytes,
                format=book_format,
                filename=one_line(filename)[:MAX_TITLE_CHARS],
                given_title=title,
                encoding=encoding,
                stages=[Stage(book_id=book_id, name=name) for name in StageName],
            )
            try:
                with self._database.session(exclusive="uploads") as session:
                    # The same file in the bin is another book, with its own readers, and stays there.
                    binned = update(Book).where(
                        col(Book.sha256) == book.sha256, col(Book.hidden_by) == Book.id
                    )
                    session.exec(binned.values(sha256=col(Book.sha256) + " " + Book.id))
                    session.add(book)
                    session.flush()
                    admit(session, book)
                    session.exec(delete(Discard).where(col(Discard.book_id) == book_id))
            except IntegrityError:
                return self._add_again(book, password)
        self._request_job("ingest")
        return book, True

    def books(
        self,
        *conditions: ColumnElement[bool],
        limit: int | None = None,
        offset: int = 0,
        first: Sequence[ColumnElement[Any]] = (),
    ) -> Sequence[Book]:
        """In the order of `first`, and then newest first."""
        query = select(Book).where(*conditions).order_by(*first, col(Book.created_at).desc(), col(Book.id))
        with self._database.session() as session:
            return session.exec(query.limit(limit).offset(offset)).unique().all()

    def titled(self, words: str) -> ColumnElement[bool]:
        """A condition on books. The titles are compared here, since SQLite knows only ASCII's case."""
        wanted = one_line(words).casefold().split()
        query = select(Book.id, func.coalesce(Book.given_title, Book.file_title, Book.filename))
        with self._database.session() as session:
            titles = session.exec(query).all()
        return col(Book.id).in_([id_ for id_, title in titles if all(w in title.casefold() for w in wanted)])

    def book(self, book_id: str) -> Book:
        with self._database.session() as session:
            return _book(session, book_id)

    def keeps(self, book_id: str) -> bool:
        """Whether its files are still wanted, as they are while it is in the bin."""
        with self._database.session(hidden_too=True) as session:
            return session.exec(select(Book.id).where(Book.id == book_id)).first() is not None

    def ready_since(self, moment: datetime) -> Sequence[str]:
        """The ids of books uploaded since `moment` that have no ingest left to do."""
        with self._database.session() as session:
            return session.exec(_ingested().where(Book.created_at >= moment)).all()

    def newest_ready(self, count: int) -> Sequence[str]:
        with self._database.session() as session:
            return session.exec(_ingested().order_by(col(Book.created_at).desc()).limit(count)).all()

    def rename(self, book_id: str, title: str | None) -> Book:
        """An empty title brings back the file's own."""
        with self._database.session() as session:
            book = _book(session, book_id)
            book.given_title = _checked_title(title)
        return book

    def retry(self, book_id: str, password: str | None = None, encoding: str | None = None) -> Book:
        """Queue its failed stages again. A password is ignored once the file has been opened.

        Another `encoding` has the book read again.
        """
        encoding = _checked_encoding(encoding)
        with self._database.session() as session:
            book = _book(session, book_id)
            if password and (book.stage(StageName.TEXT).recipe is None or book.needs_password):
                self._store.save_password(book_id, password)
            if encoding not in (None, book.encoding):
                book.encoding, book.stage(StageName.TEXT).claim = encoding, new_id()
                _requeue(session, book_id, col(Stage.name) == StageName.TEXT)
            _requeue(session, book_id, col(Stage.state) == StageState.FAILED)
        self._request_job("ingest")
        return self.book(book_id)

    def remove(self, book_id: str, *, only_if_binned: bool = False) -> None:
        """For good, with its files and all that belongs to it."""
        which = [col(Book.id) == book_id, *[col(Book.hidden_by) == book_id] * only_if_binned]
        try:
            self._remove_rows(book_id, which)
        except OperationalError as error:
            if not is_disk_full(error):
                raise
            # Deleting rows takes room too, which the book's own files may give.
            self._remove_files(book_id)
            self._remove_rows(book_id, which)
        self._remove_files(book_id)

    def outline(self, book_id: str) -> Sequence[Section]:
        with self._database.session() as session:
            _book_with_text(session, book_id)
            return session.exec(
                select(Section).where(Section.book_id == book_id).order_by(col(Section.id))
            ).all()

    def page(self, book_id: str, page: int) -> Page:
        with self._database.session() as session:
            require_page(page, _book_with_text(session, book_id).pages or 0)
            return session.get_one(Page, (book_id, page))

    def highlights(self, book_id: str, page: int, spans: Sequence[CharRange]) -> list[list[Rectangle]]:
        """Where each span of a page's text is drawn. Nowhere, in a format without a fixed layout."""
        length = len(self.page(book_id, page).text)
        for start, end in spans:
            if not 0 <= start <= end <= length:
                raise InvalidInputError(
                    f"Characters {start} to {end} are not a span of page {page}, which has {length}."
                )
        with self._database.session() as session:
            boxes = session.get(PageBoxes, (book_id, page))
        return [highlight(boxes.packed, *span) if boxes else [] for span in spans]

    def file(self, book: Book) -> Path:
        """The upload, or for one that needs a password, a copy that does not."""
        for path in (self._store.workspace(book.id) / UNLOCKED, self._store.source(book.id, book.format)):
            if self._store.find(path):
                return path
        raise NotFoundError(MISSING_FILE)

    def cover(self, book_id: str) -> Path:
        with self._database.session() as session:
            if not _book_with_text(session, book_id).has_cover:
                raise NotFoundError("The book has no cover picture, as its `has_cover` says.")
        if not (path := self._store.find(self._store.workspace(book_id) / COVER)):
            self.rebuild(book_id, StageName.TEXT)
            raise NotFoundError("The book's cover was lost, and is being made again. Try again shortly.")
        return path

    def picture(self, book_id: str, name: str) -> Path:
        """One that a page's marks name."""
        with self._database.session() as session:
            _book_with_text(session, book_id)
        if _PICTURE_NAME.fullmatch(name):
            if path := self._store.find(self._store.workspace(book_id) / PICTURES / name):
                return path
            if any(mark.get("picture") == name for page in self.pages(book_id) for mark in page.marks):
                self.rebuild(book_id, StageName.TEXT)
                raise NotFoundError("The picture was lost, and is being made again. Try again shortly.")
        raise NotFoundError("The book has no such picture. A page's `marks` name those that it has.")

    def pages(self, book_id: str) -> Sequence[Page]:
        with self._database.session() as session:
            return session.exec(select(Page).where(Page.book_id == book_id).order_by(col(Page.page))).all()

    def passages(self, book_id: str) -> Sequence[Passage]:
        with self._database.session() as session:
            query = select(Passage).where(Passage.book_id == book_id).order_by(col(Passage.ordinal))
            return session.exec(query).all()

    def rebuild(self, book_id: str, name: StageName) -> None:
        """Queue a finished stage again, because its output is missing or damaged."""
        with self._database.session() as session:
            _requeue(session, book_id, col(Stage.name) == name, col(Stage.state) == StageState.DONE)
        self._request_job("ingest")

    def want_vectors(self, book_id: str) -> None:
        """Have the book's REFRAG vectors made, fit adapter or not. Any number of calls make them once.

        It returns at once, and the book is `processing` until they are there.
        """
        unasked = update(Stage).where(
            col(Stage.book_id) == book_id,
            col(Stage.name) == StageName.REFRAG,
            col(Stage.state).in_((*UNFINISHED, StageState.SKIPPED)),
            col(Stage.recipe).is_distinct_from(VECTORS_WANTED),
        )
        with self._database.session() as session:
            # With a new claim, so that a worker that is skipping the stage just now cannot undo this.
            queued = session.exec(unasked.values(**_AFRESH, recipe=VECTORS_WANTED, claim=new_id())).rowcount
        if queued:
            self._request_job("ingest")

    @contextmanager
    def _new_book_id(self) -> Iterator[str]:
        """Files stored under it go, even after a crash, unless the block takes its `Discard` back."""
        discard = Discard(book_id=new_id(), due_at=now() + LONGEST_UPLOAD)
        with self._database.session() as session:
            session.add(discard)
        try:
            yield discard.book_id
        except Exception as error:
            # A commit whose connection was lost may have been made.
            if not (isinstance(error, DBAPIError) and error.connection_invalidated):
                self._remove_files(discard.book_id)
            raise

    def _remove_rows(self, book_id: str, which: Sequence[ColumnElement[bool]]) -> None:
        with self._database.session() as session:
            if not session.exec(delete(Book).where(*which)).rowcount:
                raise no_such_book(book_id)
            session.add(Discard(book_id=book_id))

    def _remove_files(self, book_id: str) -> None:
        with suppress(StorageError):  # Its `Discard` has them removed when the store is back.
            self._store.remove(book_id)

    def _add_again(self, upload: Book, password: str | None) -> tuple[Book, bool]:
        held = next(iter(self.books(col(Book.sha256) == upload.sha256)), None)
        if held is None:
            raise ConflictError("The same file was being deleted just then. Upload it again.")
        # The same bytes, unless the stored copy was lost or damaged.
        self._store.move_source(upload, held)
        self._remove_files(upload.id)
        queued = upload.encoding not in (None, held.encoding)
        queued |= any(stage.state == StageState.FAILED for stage in held.stages)
        return self.retry(held.id, password, upload.encoding), queued


def too_large(settings: Settings) -> TooLargeError:
    return TooLargeError(
        f"The file is too large: the limit is {settings.max_upload_mb:g} MB. "
        "Split or compress it, or raise BOOKWARM_MAX_UPLOAD_MB."
    )


def no_such_book(book_id: str) -> NotFoundError:
    return UnknownIdError(f"There is no book with the id '{book_id}'. GET /v1/books lists the books.")


def _ingested() -> SelectOfScalar[str]:
    unfinished = select(Stage.book_id).where(col(Stage.state).in_(UNFINISHED))
    return select(Book.id).where(col(Book.id).not_in(unfinished))


def require_answerable(book: Book) -> None:
    if not book.answerable:
        raise _not_yet(book)


def require_page(page: int, count: int) -> None:
    if not 1 <= page <= count:
        raise NotFoundError(f"There is no page {page}: the book has pages 1 to {count}.")


def _checked_title(typed: str | None) -> str | None:
    title = one_line(typed or "")
    if len(title) > MAX_TITLE_CHARS:
        raise InvalidInputError(f"The title is too long: the limit is {MAX_TITLE_CHARS} characters.")
    return title or None


def _checked_encoding(typed: str | None) -> str | None:
    name = one_line(typed or "").lower()
    if name and not is_encoding(name):
        raise InvalidInputError("The encoding is not a known one. Give a name such as utf-8 or windows-1250.")
    return name or None


def _not_yet(book: Book) -> ConflictError:
    if book.error:
        return ConflictError(f"The book could not be read. {book.error}")
    return ConflictError(f"The book is still {book.status}. Try again when `answerable` is true.").plainly(
        "The book is still being prepared. Try again shortly."
    )


def _book(session: Session, book_id: str) -> Book:
    book = session.get(Book, book_id)
    if book is None:
        raise no_such_book(book_id)
    return book


def _book_with_text(session: Session, book_id: str) -> Book:
    book = _book(session, book_id)
    if book.pages is None:
        raise _not_yet(book)
    return book


def _requeue(session: Session, book_id: str, *conditions: ColumnElement[bool]) -> bool:
    return bool(
        session.exec(update(Stage).where(col(Stage.book_id) == book_id, *conditions).values(_AFRESH)).rowcount
    )
