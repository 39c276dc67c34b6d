"""Search is what a learner waits for, so the work that it gives its models is counted."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.index.book_index import BookIndex
from app.index.words import terms
from app.retrieval.confidence import Confidence
from app.retrieval.gathering import Gathering
from app.retrieval.search import PassageSearch
from app.tutor.finder import Finder
from tests import books
from tests.indexes import Models, book_of, index_of
from tests.tutor.asking import parsed

WHY = f"Explain the height of the lighthouse on {books.island(17)}."


class Counted(Models):
    """Keeps the texts of each call."""

    def __init__(self, relevant_word=""):
        super().__init__(relevant_word)
        self.calls = []

    def embed(self, texts):
        self.calls.append(texts)
        return super().embed(texts)

    def score(self, query, texts):
        self.calls.append(texts)
        return super().score(query, texts)


class LateFinder(Counted):
    """Finds relevant only the tenth passage that it is given."""

    def score(self, query, texts):
        first = sum(map(len, self.calls))
        return np.where(np.arange(first, first + len(super().score(query, texts))) == 9, 9.0, -11.0)


@pytest.fixture(scope="module")
def book():
    return book_of("Lighthouses", [books.page_text(page) for page in range(1, 41)], dense=True)


def found(book, question, reranker, embedder=None):
    return Finder(PassageSearch(embedder or Counted(), reranker, None), parsed(question, book=book)).find()


def test_half_of_the_passages_are_reranked_and_the_rest_are_still_evidence(book):
    evidence = found(book, WHY, reranker := Counted("lighthouse"))
    assert [len(texts) for texts in reranker.calls] == [8, 8]  # passages, then sentences
    assert (evidence.quotes[0].text, len(evidence.passages)) == (books.fact(17), 16)


def test_reranking_goes_on_until_something_is_relevant(book):
    evidence = found(book, WHY, late := LateFinder())
    assert [len(texts) for texts in late.calls[:-1]] == [8, 4]
    assert (next(iter(evidence.passages)).relevance, evidence.confidence) == (9, Confidence.CLEAR)
    found(book, WHY, never := Counted("no such word"))
    assert sum(map(len, never.calls[:-1])) == 16


def test_options_are_embedded_together_and_each_is_quoted_without_the_reranker(book):
    pages, embedder, reranker = (5, 17, 23, 31), Counted(), Counted("lighthouse")
    options = (f"{letter}. {books.island(page)}" for letter, page in zip("ABCD", pages, strict=True))
    evidence = found(book, "\n".join(["Which has the tallest lighthouse?", *options]), reranker, embedder)
    assert [len(texts) for texts in embedder.calls] == [5]
    assert [len(texts) for texts in reranker.calls] == [4, 4]
    assert {books.fact(page) for page in pages} <= {quote.text for quote in evidence.quotes}


def test_a_book_is_sifted_for_asides_once(book, monkeypatch):
    everything = range(len(book.layout.pieces))
    rows = Gathering(None, book, everything).rows(everything)
    monkeypatch.delattr(BookIndex, "is_aside")
    assert Gathering(None, book, everything).rows(everything) == rows


ROWS = st.integers(0, 11)


@given(st.frozensets(ROWS), st.frozensets(ROWS), ROWS, ROWS, st.booleans())
def test_a_run_loses_its_listings_and_keeps_exercises_only_if_asked(listings, exercises, first, stop, wanted):
    index = replace(index_of(["The keeper rowed out at dawn."] * 12), exercises=exercises)
    for row in listings:
        index.passages[row].listing = True
    left_out = listings - exercises if wanted else listings | exercises
    run = range(first, stop)
    assert index.without_asides(run, exercises=wanted) == [row for row in run if row not in left_out]


def test_changing_the_terms_of_a_text_does_not_change_them_for_the_next_caller():
    terms("tall lighthouses").clear()
    assert terms("tall lighthouses") == ["tall", "lighthous"]
