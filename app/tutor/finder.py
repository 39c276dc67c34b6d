"""Retrieve: decide what to search for, given the question and the conversation."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from app.books.items import Item
from app.books.key_sentences import Topics
from app.books.spans import Span
from app.index.book_index import Sentence
from app.library.kinds import ENGLISH
from app.retrieval.confidence import KNOWN_SHARE, Confidence
from app.retrieval.evidence import PINNED, Candidate, Evidence
from app.retrieval.gathering import Gathering, Query
from app.retrieval.search import OPTION, STEM, SUB_QUERY, SURVEY, PassageSearch
from app.retrieval.spelling import respelt
from app.tutor.query.follow_ups import own_terms, points_back, stands_alone
from app.tutor.query.intent import subject_of
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.pasted import MultipleChoice
from app.tutor.query.references import without_mentions
from app.tutor.query.rewriting import last_quotes, rewritten
from app.tutor.query.shape import (
    Shape,
    questions_in,
    shape_of,
    speaks_of_the_book,
    sub_queries_of,
    without_the_book,
)

_LAST_QUOTES = 3
# Of the budget: for what surrounds a selection, or what a conversation has been about.
_BACKGROUND_SHARE = 0.35
_KEY_SENTENCES = 40


class Finder:
    """For one question. Its searches run models, and so block."""

    def __init__(self, search: PassageSearch, query: ParsedQuery) -> None:
        self._search, self._query, self._book = search, query, query.book
        self._within = query.book.layout.of_span(query.span)

    def find(self) -> Evidence:
        """The question's evidence, with any passages that other books have lent."""
        evidence, lent = self._own(), self._query.lent
        if not lent:
            return evidence
        quotes = [*evidence.quotes[:1], *(each.best for each in lent), *evidence.quotes[1:]]
        confidence = max(evidence.confidence, Confidence.DOUBTFUL)
        return replace(evidence, quotes=quotes, confidence=confidence, key_words="", cell=None, lent=lent)

    def searched(self, words: str, sub_queries: Sequence[str] = ()) -> Evidence:
        gathering = self._gathering()
        return gathering.evidence(self._search_in(gathering, words, sub_queries))

    def around(self, quotes: Sequence[Sentence]) -> Evidence:
        """These quotes and their passages, without a search."""
        gathering = self._gathering()
        gathering.pin(quotes)
        gathering.offer_passages_of(quotes)
        return gathering.evidence()

    def part(self) -> Span | None:
        """The part that was named, or else the one that treats the subject, or else the one that is open."""
        query, contents = self._query, self._book.contents
        if query.named:
            return query.named[0]
        if own_terms(query.topic):
            if entry := contents.titled(query.topic, exactly=False):
                return Span.of_entry(entry)
            if not ((found := self.searched(query.topic)).confidence and found.quotes):
                return None
            entry = contents.topic_at(found.quotes[0].page, found.quotes[0].start)
            return Span.of_entry(entry) if entry else Span.of_pages(found.quotes[:1])
        if (
            (page := query.question.page)
            and not query.question.scope
            and (entry := contents.at(page, query.question.offset, "chapter"))
        ):
            return Span.of_entry(entry)
        return query.span.without_apparatus(contents)

    def whole(self, pieces: Sequence[int]) -> Evidence:
        """All of these pieces, with the most telling as the quotes."""
        sentences = [self._book.layout.pieces[n].quote for n in pieces]
        telling = islice(Topics(self._book.index, sentences).key_sentences(), _LAST_QUOTES)
        return Evidence(self._book, [Candidate(pieces, PINNED)], list(telling))

    def again(self) -> Evidence:
        """What the last answer rested on. If it cited nothing, the conversation's subject is searched for."""
        if not (last := list(filter(self._query.span.holds, last_quotes(self._query.history)))):
            return self._following()
        gathering = self._gathering()
        gathering.pin(last[:_LAST_QUOTES])
        gathering.offer_each(last)
        gathering.offer_passages_of(last)
        return gathering.evidence()

    def key_sentences(self, span: Span) -> list[Sentence]:
        """A span's most telling sentences, best first."""
        index = self._book.index
        sentences = span.without_apparatus(self._book.contents).sentences(index)
        return list(islice(Topics(index, sentences, span.title or "").key_sentences(), _KEY_SENTENCES))

    def _own(self) -> Evidence:
        query = self._query
        if query.selected:
            return self._about_selection()
        if query.is_request and query.named and not own_terms(subject_of(query.topic)):
            return self._overview(query.named)
        if query.topic:
            return self.searched(query.topic + f". {query.words}" * (query.kind == "feedback"))
        if query.places:
            return self._in_places() if query.has_subject else self._overview(query.places)
        if query.choice:
            return self._for_choice(query.choice)
        if query.gapped:
            return self.searched(query.gapped)
        if query.restated and query.history and not stands_alone(query.question.question):
            return self._carrying_on()
        if query.follows is not None:
            return self._following() if own_terms(query.words) else self.again()
        if shape_of(query.words) is Shape.SURVEY:
            gathering = self._gathering()
            rows = gathering.rows(self._within)
            return gathering.survey(Query(self._searchable(query.words), rows, SURVEY))
        if any(turn.found for turn in query.history) and not query.restated:
            return self._in_conversation()
        return self.searched(query.words, sub_queries_of(query.words))

    def _about_selection(self) -> Evidence:
        query, gathering = self._query, self._gathering()
        gathering.pin(query.selected)
        gathering.offer_neighbours(query.selected, _BACKGROUND_SHARE)
        own = Item.removed_from(query.words) if query.has_subject else ""
        self._search_in(gathering, " ".join([own, *(quote.text for quote in query.selected)]), [])
        return gathering.evidence()

    def _in_places(self) -> Evidence:
        gathering, words = self._gathering(), self._searchable(without_mentions(self._query.words))
        in_each = [
            Query(words, gathering.rows(self._book.layout.of_span(place)), SUB_QUERY)
            for place in self._query.places
        ]
        gathering.search(Query(words, gathering.rows(self._within)), in_each)
        return gathering.evidence()

    def _overview(self, places: Sequence[Span]) -> Evidence:
        """There is no subject to search for, so each place gives its most telling sentences in turn."""
        keys = [self.key_sentences(place) for place in places]
        in_turn = filter(None, chain(*zip_longest(*keys)))
        candidates = [Candidate(self._book.layout.of_sentence(key), 1) for key in in_turn]
        return Evidence(self._book, candidates, [own[0] for own in keys if own], compared=places)

    def _for_choice(self, choice: MultipleChoice) -> Evidence:
        gathering = self._gathering()
        rows, options = gathering.rows(self._within), (f"{choice.stem} {each}" for each in choice.options)
        stem = Query(self._searchable(choice.stem), rows, STEM)
        confidence = gathering.search(stem, [Query(self._searchable(each), rows, OPTION) for each in options])
        # In "Which of these does the book come to first?", only the options have a subject.
        if confidence is Confidence.NONE and speaks_of_the_book(choice.stem):
            return self.searched(" ".join(choice.options), choice.options)
        return gathering.evidence(confidence)

    def _in_conversation(self) -> Evidence:
        """A follow-up need not look like one, so some room goes to a search with the conversation."""
        words, gathering = self._query.words, self._gathering()
        confidence = self._search_in(gathering, words, sub_queries_of(words), 1 - _BACKGROUND_SHARE)
        if confidence < Confidence.CLEAR:
            return replace(self._following(), confidence=confidence)
        in_full = self._searchable(rewritten(words, self._query.history))
        gathering.offer_best(Query(in_full, gathering.rows(self._within), SUB_QUERY))
        return gathering.evidence()

    def _carrying_on(self) -> Evidence:
        """A follow-up that the decoder has restated. Some room is kept for what the last reply rested on."""
        words, gathering = self._query.words, self._gathering()
        confidence = self._search_in(gathering, words, sub_queries_of(words), 1 - _BACKGROUND_SHARE)
        gathering.offer_passages_of(last_quotes(self._query.history)[:_LAST_QUOTES])
        return replace(gathering.evidence(confidence), from_conversation=True)

    def _following(self) -> Evidence:
        words, history, gathering = self._query.words, self._query.history, self._gathering()
        as_asked = [words] if own_terms(words) else []
        self._search_in(gathering, rewritten(words, history), as_asked, 1 - _BACKGROUND_SHARE)
        gathering.offer_passages_of(last_quotes(history)[:_LAST_QUOTES])
        own = set() if points_back(words) else own_terms(self._searchable(words))
        strays = sum(term in self._book.index.lexical.vocabulary for term in own) < KNOWN_SHARE * len(own)
        evidence = gathering.evidence(Confidence.NONE if strays else Confidence.CLEAR)
        return replace(evidence, from_conversation=True)

    def _gathering(self) -> Gathering:
        asks_of_exercises = not own_terms(self._query.words).isdisjoint(own_terms("exercise homework"))
        exercises = asks_of_exercises and not self._query.selected
        return Gathering(self._search, self._book, self._within, exercises=exercises)

    def _search_in(
        self, gathering: Gathering, words: str, sub_queries: Sequence[str], share: float = 1
    ) -> Confidence:
        rows, shape = gathering.rows(self._within), shape_of(words)
        one_will_do = shape.is_single and not sub_queries
        main = Query(self._searchable(words), rows, extracts=shape.is_single, one_will_do=one_will_do)
        several_facts = shape is Shape.FACT and len(questions_in(words)) > 1
        others = [Query(self._searchable(each), rows, SUB_QUERY, several_facts) for each in sub_queries]
        return gathering.search(main, others, share)

    def _searchable(self, words: str) -> str:
        index = self._book.index
        return respelt(without_the_book(words), index) if index.language == ENGLISH else words


