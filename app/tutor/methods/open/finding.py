"""Decide what to search for, and gather it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from app.books.items import Item
from app.books.key_sentences import Topics, leading
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.index.book_index import Sentence
from app.library.kinds import ENGLISH
from app.retrieval.passages import PassageSearch
from app.retrieval.spelling import respelt
from app.tutor.methods.open import threads
from app.tutor.methods.open.budget import Budget
from app.tutor.methods.open.evidence import Excerpt, Gathering, Reading, Search
from app.tutor.methods.open.sureness import KNOWN_SHARE, Sureness, sureness_of
from app.tutor.methods.open.survey import surveyed
from app.tutor.query.breadth import speaks_of_the_book, subject_in
from app.tutor.query.choices import MultipleChoice
from app.tutor.query.follow_ups import asks_again, own_terms, points_back
from app.tutor.query.inquiry import Inquiry, Lent
from app.tutor.query.shape import Shape, shape_of
from app.tutor.query.sides import questions_in, sides_of
from app.tutor.query.wording import without_mentions

_LAST_QUOTES = 3
_LAST_QUOTES_SHARE = 0.35
_KEY_SENTENCES = 40
# The extractor's score from which its answer is pointed out. A small decoder does worse than even a guess of
# the extractor's at a plain fact, and what is worded as more than that often proves to be one.
_POINTS_FROM = {Shape.FACT: 0.0, Shape.THING: 0.0}
_POINTS_FROM_FOR_SMALL = {Shape.FACT: -3.5, Shape.THING: -1.5, Shape.SEVERAL: 1.0, Shape.EXPLANATION: 2.0}


@dataclass(frozen=True)
class Found:
    reading: Reading
    sureness: Sureness = Sureness.CLEAR
    in_full: str = ""
    """The question made to stand alone, if it leans on the conversation."""
    against: Sequence[Sentence] = ()
    """Sentences that contradict what the question assumes."""


class Finder:
    """For one question."""

    def __init__(
        self,
        engine: PassageSearch,
        book: LoadedBook,
        inquiry: Inquiry,
        budget: Budget,
        *,
        small: bool = False,
    ) -> None:
        """`small` is of the decoder."""
        self._points_from = _POINTS_FROM_FOR_SMALL if small else _POINTS_FROM
        self._engine, self._book, self._inquiry, self._budget = engine, book, inquiry, budget
        self._within = book.layout.of_span(inquiry.span)

    def find(self) -> Found:
        inquiry = self._inquiry
        if inquiry.selected:
            return self._about_selection()
        if inquiry.places:
            return self._in_places()
        if choice := inquiry.choice:
            return self._for_choice(choice)
        if inquiry.gapped:
            return self.searched(inquiry.gapped)
        if inquiry.thread:
            return self._following()
        if shape_of(inquiry.words) is Shape.SURVEY:
            return self._all_over()
        if not any(turn.found for turn in inquiry.history):
            return self.searched(inquiry.words, sides_of(inquiry.words))
        return self._in_conversation()

    def searched(self, words: str, sides: Sequence[str] = ()) -> Found:
        gathering = self._gathering()
        sureness = self._search(gathering, words, sides)
        return Found(gathering.reading(), sureness)

    def around(self, quotes: Sequence[Sentence]) -> Found:
        gathering = self._gathering()
        gathering.pin(quotes)
        gathering.take_around(quotes, 1)
        return Found(gathering.reading())

    def everything(self) -> list[Sentence]:
        """In scope, that can be evidence."""
        pieces = (self._book.layout.pieces[n] for n in self._within)
        return [piece.quote for piece in pieces if not piece.exercise]

    def _for_choice(self, choice: MultipleChoice) -> Found:
        found = self.searched(choice.stem, [f"{choice.stem} {option}" for option in choice.options])
        # In "Which of these does the book come to first?", only the options have a subject.
        if found.sureness is Sureness.NOTHING and speaks_of_the_book(choice.stem):
            return self.searched(" ".join(choice.options), choice.options)
        return found

    def _all_over(self) -> Found:
        gathering, words = self._gathering(self._budget.survey_tokens), self._query(self._inquiry.words)
        reading = surveyed(self._engine, gathering, Search(words, gathering.rows(self._within)))
        return Found(reading, sureness_of(self._book.index, words, reading.hits))

    def _about_selection(self) -> Found:
        inquiry, gathering = self._inquiry, self._gathering()
        gathering.pin(inquiry.selected)
        gathering.take_near(inquiry.selected, _LAST_QUOTES_SHARE)
        own = Item.removed_from(inquiry.words) if inquiry.has_subject else ""
        self._search(gathering, " ".join([own, *(quote.text for quote in inquiry.selected)]), [])
        return Found(gathering.reading())

    def _in_places(self) -> Found:
        inquiry, gathering = self._inquiry, self._gathering()
        if inquiry.has_subject:
            words = self._query(without_mentions(inquiry.words))
            sides = [Search(words, gathering.rows(self._book.layout.of_span(p))) for p in inquiry.places]
            gathering.search(self._engine, Search(words, gathering.rows(self._within)), sides)
            return Found(gathering.reading())
        readings = [self._sample_of(place) for place in inquiry.places]
        return Found(
            Reading(
                [reading.excerpts[0] for reading in reversed(readings) if reading.excerpts],
                [quote for reading in readings for quote in reading.quotes],
                [sentence for reading in readings for sentence in reading.sentences],
            )
        )

    def _sample_of(self, place: Span) -> Reading:
        """Its most telling sentences, as one excerpt."""
        keys = key_sentences(self._book, place)
        chars = self._budget.evidence_tokens * self._book.chars_per_token / len(self._inquiry.places)
        read = sorted(leading(keys, chars))
        joined = " ".join(sentence.text for sentence in read)
        return Reading(
            [Excerpt(first.label, place.title or "", joined) for first in read[:1]], keys[:1], read
        )

    def _in_conversation(self) -> Found:
        """A follow-up need not look like one, so some room goes to a search with the conversation."""
        words, gathering = self._inquiry.words, self._gathering()
        sureness = self._search(gathering, words, sides_of(words), share=1 - _LAST_QUOTES_SHARE)
        if sureness < Sureness.CLEAR:
            return replace(self._following(), sureness=sureness)
        in_full = threads.in_full(words, self._inquiry.history)
        gathering.take_best(self._engine, Search(self._query(in_full), gathering.rows(self._within)))
        return Found(gathering.reading())

    def _following(self) -> Found:
        inquiry, gathering = self._inquiry, self._gathering()
        words, last = inquiry.words, threads.last_quotes(inquiry.history)
        in_full = threads.in_full(words, inquiry.history)
        if asks_again(words) and last:
            gathering.pin(last[:_LAST_QUOTES])
            gathering.take_each(last, 1)
            gathering.take_around(last, 1)
            return Found(gathering.reading())
        self._search(gathering, in_full, [words] if own_terms(words) else [], share=1 - _LAST_QUOTES_SHARE)
        gathering.take_around(last[:_LAST_QUOTES], 1)
        own = set() if points_back(words) else own_terms(self._query(words))
        strays = sum(term in self._book.index.lexical.vocabulary for term in own) < KNOWN_SHARE * len(own)
        return Found(gathering.reading(), Sureness.NOTHING if strays else Sureness.CLEAR, in_full)

    def _gathering(self, tokens: int = 0) -> Gathering:
        exercises = not own_terms(self._inquiry.words).isdisjoint(own_terms("exercise homework"))
        tokens = tokens or self._budget.evidence_tokens
        return Gathering(self._book, self._within, tokens, exercises=exercises and not self._inquiry.selected)

    def _search(self, gathering: Gathering, words: str, sides: Sequence[str], share: float = 1) -> Sureness:
        rows = gathering.rows(self._within)
        shape = shape_of(words)
        single = shape.is_single and not sides
        main = Search(self._query(words), rows, self._points_from.get(shape), one_will_do=single)
        apart = shape is Shape.FACT and len(questions_in(words)) > 1
        others = [Search(self._query(side), rows, _POINTS_FROM[shape] if apart else None) for side in sides]
        gathering.search(self._engine, main, others, share)
        return sureness_of(self._book.index, main.words, gathering.reading().hits)

    def _query(self, words: str) -> str:
        index = self._book.index
        return respelt(subject_in(words), index) if index.language == ENGLISH else words


def key_sentences(book: LoadedBook, span: Span) -> list[Sentence]:
    """The most telling first."""
    sentences = span.without_apparatus(book.contents).sentences(book.index)
    return list(islice(Topics(book.index, sentences, span.title or "").key_sentences(), _KEY_SENTENCES))


def with_lent(found: Found, lent: Sequence[Lent]) -> Found:
    """Other books' passages come just after the best of this one's, so that they are the last to be cut."""
    if not lent:
        return found
    own = found.reading
    excerpts = [Excerpt(each.sentences[0].label, f"from “{each.book_title}”", each.text) for each in lent]
    reading = Reading(
        [*own.excerpts[:1], *excerpts, *own.excerpts[1:]],
        [*own.quotes[:1], *(each.best for each in lent), *own.quotes[1:]],
        [*own.sentences, *(sentence for each in lent for sentence in each.sentences)],
        own.hits,
    )
    return replace(found, reading=reading, sureness=max(found.sureness, Sureness.DOUBTFUL))
