import numpy as np
import pytest

from app.library import text
from app.library.tables import Page, Passage
from app.search.evidence import EvidenceFinder, select
from app.search.index import BookIndex
from app.search.lexical import LexicalIndex
from app.tutor.follow_ups import search_query
from tests import books

EVERY_PAGE = range(1, 31)


class Models:
    """Embeds by whether a text speaks of boats, and finds relevant only texts with the given word."""

    def __init__(self, relevant_word):
        self._word = relevant_word

    def embed(self, texts):
        return np.array([[any(word in t for word in ("canoe", "watercraft"))] for t in texts], np.float32)

    def score(self, _query, texts):
        return np.array([5 if self._word in t else -11 for t in texts], np.float32)


def index_of(texts, *, dense=False):
    pages = [Page(page=n, label=f"p{n}", text=t) for n, t in enumerate(texts, start=1)]
    spans = [(page.page, *span) for page in pages for span in text.passages(page.text)]
    passages = [Passage(page=page, start_offset=start, end_offset=end) for page, start, end in spans]
    corpus = [passage.text_in(pages) for passage in passages]
    return BookIndex(pages, passages, LexicalIndex.build(corpus), Models("").embed(corpus) if dense else None)


def find(index, query, relevant_word, pages=EVERY_PAGE):
    ranked = EvidenceFinder(Models(relevant_word), Models(relevant_word)).rank(index, query, pages)
    return select(index, ranked, pages).quotes


@pytest.fixture(scope="module")
def texts():
    return [books.page_text(page) for page in range(1, 30)] + ["A canoe lay upside down on the shingle."]


def test_the_best_quote_is_a_span_of_its_page(texts):
    best, *_ = find(index_of(texts), books.question(17), "lighthouse")
    assert (best.page, best.label, best.text) == (17, "p17", books.fact(17))
    assert texts[16][best.start : best.end] == best.text


def test_evidence_stays_within_the_scope(texts):
    quotes = find(index_of(texts), books.question(17), "lighthouse", range(3, 12))
    assert quotes
    assert all(3 <= quote.page < 12 for quote in quotes)


def test_dense_search_finds_what_shares_no_word(texts):
    assert find(index_of(texts), "watercraft", "canoe") == []
    assert find(index_of(texts, dense=True), "watercraft", "canoe")[0].page == 30


def test_a_stray_shared_word_is_not_evidence(texts):
    assert find(index_of(texts), "Who won the winter football championship?", "football") == []


def test_shared_words_are_evidence_in_a_language_the_reranker_lacks(texts):
    index = index_of([*texts[:29], "灯台は島の北にあります。"])
    assert find(index, "灯台は島のどこ", "nothing scores")[0].page == 30


def test_a_quote_is_made_whole_across_pages_but_not_beyond_the_scope():
    rest = "lit the lamp as night fell. Then he slept until dawn. Gulls circled the tower."
    index = index_of(["The keeper climbed the stair and", rest])
    opening, ending, leaning, standalone = index.sentences(0) + index.sentences(1)
    both_pages = range(1, 3)
    assert index.made_whole(opening, both_pages) == index.made_whole(ending, both_pages) == [opening, ending]
    assert index.made_whole(leaning, both_pages) == [ending, leaning]
    assert index.made_whole(standalone, both_pages) == [standalone]
    assert index.made_whole(ending, range(2, 3)) == [ending]


def test_keywords_ignore_case_accents_and_endings():
    scores = LexicalIndex.build(["The CAFÉS were opening", "?!", "other"]).scores("cafe opens")
    assert list(scores > 0) == [True, False, False]
    assert not LexicalIndex.build(["?!"]).scores("what is it").any()


@pytest.mark.parametrize(
    ("question", "earlier", "query"),
    [
        ("Why?", [], "Why?"),
        ("Why?", ["Who built the quay?"], "Who built the quay? Why?"),
        ("When did he die?", ["Who built the quay?", "Why?"], "Who built the quay? When did he die?"),
        ("What is tar?", ["Who built the quay?"], "What is tar?"),
    ],
)
def test_only_a_follow_up_borrows_the_last_subject(question, earlier, query):
    assert search_query(question, earlier) == query
