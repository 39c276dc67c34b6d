"""Put a request's situation to the router, and build the plan for the path that it picks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.calibration.service import Calibrator
from app.decoders.protocol import Decoder, Prefix
from app.recipes.service import Recipes
from app.retrieval.evidence import Context, Evidence
from app.retrieval.expansion import Expander
from app.settings import Settings
from app.telemetry.tables import PathName
from app.tutor import prompts
from app.tutor.query.parser import ParsedQuery
from app.tutor.routing import budget, refrag, router
from app.tutor.routing.backends import Backends
from app.tutor.routing.compressed import Compressed
from app.tutor.schemas import OpenRequest, Question, Route, span_of

# What the usual request adds to a question.
_TASK_TOKENS = 60


@dataclass(frozen=True)
class Plan:
    route: Route
    backend: Calibrator
    prefix: Prefix
    budget: budget.Budget
    compressed: Compressed | None = None
    """The book that the prefix holds, on the refrag path."""
    expander: Expander | None = None
    """The policy that chooses the evidence, if the reranker does not."""
    stands_in_for: "Plan | None" = None
    """The plan that would serve if its prefix were warm."""
    holds_evidence: bool = False
    """Whether the excerpts are in the prefix already."""
    splices: bool = False
    """Whether the decoder is to use what it has stored of the excerpts' KV."""

    @property
    def decoder(self) -> Decoder:
        return self.backend.decoder

    def wait_s(self, fresh_tokens: int) -> float:
        """How long the prefix and so many more tokens would take to read. 0 if the prefix is cached."""
        cache = self.decoder.cache_state(self.prefix)
        if cache.warm or cache.saved:
            return 0.0
        return self.backend.predict_wait_s(cache.tokens + fresh_tokens, cache.cached_tokens)

    def context(self, evidence: Evidence, most_tokens: int | None = None) -> Context:
        """As much of the evidence as the budget allows. With an expander, it runs a model."""
        tokens = self.budget.survey_tokens if evidence.is_survey else self.budget.evidence_tokens
        tokens = min(tokens, most_tokens or tokens)
        context = (self.expander.expand(evidence, tokens) if self.expander else evidence).packed(tokens)
        if not self.splices or evidence.withholds:
            return context
        runs = prompts.runs_of(evidence.book, self.prefix.lora)
        return replace(
            context, excerpts=[prompts.with_cuts(e, evidence.book, runs) for e in context.excerpts]
        )


class Planner:
    def __init__(
        self, settings: Settings, recipes: Recipes, backends: Backends, expanders: Mapping[str, Expander]
    ) -> None:
        """`expanders` are by their adapters' names."""
        self._settings = settings
        self._recipes = recipes
        self._backends = backends
        self._expanders = expanders

    def when_warm(self, book: LoadedBook, request: OpenRequest) -> Plan:
        """The plan that the request's questions get once its prefix is cached."""
        span = span_of(book, request.scope)
        situation = self._situation(book, span, request, self._usual_reserve())
        return self._plan(book, span, situation, router.choose(situation))

    def bookless(self, book: LoadedBook, question: Question | None = None) -> Plan:
        """For a request that brings all the text that it needs. Raises if a `question` could never fit."""
        span, request = book.whole, OpenRequest(path="retrieval")
        reserve = self._reserve_for(question) if question else self._usual_reserve()
        situation = self._situation(book, span, request, reserve)
        return self._plan(book, span, situation, router.choose(situation))

    def needs_vectors(self, request: OpenRequest) -> bool:
        """Whether it forces the refrag path, on a server that could take it."""
        refused = self._backends.refrag.decoder.info.refuses_embeddings
        return request.path == "refrag" and not refused and bool(self._recipes.adapters)

    def for_query(self, query: ParsedQuery, refused: Sequence[PathName]) -> Plan:
        """The plan that serves now. `refused` are the paths whose prompts have just proved too long."""
        question, decoder, span = query.question, self._backends.text.decoder, query.span
        situation = replace(
            self._situation(query.book, span, question, self._reserve_for(question)),
            task=query.task,
            wants_explanation=query.wants_explanation,
            refused=refused,
        )
        preferred = self._plan(query.book, span, situation, router.choose(situation))
        wait_s = preferred.wait_s(budget.LEAST_EVIDENCE_TOKENS + decoder.count_tokens(question.question))
        route = router.while_cold(situation, preferred.route, wait_s, self._settings.first_token_budget_s)
        if route is None:
            return preferred
        return replace(self._plan(query.book, span, situation, route), stands_in_for=preferred)

    def _situation(
        self, book: LoadedBook, span: Span, request: OpenRequest, reserve: int
    ) -> router.Situation:
        text, vectors = self._backends.text, self._backends.refrag
        offers: list[router.RefragOffer] | str = "REFRAG is switched off by BOOKWARM_REFRAG=off"
        if self._settings.refrag != "off":
            room = vectors.ceiling_tokens - reserve
            offers = refrag.offers(
                book, span, request.refrag, self._recipes, self._expanders, vectors.decoder.info, room
            )
        tokens = book.tokens(span) + prompts.PAGE_MARKUP_TOKENS * len(span.pages)
        tokens = math.ceil(tokens * text.decoder.token_scale)
        # By the calibration alone, so that a busy moment does not move a book between paths.
        reading_s = text.current.cost.seconds(tokens + budget.LEAST_EVIDENCE_TOKENS)
        is_too_slow = text.current.keeps_books is False and reading_s > self._settings.first_token_budget_s
        return router.Situation(
            scope_tokens=tokens,
            reserve_tokens=reserve,
            ceiling_tokens=text.ceiling_tokens,
            refrag_ceiling_tokens=vectors.ceiling_tokens,
            refrag=offers,
            allow_unfit=self._settings.refrag == "always",
            forced=request.path,
            rereading_s=reading_s if is_too_slow else None,
        )

    def _plan(self, book: LoadedBook, span: Span, situation: router.Situation, route: Route) -> Plan:
        backend, prefix, text_tokens = self._backends.of(route.path), prompts.BOOKLESS, 0
        room, compressed, expander = route.ceiling_tokens, None, None
        if route.path == "whole_book":
            prefix, text_tokens = Prefix(book.id, prompts.whole_book(book, span)), route.scope_tokens
            room -= text_tokens
        elif route.path == "refrag" and (offer := router.best_offer(situation)):
            adapter = next(each for each in self._recipes.adapters if each.card.name == offer.adapter)
            compressed = Compressed(book, span, adapter, offer.paired)
            prefix, room = compressed.prefix(compressed.vectors), room - offer.positions
            expander = self._expanders[offer.adapter] if offer.expander == "policy" else None
        first_token_s = self._settings.first_token_budget_s
        allowed = budget.budget_for(
            room, text_tokens, backend.decoder.info, backend.current.cost, first_token_s
        )
        return Plan(
            route, backend, prefix, allowed, compressed, expander, splices=backend.decoder.store is not None
        )

    def _reserve_for(self, question: Question) -> int:
        """A long question or answer needs more than the usual reserve."""
        usual, turns = self._usual_reserve(), prompts.messages(prompts.Request(question.question))
        bare = self._backends.text.decoder.count_prompt(prompts.BOOKLESS, turns)
        answer = question.max_tokens or budget.answer_tokens_in(usual)
        return max(usual, bare + _TASK_TOKENS + budget.LEAST_EVIDENCE_TOKENS + answer)

    def _usual_reserve(self) -> int:
        ceiling = self._backends.text.ceiling_tokens
        return min(self._settings.reserve_tokens or budget.usual_reserve_tokens(ceiling), ceiling)
