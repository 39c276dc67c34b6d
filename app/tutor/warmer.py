"""Which books are open, and keeping their prefixes warm for as long as they are."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import structlog

from app.db import now
from app.errors import BookwarmError
from app.library.service import Library
from app.settings import Settings
from app.tutor.backends import Backends
from app.tutor.paths import retrieval
from app.tutor.planner import Planner
from app.tutor.schemas import Opening, OpenRequest, PathName, RefragOptions, Scope

log = structlog.get_logger()


class _Use(NamedTuple):
    book_id: str
    scope: Scope | None
    path: PathName | None
    refrag: RefragOptions


class Warmer:
    def __init__(
        self,
        settings: Settings,
        library: Library,
        planner: Planner,
        backends: Backends,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._settings = settings
        self._library = library
        self._planner = planner
        self._backends = backends
        self._clock = clock
        self._started = now()
        # Also held while upkeep starts a warm-up, so that it cannot undo a `forget`.
        self._lock = threading.RLock()
        self._last_used: dict[_Use, float] = {}
        self._seen_books: set[str] = set()

    def open(self, book_id: str, request: OpenRequest) -> Opening:
        """Start warming and return at once. Any number of calls make one warm-up."""
        plan = self._planner.when_warm(book_id, request)
        path, reason = plan.route.path, plan.route.reason
        if self._settings.prewarm == "off":
            reason += (
                " There is nothing to wait for: with BOOKWARM_PREWARM=off, only a question fills the cache."
            )
            return Opening(path=path, reason=reason, state="warm", progress=1.0)
        if error := plan.decoder.take_warming_error(plan.prefix):
            return Opening(path=path, reason=reason, state="failed", progress=0.0, error=error)
        self.touch(book_id, request)
        if path == "retrieval":
            return Opening(path=path, reason=reason, state="warm", progress=1.0)
        plan.decoder.warm(plan.prefix, evict=True)
        cache = plan.decoder.cache_state(plan.prefix)
        state = "warm" if cache.warm else "warming"
        return Opening(path=path, reason=reason, state=state, progress=cache.cached_tokens / cache.tokens)

    def touch(self, book_id: str, request: OpenRequest) -> None:
        with self._lock:
            self._seen_books.add(book_id)
            self._last_used[_Use(book_id, request.scope, request.path, request.refrag)] = self._clock()

    def forget(self, book_id: str) -> None:
        """Close a book and drop its prefixes. It stays cold until it is opened or asked again."""
        with self._lock:
            self._seen_books.add(book_id)
            self._last_used = {use: at for use, at in self._last_used.items() if use.book_id != book_id}
            self._backends.forget(book_id)

    def keep_warm(self) -> None:
        """Bring back what open books have lost, or have only now become able to use.

        It takes only free room. Otherwise more open books than fit would evict each other for ever.
        """
        if self._settings.prewarm == "off":
            return
        self._backends.text.decoder.warm(retrieval.PREFIX, evict=False)
        with self._lock:
            uses = sorted(self._last_used, key=lambda use: -self._last_used[use])
        for use in uses:
            with suppress(BookwarmError):  # the book is gone, or the forced path no longer serves
                request = OpenRequest(scope=use.scope, path=use.path, refrag=use.refrag)
                plan = self._planner.when_warm(use.book_id, request)
                with self._lock:
                    if use in self._last_used:
                        plan.decoder.warm(plan.prefix, evict=False)

    def expire_idle(self) -> None:
        with self._lock:
            oldest = self._clock() - self._settings.idle_book_s
            was_open = {use.book_id for use in self._last_used}
            self._last_used = {use: at for use, at in self._last_used.items() if at > oldest}
            for book_id in was_open - {use.book_id for use in self._last_used}:
                log.info("idle book expired", book_id=book_id)
                self._backends.forget(book_id)

    def warm_new_books(self) -> None:
        """Open each book whose ingest has just ended, since a first learner usually follows."""
        if self._settings.prewarm != "idle":
            return
        for book_id in self._library.ready_since(self._started):
            with self._lock:
                if book_id in self._seen_books:
                    continue
                self.touch(book_id, OpenRequest())
            self.keep_warm()
