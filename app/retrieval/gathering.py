"""Turn search's hits into evidence: whole passages first, and no piece that makes no sense alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest

from app.books.layout import Kind
from app.books.shelf import LoadedBook
from app.index.book_index import Sentence
from app.index.words import overlap, terms
from app.library.kinds import ENGLISH
from app.retrieval.cells import Cell, cell_asked
from app.retrieval.confidence import Confidence, confidence_of
from app.retrieval.evidence import PINNED, Candidate, Evidence
from app.retrieval.extraction import best_extract
from app.retrieval.search import Hit, PassageSearch, Query

__all__ = ["Gathering", "Query"]

_FIRST_QUOTES = 3
_NEAR_PIECES = 5
# What is left goes to single sentences from further passages.
_WHOLE_PASSAGES_SHARE = 0.8
# In the reranker's logits. A passage this far behind the best is more likely to mislead than to help.
_MOST_SHORTFALL = 12.0
_PASSAGE_WEIGHT = 0.5
# For a sentence that has all of a query's terms, in choosing those that the reranker reads.
_BEARING_WEIGHT = 10.0
# In UTF-8, so that a sentence in ideographs, which says more in fewer characters, is not too short.
_SHORTEST_QUOTE_BYTES = 25

_SURVEY_SENTENCES_EACH = 2
# A survey's best passage is read whole, since an author often gathers a subject in one place.
_SURVEY_WHOLE_SHARE = 0.25


class Gathering:
    """Builds one question's `Evidence`. What is offered first counts as best.

    A `share` is how far the budget may have been filled, once what is offered has been taken.
    """

    def __init__(
        self, search: PassageSearch, book: LoadedBook, within: range, *, exercises: bool = False
    ) -> None:
        """`within` are the pieces in scope. Exercises are left out unless `exercises`, or they are pinned."""
        self._search, self._book, self._layout = search, book, book.layout
        self._within, self._exercises = within, exercises
        self._candidates: list[Candidate] = []
        self._quoted: list[int] = []
        self._query = ""
        self._hits: list[Hit] = []
        self._key_words: list[str] = []
        self._cell: Cell | None = None

    def evidence(self, confidence: Confidence = Confidence.CLEAR) -> Evidence:
        quotes = [self._layout.pieces[n].quote for n in dict.fromkeys(self._quoted)]
        return Evidence(
            self._book,
            tuple(self._candidates),
            quotes,
            confidence,
            self._query,
            {hit: pieces for hit in self._hits if (pieces := self._completed(self._pieces(hit.row)))},
            "; ".join(self._key_words),
            self._cell if len(quotes) == 1 else None,
        )

    def rows(self, pieces: range) -> Sequence[int]:
        """The passages that can be evidence, of those that touch these pieces."""
        if not pieces:
            return []
        index, first, last = self._book.index, *(self._layout.pieces[pieces[n]].quote for n in (0, -1))
        rows = index.rows_between(first, last)
        return index.without_asides(rows, exercises=self._exercises) or rows

    def pin(self, quotes: Iterable[Sentence]) -> None:
        """Quote these, and have them read whatever they cost."""
        pieces = [n for quote in quotes for n in self._layout.of_sentence(quote)]
        self._candidates.append(Candidate(pieces, PINNED))
        self._quoted += pieces

    def offer_each(self, quotes: Iterable[Sentence]) -> None:
        for quote in quotes:
            self._offer(self._layout.of_sentence(quote), 1)

    def offer_passages_of(self, quotes: Iterable[Sentence]) -> None:
        for quote in quotes:
            for row in self.rows(self._layout.of_sentence(quote)):
                self._offer(self._pieces(row), 1)

    def offer_neighbours(self, run: Sequence[Sentence], share: float) -> None:
        """What leads up to a run of sentences and what follows it, the nearest first."""
        first, last = self._layout.of_sentence(run[0]), self._layout.of_sentence(run[-1])
        for distance in range(_NEAR_PIECES):
            self._offer([first.start - 1 - distance, last.stop + distance], share)

    def offer_best(self, query: Query) -> None:
        """A query's best passages, for whatever room is left."""
        for hit in self._ranked(query)[0]:
            self._offer(self._pieces(hit.row), 1)

    def search(self, main: Query, sub_queries: Sequence[Query] = (), share: float = 1) -> Confidence:
        """Adds what is found to the evidence, and returns how sure it is that the book answers `main`.

        Each sub-query gets its best passage read before the main query gets its second.
        """
        self._query, (self._hits, *sub_hits) = main.words, self._ranked(main, *sub_queries)
        hits = [hit for hit in self._hits if hit.score >= self._hits[0].score - _MOST_SHORTFALL]
        sub_hits = [found[:2] for found in sub_hits]
        firsts, seconds = ([found[n] for found in sub_hits if found[n:]] for n in (0, 1))
        order = [*hits[:1], *firsts, *hits[1:2], *filter(None, chain(*zip_longest(hits[2:], seconds)))]

        asked_apart = any(query.extracts for query in sub_queries)
        if not asked_apart and (sub_queries or not self._quote_answer(main, hits[:_FIRST_QUOTES])):
            self._quoted += self._best_pieces(main, hits[:_FIRST_QUOTES])[: 1 if firsts else _FIRST_QUOTES]
        for query, found in zip(sub_queries, sub_hits, strict=True):
            if not self._quote_answer(query, found):
                self._quoted += self._best_pieces(query, found[:1])[:1]
        passages = [self._pieces(row) for row in dict.fromkeys(hit.row for hit in order)]
        for pieces in passages:
            self._offer(pieces, share * _WHOLE_PASSAGES_SHARE)
        for pieces in passages:
            by_overlap = sorted(pieces, key=lambda n: -overlap(main.words, self._text(n)))
            self._offer(by_overlap[:1], share)
        for row in (hit.row + step for hit in hits[:2] for step in (1, -1)):
            if row in main.rows:
                self._offer(self._pieces(row), share)
        return confidence_of(self._book.index, main.words, self._hits)

    def survey(self, query: Query) -> Evidence:
        """For a question about the whole book: a little from each place that treats its subject."""
        index, layout, bearing = self._book.index, self._layout, partial(self._bearing, query)
        self._query, self._hits = query.words, self._ranked(query)[0]
        whole = self._pieces(self._hits[0].row) if self._hits else []
        self._offer(whole, _SURVEY_WHOLE_SHARE)
        for hit in self._hits:
            prose = [n for n in self._pieces(hit.row) if layout.pieces[n].kind is not Kind.DISPLAY]
            best = sorted(filter(self._is_quotable, prose), key=bearing, reverse=True)
            self._offer(best[:_SURVEY_SENTENCES_EACH], 1)
            self._quoted += filter(bearing, best[:1])
        self._quoted = list(dict.fromkeys(self._quoted or whole))[:_FIRST_QUOTES]
        return replace(self.evidence(confidence_of(index, query.words, self._hits)), is_survey=True)

    def _ranked(self, *queries: Query) -> list[list[Hit]]:
        return self._search.hits_for_each(self._book.index, queries, self._passage_text)

    def _quote_answer(self, query: Query, hits: Sequence[Hit]) -> bool:
        """Quote the row or the sentence that answers outright, and return whether there is one."""
        if self._quote_cell(query, hits):
            return True
        index, extractor = self._book.index, self._search.extractor
        if not (hits and query.extracts and extractor and index.language == ENGLISH):
            return False
        first, last = (self._layout.pieces[self._within[n]].quote.page for n in (0, -1))
        scores = {hit.row: hit.score for hit in hits}
        found = best_extract(extractor, index, query.words, scores, range(first, last + 1))
        if found is None or found.score < 0:
            return False
        pieces = [n for n in self._layout.of_sentence(found.sentence) if self._may_read(n)]
        if pieces := [n for n in pieces if found.words in self._text(n)][:1] or pieces:
            self._key_words.append(found.words)
            self._quoted += pieces
            self.offer_passages_of([found.sentence])
        return bool(pieces)

    def _quote_cell(self, query: Query, hits: Sequence[Hit]) -> bool:
        """Rows look alike to the reranker, so all that were found are looked through."""
        found = (n for hit in (*hits, *self._hits) if hit.row in query.rows for n in self._pieces(hit.row))
        rows = {quote: n for n in found if (quote := self._layout.pieces[n].quote).header}
        if (cell := cell_asked(query.words, rows)) is None:
            return False
        is_sure = cell.text is not None and query.extracts
        if not (is_sure or (hits and rows[cell.row] in self._pieces(hits[0].row))):
            return False
        self._key_words += [cell.text] if cell.text else []
        self._cell = cell if is_sure else None
        self._quoted.append(rows[cell.row])
        self._offer([rows[cell.row]], PINNED)
        return True

    def _best_pieces(self, query: Query, hits: Sequence[Hit]) -> list[int]:
        """Best first. The reranker reads only those that the query's terms and their passages favour."""
        index = self._book.index
        priors = {n: _PASSAGE_WEIGHT * hit.score for hit in hits for n in self._pieces(hit.row)}
        telling = [n for n in priors if self._is_quotable(n)] or list(priors)
        if index.language == ENGLISH:
            telling.sort(key=lambda n: -priors[n] - _BEARING_WEIGHT * self._bearing(query, n))
            if not query.depth.reranked:
                return telling
            telling = telling[: query.depth.reranked]
        own = self._search.sentence_scores(
            index, query.words, [self._layout.pieces[n].quote.as_read for n in telling]
        )
        scores = {n: score + priors[n] for n, score in zip(telling, own, strict=True)}
        return sorted(scores, key=lambda n: -scores[n])

    def _bearing(self, query: Query, piece: int) -> float:
        read = self._layout.pieces[piece].quote.as_read
        return self._book.index.lexical.share_present(query.words, terms(read))

    def _offer(self, pieces: Iterable[int], share: float) -> None:
        self._candidates.append(Candidate(self._completed(pieces), share))

    def _completed(self, pieces: Iterable[int]) -> list[int]:
        return [n for n in sorted(self._layout.completed(pieces)) if self._may_read(n)]

    def _pieces(self, row: int) -> list[int]:
        """The pieces of a passage that may be read."""
        return [n for n in self._layout.of_passage(self._book.index.passages[row]) if self._may_read(n)]

    def _passage_text(self, row: int) -> str:
        """A passage as the reranker reads it: under its section's title, and a row under its header."""
        pieces = self._pieces(row)
        if not pieces:
            return ""
        header = self._layout.pieces[pieces[0]].quote.header
        words = f"{header} {self._layout.text_of(pieces)}".lstrip()
        return f"{self._layout.title_over(pieces[0])}: {words}"

    def _may_read(self, n: int) -> bool:
        return n in self._within and (self._exercises or not self._layout.pieces[n].exercise)

    def _is_quotable(self, n: int) -> bool:
        text = self._layout.pieces[n].quote.as_read
        heads_table = any(row.quote.header == text for row in self._layout.pieces[n + 1 : n + 2])
        is_heading = self._layout.pieces[n].kind is Kind.HEADING or heads_table
        return not is_heading and len(text.encode()) >= _SHORTEST_QUOTE_BYTES and not text.endswith("?")

    def _text(self, n: int) -> str:
        return self._layout.pieces[n].quote.text