class GuardedFinder(Finder):
    """For a study aid. It finds nothing that would give away a key of the learner's homework."""

    def find(self) -> Evidence:
        return self._shown(self._own())

    def searched(self, words: str, sub_queries: Sequence[str] = ()) -> Evidence:
        return self._shown(super().searched(words, sub_queries), words)

    def around(self, quotes: Sequence[Sentence]) -> Evidence:
        return self._shown(super().around(quotes))

    def whole(self, pieces: Sequence[int]) -> Evidence:
        shown = [n for n in pieces if self._may_show(self._book.layout.pieces[n].quote)]
        return replace(super().whole(shown), withholds=True)

    def key_sentences(self, span: Span) -> list[Sentence]:
        return [sentence for sentence in super().key_sentences(span) if self._may_show(sentence)]

    def _for_choice(self, choice: MultipleChoice) -> Evidence:
        return self._shown(super()._for_choice(choice), choice.stem)

    def _may_show(self, sentence: Sentence, asked: str = "") -> bool:
        keys, defined = self._query.guidance.closed_keys, self._book.terms_in(Span.of_sentence(sentence))
        return not (keys.hides(sentence, asked) or any(map(keys.hides_term, defined)))

    def _shown(self, evidence: Evidence, asked: str = "") -> Evidence:
        def shown(pieces: Sequence[int]) -> list[int]:
            return [n for n in pieces if self._may_show(self._book.layout.pieces[n].quote, asked)]

        return replace(
            evidence,
            candidates=[Candidate(shown(pieces), share) for pieces, share in evidence.candidates],
            quotes=[quote for quote in evidence.quotes if self._may_show(quote, asked)],
            passages={hit: own for hit, pieces in evidence.passages.items() if (own := shown(pieces))},
            key_words="",
            cell=None,
            withholds=True,
        )
