"""Decide what to search for, and how sure search is that the book treats it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import islice

from app.library.kinds import ENGLISH
from app.search.evidence import telling_share
from app.search.index import Sentence
from app.search.key_sentences import Topics, leading
from app.search.passages import Hit, PassageSearch
from app.search.spelling import respelt
from app.tutor.book.items import Item
from app.tutor.book.shelf import LoadedBook
from app.tutor.book.stretches import Stretch
from app.tutor.methods.open import threads
from app.tutor.methods.open.evidence import Excerpt, Gathering, Reading, Search
from app.tutor.question.follow_ups import asks_again, own_terms, points_back
from app.tutor.question.inquiry import Inquiry
from app.tutor.question.shape import Shape, shape_of
from app.tutor.question.sides import questions_in, sides_of
from app.tutor.question.wording import without_mentions

# On the best passage's logit from the reranker, plus this many times its cosine to the question.
_SIMILARITY_WEIGHT = 20.0
# A question that applies the book to the learner's own case can score near 0, so the first is well under it.
_NOTHING_BELOW = -2.0
_DOUBTFUL_BELOW = 6.0
# Where either score is lacking: the share of the question's terms that the book has at all.
_KNOWN_SHARE = 0.5
_RELEVANT_SIMILARITY = 0.35

_LAST_QUOTES = 3
_LAST_QUOTES_SHARE = 0.35
_KEY_SENTENCES = 40


class Sureness(IntEnum):
    NOTHING = 0
    DOUBTFUL = 1
    CLEAR = 2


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

    def __init__(self, engine: PassageSearch, book: LoadedBook, inquiry: Inquiry, budget_tokens: int) -> None:
        self._engine, self._book, self._inquiry, self._budget_tokens = engine, book, inquiry, budget_tokens
        self._within = book.layout.of_stretch(inquiry.stretch)

    def find(self) -> Found:
        inquiry = self._inquiry
        if inquiry.selected:
            return self._about_selection()
        if inquiry.places:
            return self._in_places()
        if choice := inquiry.choice:
            return self.searched(choice.stem, [f"{choice.stem} {option}" for option in choice.options])
        if inquiry.thread:
            return self._following()
        if not any(turn.found for turn in inquiry.history):
            return self.searched(inquiry.words, sides_of(inquiry.words))
        return self._in_conversation()

    def searched(self, words: str, sides: Sequence[str] = ()) -> Found:
        gathering = self._gathering()
        self._search(gathering, words, sides)
        reading = gathering.reading()
        return Found(reading, self._sureness(self._respelt(words), reading.hits))

    def around(self, quotes: Sequence[Sentence]) -> Found:
        gathering = self._gathering()
        gathering.pin(quotes)
        gathering.take_around(quotes, 1)
        return Found(gathering.reading())

    def everything(self) -> list[Sentence]:
        """In scope, that can be evidence."""
        pieces = (self._book.layout.pieces[n] for n in self._within)
        return [piece.quote for piece in pieces if not piece.exercise]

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
            words = self._respelt(without_mentions(inquiry.words))
            sides = [Search(words, gathering.rows(self._book.layout.of_stretch(p))) for p in inquiry.places]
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

    def _sample_of(self, place: Stretch) -> Reading:
        """Its most telling sentences, as one excerpt."""
        keys = key_sentences(self._book, place)
        chars = self._budget_tokens * self._book.chars_per_token / len(self._inquiry.places)
        read = sorted(leading(keys, chars))
        joined = " ".join(sentence.text for sentence in read)
        return Reading(
            [Excerpt(first.label, place.title or "", joined) for first in read[:1]], keys[:1], read
        )

    def _in_conversation(self) -> Found:
        """A follow-up need not look like one, so some room goes to a search with the conversation."""
        words, gathering = self._inquiry.words, self._gathering()
        self._search(gathering, words, sides_of(words), share=1 - _LAST_QUOTES_SHARE)
        if (sureness := self._sureness(self._respelt(words), gathering.reading().hits)) < Sureness.CLEAR:
            return replace(self._following(), sureness=sureness)
        in_full = threads.in_full(words, self._inquiry.history)
        gathering.take_best(self._engine, Search(self._respelt(in_full), gathering.rows(self._within)))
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
        own = set() if points_back(words) else own_terms(self._respelt(words))
        strays = sum(term in self._book.index.lexical.vocabulary for term in own) < _KNOWN_SHARE * len(own)
        return Found(gathering.reading(), Sureness.NOTHING if strays else Sureness.CLEAR, in_full)

    def _gathering(self) -> Gathering:
        exercises = not own_terms(self._inquiry.words).isdisjoint(own_terms("exercise homework"))
        return Gathering(
            self._book, self._within, self._budget_tokens, exercises=exercises and not self._inquiry.selected
        )

    def _search(self, gathering: Gathering, words: str, sides: Sequence[str], share: float = 1) -> None:
        rows = gathering.rows(self._within)
        shape = shape_of(words)
        main = Search(self._respelt(words), rows, shape in (Shape.FACT, Shape.THING), shape is Shape.SURVEY)
        apart = shape is Shape.FACT and len(questions_in(words)) > 1
        others = [Search(self._respelt(side), rows, apart) for side in sides]
        gathering.search(self._engine, main, others, share)

    def _respelt(self, words: str) -> str:
        return respelt(words, self._book.index) if self._book.index.language == ENGLISH else words

    def _sureness(self, words: str, hits: list[Hit]) -> Sureness:
        relevances = [hit.relevance for hit in hits if hit.relevance is not None]
        similarities = [hit.similarity for hit in hits if hit.similarity is not None]
        if relevances and similarities:
            score = max(relevances) + _SIMILARITY_WEIGHT * max(similarities)
            return Sureness((score >= _NOTHING_BELOW) + (score >= _DOUBTFUL_BELOW))
        index = self._book.index
        known = telling_share(index, words, index.lexical.vocabulary)
        alike = max(similarities, default=0) >= _RELEVANT_SIMILARITY or max(relevances, default=-1) > 0
        return Sureness(bool(hits) * ((known > 0 or alike) + (known >= _KNOWN_SHARE and alike)))


def key_sentences(book: LoadedBook, stretch: Stretch) -> list[Sentence]:
    """The most telling first."""
    sentences = stretch.without_apparatus(book.contents).sentences(book.index)
    return list(islice(Topics(book.index, sentences, stretch.title or "").key_sentences(), _KEY_SENTENCES))
