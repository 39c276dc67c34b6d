"""Which books are open, and keeping their prefixes warm for as long as they are."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict

import structlog
from pydantic import BaseModel, Field

from app.books.shelf import LoadedBook
from app.db import now
from app.decoders.skills import Skill
from app.errors import BookwarmError
from app.library.service import Library
from app.settings import Settings
from app.telemetry.tables import PathName
from app.tutor.controls import steps_for
from app.tutor.prompts import BOOKLESS
from app.tutor.query.parser import ParsedQuery
from app.tutor.routing.on_demand import request_vectors
from app.tutor.routing.planner import Plan
from app.tutor.schemas import Opening, OpenRequest, Scope, span_of
from app.tutor.steps import Steps
from app.tutor.warming.open_books import OpenBooks, Use
from app.tutor.warming.storing import Storer, Wish

log = structlog.get_logger()

_SKILLS_SHARE = 0.4
_PAGES_AHEAD = 10


class HeldPrefix(BaseModel):
    book_id: str
    path: PathName
    scope: Scope | None
    tokens: int
    cached_tokens: int
    warming: bool
    saved: bool
    stored: float = Field(description="From 0 to 1: the share of its book whose KV is kept.")
    storing: bool


class Warmer:
    def __init__(
        self,
        settings: Settings,
        library: Library,
        steps: Steps,
        open_books: OpenBooks,
        storer: Storer,
        skills: Sequence[Skill] = (),
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._settings = settings
        self._library = library
        self._steps = steps
        self._backends = steps.backends
        self._open_books = open_books
        self._storer = storer
        self._skills = skills
        self._clock = clock
        self._started = now()
        # Also held while upkeep starts a warm-up, so that it cannot undo a `forget`.
        self._lock = threading.RLock()
        self._last_used: dict[Use, float] = {}
        self._unshared: set[Use] = set()
        self._guessed_at: dict[str, float] = {}  # by book
        self._seen_books: set[str] = set()

    def open(self, book_id: str, request: OpenRequest) -> Opening:
        """Start warming and storing, and return at once. Any number of calls make one warm-up."""
        needs_vectors = self._steps.planner.needs_vectors(request)
        if needs_vectors and (made := request_vectors(self._library, book_id, request)) is not None:
            reason = f"Forced by the request; the worker has made {made:.0%} of the book's REFRAG vectors."
            return Opening(path="refrag", reason=reason, state="warming", progress=0.0)
        plan, book = self._when_warm(book_id, request), self._steps.shelf.get(book_id)
        opening = self._warm(book_id, request, plan)
        self._store(book, request, plan)
        return opening.model_copy(update=self._storer.progress(book, plan.prefix.lora)._asdict())

    def _store(self, book: LoadedBook, request: OpenRequest, plan: Plan) -> None:
        """From the open chapter, or else from the page on screen."""
        if self._settings.prewarm != "off":
            page = request.page or 1
            pages = span_of(book, request.scope).pages if request.scope else range(page, page + _PAGES_AHEAD)
            self._storer.open(Wish(book.id, pages, lora=plan.prefix.lora))

    def _warm(self, book_id: str, request: OpenRequest, plan: Plan) -> Opening:
        path, reason = plan.route.path, plan.route.reason
        if self._settings.prewarm == "off":
            reason += (
                " There is nothing to wait for: with BOOKWARM_PREWARM=off, only a question fills the cache."
            )
            return Opening(path=path, reason=reason, state="warm", progress=1.0)
        if error := plan.decoder.take_warming_error(plan.prefix):
            return Opening(path=path, reason=reason, state="failed", progress=0.0, error=error)
        # A page that is left open keeps calling, and must not keep paying.
        paid_for = plan.decoder.info.charges and Use.of(book_id, request) in self._last_used
        self._touch(book_id, request)
        if path == "retrieval":
            return Opening(path=path, reason=reason, state="warm", progress=1.0)
        if not paid_for:
            plan.decoder.warm(plan.prefix, evict=True)
        cache = plan.decoder.cache_state(plan.prefix)
        if paid_for and not (cache.warm or cache.warming):
            reason += " There is nothing to wait for: on a paid API, the next question fills the cache again."
            return Opening(path=path, reason=reason, state="warm", progress=1.0)
        self._prepare_next_section(book_id, request)
        if cache.warm:
            return Opening(
                path=path, reason=reason, state="warm", progress=cache.cached_tokens / cache.tokens
            )
        left_s = 0.0 if cache.saved else plan.backend.predict_wait_s(cache.tokens, cache.cached_tokens)
        progress = cache.cached_tokens / cache.tokens
        return Opening(
            path=path, reason=reason, state="warming", progress=progress, seconds_left=round(left_s, 1)
        )

    def asked(self, query: ParsedQuery, plan: Plan) -> None:
        """A question opens its book, and starts warming the prefix that was too cold to serve it."""
        cold, question = plan.stands_in_for, query.question
        if query.span_was_named:  # perhaps only in passing, so it may not displace an open book
            if cold:
                cold.decoder.prepare(cold.prefix)
            return
        is_whole = query.span == query.book.whole
        self._touch(query.book.id, question.model_copy(update={"scope": None}) if is_whole else question)
        self._store(query.book, question, cold or plan)
        if cold:
            cold.decoder.warm(cold.prefix, evict=True)

    def _touch(self, book_id: str, request: OpenRequest) -> None:
        with self._lock:
            self._seen_books.add(book_id)
            self._last_used[use := Use.of(book_id, request)] = self._clock()
            self._unshared.add(use)

    def share(self) -> None:
        """Tell the library's other servers what is open here, and keep warm what is open there."""
        with self._lock:
            ages_s = {use: self._clock() - at for use, at in self._last_used.items() if use in self._unshared}
            self._unshared.clear()
        everywhere = self._open_books.exchange(ages_s)
        with self._lock:
            for use, age_s in everywhere.items():
                self._last_used[use] = max(self._clock() - age_s, self._last_used.get(use, -math.inf))

    def forget(self, book_id: str, *, keep_stored: bool = False) -> None:
        """Close a book and drop its prefixes, from disk too. It stays cold until it is opened or asked."""
        with self._lock:
            self._seen_books.add(book_id)
            self._last_used = {use: at for use, at in self._last_used.items() if use.book_id != book_id}
            self._guessed_at.pop(book_id, None)
            (self._storer.close if keep_stored else self._storer.forget)(book_id)
            self._backends.forget(book_id, keep_stored=keep_stored)
        self._open_books.close(book_id)

    def keep_warm(self) -> None:
        """Bring back what open books have lost, or have only now become able to use.

        It takes only free room. Otherwise more open books than fit would evict each other for ever.
        """
        if self._settings.prewarm == "off":
            return
        self._backends.text.decoder.warm(BOOKLESS, evict=False)
        with self._lock:
            uses = dict(self._last_used)
        for use, plan in self._plans(uses):
            with self._lock, suppress(BookwarmError):
                if use in self._last_used:
                    plan.decoder.warm(plan.prefix, evict=False)
        if uses:
            self._warm_skills()

    def _warm_skills(self) -> None:
        """Or a first lesson would wait for them all. A decoder with little room keeps it for books."""
        decoder = self._backends.text.decoder
        if decoder.info.in_process:
            tokens = sum(decoder.cache_state(skill.prefix).tokens for skill in self._skills)
            for skill in self._skills if tokens <= _SKILLS_SHARE * self._backends.text.ceiling_tokens else ():
                decoder.warm(skill.prefix, evict=False)

    def held(self) -> list[HeldPrefix]:
        """The state of each prefix that is wanted warm, the most recently used first."""
        with self._lock:
            guesses = {Use.of(book, OpenRequest()): at for book, at in self._guessed_at.items()}
            uses = guesses | self._last_used
        found: dict[tuple[str, str], HeldPrefix] = {}
        for use, plan in self._plans(uses):
            cache = asdict(plan.decoder.cache_state(plan.prefix))
            with suppress(BookwarmError):  # the book has just gone
                store = self._storer.progress(self._steps.shelf.get(use.book_id), plan.prefix.lora)._asdict()
                held = HeldPrefix(
                    book_id=use.book_id, path=plan.route.path, scope=use.scope, **cache, **store
                )
                found.setdefault((use.book_id, plan.prefix.key), held)
        return list(found.values())

    def expire_idle(self) -> None:
        """Give up the memory of books that nobody is reading. What is on disk stays."""
        with self._lock:
            oldest, was_held = self._clock() - self._settings.idle_book_s, self._held_books()
            self._last_used = {use: at for use, at in self._last_used.items() if at > oldest}
            self._guessed_at = {book_id: at for book_id, at in self._guessed_at.items() if at > oldest}
            self._unshared &= self._last_used.keys()
            for book_id in was_held - self._held_books():
                log.info("idle book expired", book_id=book_id)
                self._storer.close(book_id)
                for backend in self._backends.distinct:
                    backend.decoder.release(book_id)

    def warm_new_books(self) -> None:
        """Prepare each book whose ingest has ended, one at a time, since a first learner usually follows."""
        if self._settings.prewarm != "idle" or self._backends.text.decoder.info.charges:
            return
        for book_id in self._library.ready_since(self._started):
            with suppress(BookwarmError):  # it has failed, or has been deleted
                if book_id not in self._seen_books and self._is_being_prepared(book_id):
                    return

    def _is_being_prepared(self, book_id: str) -> bool:
        plan = self._when_warm(book_id, OpenRequest())
        with self._lock:
            cache = plan.decoder.cache_state(plan.prefix)
            if cache.warm or cache.saved or plan.decoder.take_warming_error(plan.prefix):
                self._seen_books.add(book_id)
            if book_id in self._seen_books:
                return False
            self._guessed_at[book_id] = self._clock()
            plan.decoder.prepare(plan.prefix)
            return True

    def _prepare_next_section(self, book_id: str, request: OpenRequest) -> None:
        """The next section at the same level or above is where reading on leads."""
        if not (request.scope and request.scope.section):
            return
        outline = iter(self._library.outline(book_id))
        # This also uses up the outline as far as that section.
        level = next((section.level for section in outline if section.id == request.scope.section), 0)
        if following := next((section for section in outline if section.level <= level), None):
            with suppress(BookwarmError):  # a forced path may not serve it
                next_request = request.model_copy(update={"scope": Scope(section=following.id)})
                ahead = self._when_warm(book_id, next_request)
                if not ahead.decoder.cache_state(ahead.prefix).saved:
                    ahead.decoder.prepare(ahead.prefix)

    def _when_warm(self, book_id: str, request: OpenRequest) -> Plan:
        return steps_for(request, self._steps).when_warm(book_id, request)

    def _plans(self, used_at: dict[Use, float]) -> Iterator[tuple[Use, Plan]]:
        for use in sorted(used_at, key=lambda use: -used_at[use]):
            with suppress(BookwarmError):  # the book is gone, or the forced path no longer serves
                yield use, self._when_warm(use.book_id, use.request)

    def _held_books(self) -> set[str]:
        return {*self._guessed_at, *(use.book_id for use in self._last_used)}
