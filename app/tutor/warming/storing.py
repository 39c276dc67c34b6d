"""Have each book read once, run by run, and its KV stored: first where learners are, or are about to be."""

import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from app.books.shelf import LoadedBook, Shelf
from app.decoders.protocol import Decoder, KvStore
from app.errors import ConflictError, NotFoundError
from app.tutor.prompts import runs_of
from models.messages import Run

# After so long, a wish that needed nothing or found no room is looked at again. That may load its book.
_REST_S, _UNOPENED_REST_S = 60.0, 3600.0
# So many in a row are a broken model or disk, and not a run that gave way to a question.
_MOST_FAILURES = 3


@dataclass(frozen=True)
class Wish:
    """A book that is to be stored."""

    book_id: str
    pages: range = range(1, 2)
    """It is read from these outwards."""
    only_those: bool = False
    lora: Path | None = None


class Progress(NamedTuple):
    stored: float
    storing: bool


class Storer:
    """Only the disk says what is done, so it goes on after a restart, or beside another process.

    An open book, or the pages of a set reading, may take the room of books that are neither. Any other takes
    only free room, or more books than fit would evict each other for ever.
    """

    def __init__(
        self,
        decoder: Decoder,
        shelf: Shelf,
        foreseen: Callable[[], Sequence[Wish]],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`foreseen` is what nobody has opened yet, the most pressing first."""
        self._decoder, self._shelf, self._foreseen, self._clock = decoder, shelf, foreseen, clock
        self._failures, self._failed_at = 0, 0.0
        self._lock = threading.Lock()  # guards all below
        self._open: dict[str, Wish] = {}  # the latest last
        self._forgotten: set[str] = set()
        self._rests_until: dict[Wish, float] = {}

    def open(self, wish: Wish) -> None:
        with self._lock:
            self._forgotten.discard(wish.book_id)
            self._open.pop(wish.book_id, None)
            self._open[wish.book_id] = wish

    def close(self, book_id: str) -> None:
        with self._lock:
            self._open.pop(book_id, None)

    def forget(self, book_id: str) -> None:
        """Nothing more of it is stored until it is opened again."""
        with self._lock:
            self._open.pop(book_id, None)
            self._forgotten.add(book_id)
        self._wake(book_id)

    def _wake(self, book_id: str) -> None:
        with self._lock:
            self._rests_until = {w: until for w, until in self._rests_until.items() if w.book_id != book_id}

    def drain(self, stopped: threading.Event) -> bool:
        """Store runs until no wish can be met, and say if it got so far. A book takes minutes on a CPU."""
        while (store := self._decoder.store) and (run := self._next_run(store)):
            if self._is_stalled() or not self._read(store, run, stopped):
                return False
        return True

    def progress(self, book: LoadedBook, lora: Path | None) -> Progress:
        if (store := self._decoder.store) is None or not (runs := runs_of(book, lora)):
            return Progress(0.0, storing=False)
        missing = [run for run in runs if not store.holds(run)]
        with self._lock:
            open_books = set(self._open)
        storing = (
            book.id in open_books
            and not book.unread_note
            and _readable(store, missing, open_books) is not None
        )
        if storing:  # A run may have been lost since the book was last looked at.
            self._wake(book.id)
        return Progress(1 - _chars(missing) / _chars(runs), storing and not self._is_stalled())

    def _is_stalled(self) -> bool:
        return self._failures >= _MOST_FAILURES and self._clock() < self._failed_at + _REST_S

    def _read(self, store: KvStore, run: Run, stopped: threading.Event) -> bool:
        stored = False
        try:
            stored = store.read(run, lambda: stopped.is_set() or run.owner in self._forgotten)
        finally:
            self._failures, self._failed_at = 0 if stored else self._failures + 1, self._clock()
        if stored and self._has_gone(run.owner):  # while it was being read, perhaps by another process
            self._decoder.forget(run.owner)
        return stored

    def _has_gone(self, book_id: str) -> bool:
        try:
            with suppress(ConflictError):
                self._shelf.get(book_id)
        except NotFoundError:
            return True
        return book_id in self._forgotten

    def _next_run(self, store: KvStore) -> Run | None:
        with self._lock:
            opened, now = list(reversed(self._open.values())), self._clock()
            self._rests_until = {wish: until for wish, until in self._rests_until.items() if until > now}
        open_books = {wish.book_id for wish in opened}
        # A question that the refrag path does not serve is read without its adapter's LoRA.
        wishes = [*opened, *(replace(wish, lora=None) for wish in opened if wish.lora)]
        wishes = [*(replace(wish, only_those=True) for wish in opened), *wishes, *self._foreseen()]
        needed = {wish.book_id for wish in wishes if wish.only_those}
        for wish in sorted(wishes, key=lambda wish: not wish.only_those):
            if wish in self._rests_until or wish.book_id in self._forgotten:
                continue
            is_open = wish.book_id in open_books
            sparing = open_books if is_open else needed if wish.only_those else None
            if run := _readable(store, self._missing(store, wish), sparing):
                for book_id in sparing or ():
                    store.mark_used(book_id)
                return run
            with self._lock:
                self._rests_until[wish] = now + (_REST_S if is_open else _UNOPENED_REST_S)
        return None

    def _missing(self, store: KvStore, wish: Wish) -> Iterator[Run]:
        with suppress(NotFoundError, ConflictError):  # It has gone, or is being read again.
            if not (book := self._shelf.get(wish.book_id)).unread_note:  # or its text is still to change
                yield from (run for run in _in_order(book, wish) if not store.holds(run))


def _readable(store: KvStore, runs: Iterable[Run], sparing: Collection[str] | None) -> Run | None:
    run = next(filter(store.fits, runs), None)
    return run if run and store.has_room(run, sparing) else None


def _in_order(book: LoadedBook, wish: Wish) -> list[Run]:
    def distance(pages: range) -> int:
        """Learners read on more than they turn back."""
        return max(0, pages.start - wish.pages[-1], 2 * (wish.pages.start - pages[-1]))

    away, runs = list(map(distance, book.runs.pages)), runs_of(book, wish.lora)
    return [
        runs[n] for n in sorted(range(len(runs)), key=away.__getitem__) if not (away[n] and wish.only_those)
    ]


def _chars(runs: Sequence[Run]) -> int:
    return sum(len(run.text) for run in runs)
