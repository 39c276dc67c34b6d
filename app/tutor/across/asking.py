"""Answer from several books. The one that fits best takes the question, and the others lend passages."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from app.books.shelf import LoadedBook, Shelf
from app.errors import BookwarmError, ConflictError
from app.library.tables import Book
from app.retrieval.evidence import Lent, excerpt_of
from app.retrieval.search import Hit, PassageSearch
from app.telemetry.service import Telemetry
from app.tutor.across.keywords import likeliest_books
from app.tutor.history.conversations import Conversations
from app.tutor.history.state import State
from app.tutor.pipeline import Tutor
from app.tutor.query.follow_ups import subject_followed
from app.tutor.query.kinds import is_plain_question
from app.tutor.query.shape import sub_queries_of
from app.tutor.schemas import Answer, Event, Evidence, Question
from app.tutor.surroundings import Surroundings

_SHORTLIST = 4
_READ_EACH = 4
_MOST_LENT = 2
# In the reranker's logits.
_NEARLY_AS_GOOD = 2.0


@dataclass(frozen=True)
class _Offer:
    book: LoadedBook
    hit: Hit
    query: str

    @property
    def fit(self) -> float:
        """A score that compares across books, unlike a hit's. Without the reranker, it goes by the vector."""
        return 20 * (self.hit.similarity or 0) - 8 if self.hit.relevance is None else self.hit.relevance


class AcrossBooks:
    def __init__(
        self,
        core: Surroundings,
        tutor: Tutor,
        shelf: Shelf,
        search: PassageSearch,
        conversations: Conversations,
        telemetry: Telemetry,
    ) -> None:
        self._core = core
        self._tutor = tutor
        self._shelf = shelf
        self._search = search
        self._conversations = conversations
        self._telemetry = telemetry

    async def ask(
        self, user_id: str, books: Sequence[Book], question: Question
    ) -> AsyncGenerator[Event, None]:
        """The events of `Tutor.ask`, with each citation naming its book."""
        try:
            if not books:
                raise ConflictError("There is no book to ask yet. Add one, or wait until it has been read.")
            with self._core.activity.answering(user_id):
                async with self._tutor.search_turn.take(user_id):
                    lead, lent, question = await asyncio.to_thread(self._choose, user_id, books, question)
        except BookwarmError as error:  # From here on, the tutor keeps the record.
            await asyncio.to_thread(self._telemetry.refused, user_id, "", error)
            raise
        titles = {book.id: book.title for book in books}
        async with aclosing(self._tutor.ask(user_id, lead, question, lent)) as events:
            async for event in events:
                for citation in event.citations if isinstance(event, Evidence | Answer) else ():
                    citation.book_id = citation.book_id or lead
                    citation.book_title = titles[citation.book_id]
                yield event

    def _choose(
        self, user_id: str, books: Sequence[Book], question: Question
    ) -> tuple[str, list[Lent], Question]:
        """A conversation is about one book, so a new subject in another begins a new conversation."""
        words, current = question.question, None
        if question.conversation_id:
            conversation, turns = self._conversations.read(user_id, question.conversation_id)
            current = next((book.id for book in books if book.id == conversation.book_id), None)
            may_reply = State.after(turns).awaits_reply and not is_plain_question(words)
            if current and (may_reply or subject_followed(words, turns) is not None):
                return current, [], question
        whole, *parts = [self._offers(books, query) for query in (words, *sub_queries_of(words))]
        lead = whole[0].book.id if whole else current or books[0].id
        offers = [part[0] for part in parts if part]
        offers += [offer for offer in whole if offer.fit >= max(0, whole[0].fit - _NEARLY_AS_GOOD)]
        hints_only = self._core.class_books.hints_only_ids(user_id)
        lenders: dict[str, _Offer] = {}
        for offer in offers:
            if offer.book.id != lead and offer.book.id not in hints_only:
                lenders.setdefault(offer.book.id, offer)
        lent = [self._lent(offer) for offer in list(lenders.values())[:_MOST_LENT]]
        return (
            lead,
            lent,
            question if lead == current else question.model_copy(update={"conversation_id": None}),
        )

    def _offers(self, books: Sequence[Book], query: str) -> list[_Offer]:
        """The best passage of each of the likeliest books, best first."""
        likeliest = likeliest_books(self._shelf, books, query) or books
        offers = []
        for book in (self._shelf.get(each.id) for each in likeliest[:_SHORTLIST]):
            rows = [row for row in range(len(book.index.passages)) if not book.index.is_aside(row)]
            hits = self._search.hits(book.index, query, rows, _READ_EACH, book.index.text)
            offers += [_Offer(book, hit, query) for hit in hits[:1]]
        return sorted(offers, key=lambda offer: -offer.fit)

    def _lent(self, offer: _Offer) -> Lent:
        book = offer.book
        pieces = book.layout.of_passage(book.index.passages[offer.hit.row])
        sentences = [replace(book.layout.pieces[n].quote, book_id=book.id) for n in pieces]
        scores = self._search.sentence_scores(
            book.index, offer.query, [sentence.text for sentence in sentences]
        )
        excerpt = excerpt_of(book.layout, pieces, f"from “{book.title}”")
        return Lent(excerpt, sentences, sentences[scores.index(max(scores))])
