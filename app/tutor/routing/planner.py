"""From a book and a request to the pages meant, the route, and that route's prefix."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.books.shelf import LoadedBook, Shelf
from app.books.spans import Span
from app.calibration.service import Calibrator
from app.decoders.protocol import Decoder, Prefix
from app.errors import ConflictError, InvalidInputError, NotFoundError
from app.index.book_index import Sentence
from app.library.service import Library
from app.recipes.service import Recipes
from app.settings import Settings
from app.tutor.methods.framing import Framing
from app.tutor.methods.guided import prompts
from app.tutor.query.inquiry import Interpreter
from app.tutor.routing import refrag, router, whole_book
from app.tutor.routing.backends import Backends
from app.tutor.schemas import Control, OpenRequest, PathName, Question, RefragOptions, Route, Scope, Task
from models.refrag.adapter import Adapter

_LEAST_EVIDENCE_TOKENS = 150


@dataclass(frozen=True)
class Plan:
    book: LoadedBook
    pages: range
    route: Route
    prefix: Prefix
    backend: Calibrator
    refrag: router.RefragOffer | None = None
    """The offer that was taken, on that path."""
    framing: Framing = prompts.FRAMING

    @property
    def decoder(self) -> Decoder:
        return self.backend.decoder

    @property
    def book_positions(self) -> int:
        """How much of the prefix is the book."""
        if self.refrag:
            return self.refrag.positions
        return self.route.scope_tokens if self.route.path == "whole_book" else 0


class Planner:
    def __init__(
        self,
        settings: Settings,
        library: Library,
        shelf: Shelf,
        recipes: Recipes,
        backends: Backends,
        framing: Framing = prompts.FRAMING,
    ) -> None:
        self._settings = settings
        self._library = library
        self._shelf = shelf
        self._recipes = recipes
        self._backends = backends
        self.framing = framing

    def book(self, book_id: str) -> LoadedBook:
        """Raises unless it exists and is answerable."""
        return self._shelf.get(book_id)

    def pages(self, book: LoadedBook, scope: Scope | None) -> range:
        count = len(book.page_tokens)
        if scope is None:
            return range(1, count + 1)
        if scope.pages:
            first, last = scope.pages
            if not first <= last <= count:
                raise InvalidInputError(
                    f"Pages {first} to {last} are not a run of this book's pages, which go from 1 to {count}."
                )
            return range(first, last + 1)
        for section in self._library.outline(book.id):
            if section.id == scope.section:
                return range(section.first_page, section.last_page + 1)
        raise NotFoundError(f"The book has no section {scope.section}. Its outline lists the sections' ids.")

    def span(self, book: LoadedBook, scope: Scope | None) -> Span:
        return Interpreter.of(book).span_of(scope, self.pages(book, scope))[0]

    def when_warm(
        self, book_id: str, request: OpenRequest, refused: frozenset[PathName] = frozenset()
    ) -> Plan:
        book, backends, framing = self.book(book_id), self._backends, self.framing
        pages = self.pages(book, request.scope)
        tokens = sum(book.tokens(pages)) + framing.page_markup_tokens * len(pages)
        reserve = self._reserve(request)
        situation = router.Situation(
            scope_tokens=math.ceil(tokens * backends.text.decoder.token_scale),
            reserve_tokens=reserve,
            ceiling_tokens=backends.text.ceiling_tokens,
            refrag=self._offers(book, pages, request.refrag, reserve),
            allow_unfit=self._settings.refrag == "always",
            refrag_ceiling_tokens=backends.refrag.ceiling_tokens,
            refused=refused,
        )
        route = router.choose(situation, request.path)
        if route.path == "refrag" and (offer := router.best_offer(situation)):
            adapter, control = self._adapter(offer), self._control(request.refrag)
            prefix = refrag.prefix(book, pages, adapter, framing, control, paired=offer.paired)
            return Plan(book, pages, route, prefix, backends.refrag, offer, framing)
        prefix = whole_book.prefix(book, pages, framing) if route.path == "whole_book" else framing.bookless
        return Plan(book, pages, route, prefix, backends.text, framing=framing)

    def for_task(self, plan: Plan, question: Question, task: Task) -> Plan:
        """`plan`, unless the method does this task without the book. A forced path stays."""
        if task not in self.framing.bookless_tasks or question.path or plan.route.path == "retrieval":
            return plan
        return self._without_book(plan, router.for_task(plan.route, task))

    def for_explanation(self, plan: Plan, question: Question) -> Plan:
        """`plan`, unless its adapter explains worse than retrieval does. A forced path stays."""
        if plan.refrag is None or question.path or self._settings.refrag == "always":
            return plan
        route = router.for_explanation(plan.route, plan.refrag)
        return plan if route.path == plan.route.path else self._without_book(plan, route)

    def right_now(self, plan: Plan, question: Question) -> Plan:
        """`plan`, unless its prefix is too cold to wait for. A forced path always waits."""
        cache = plan.decoder.cache_state(plan.prefix)
        if cache.warm or cache.saved or question.path:
            return plan
        tokens = cache.tokens + _LEAST_EVIDENCE_TOKENS + plan.decoder.count_tokens(question.question)
        wait_s = plan.backend.predict_wait_s(tokens, cache.cached_tokens)
        route = router.while_cold(plan.route, wait_s, self._settings.first_token_budget_s)
        return plan if route.path == plan.route.path else self._without_book(plan, route)

    def after_refusals(self, book_id: str, question: Question, refused: Sequence[PathName]) -> Plan:
        """What to try when these paths' prompts, in this order, were refused as too long."""
        plan = self.right_now(self.when_warm(book_id, question, frozenset(refused)), question)
        return replace(plan, route=router.after_refusal(plan.route, refused[0]))

    def expanded_in_place(self, plan: Plan, quotes: Sequence[Sentence]) -> Plan:
        assert plan.refrag, "only the refrag path has this layout"
        adapter, count = self._adapter(plan.refrag), plan.decoder.count_tokens
        prefix = refrag.prefix_with_expansions(
            plan.book, plan.pages, adapter, quotes, count, self.framing, paired=plan.refrag.paired
        )
        return replace(plan, prefix=prefix)

    def _offers(
        self, book: LoadedBook, pages: range, wanted: RefragOptions, reserve: int
    ) -> list[router.RefragOffer] | str:
        if self._settings.refrag == "off":
            return "REFRAG is switched off by BOOKWARM_REFRAG=off"
        backend = self._backends.refrag
        room = backend.ceiling_tokens - reserve
        return refrag.offers(book, pages, wanted, self._recipes, backend.decoder.info, self.framing, room)

    def _without_book(self, plan: Plan, route: Route) -> Plan:
        text = self._backends.text
        route = route.model_copy(update={"ceiling_tokens": text.ceiling_tokens})
        return Plan(plan.book, plan.pages, route, self.framing.bookless, text, framing=self.framing)

    def _control(self, wanted: RefragOptions) -> Control | LoadedBook | None:
        if wanted.vectors_of is None:
            return wanted.control
        lender = self.book(wanted.vectors_of)
        if not lender.chunk_vectors:
            raise ConflictError(f"The worker has not made the REFRAG vectors of {lender.title} yet.")
        return lender

    def _adapter(self, offer: router.RefragOffer) -> Adapter:
        return next(adapter for adapter in self._recipes.adapters if adapter.card.name == offer.adapter)

    def _reserve(self, request: OpenRequest) -> int:
        """The configured reserve, or more for a question or an answer too long for it."""
        text, framing = self._backends.text, self.framing
        reserve = framing.reserve_tokens(self._settings, text.ceiling_tokens)
        if not isinstance(request, Question):
            return reserve
        bare = text.decoder.count_prompt(framing.bookless, [framing.bare_request(request.question)])
        return max(reserve, bare + _LEAST_EVIDENCE_TOKENS + (request.token_limit or framing.answer_tokens))
