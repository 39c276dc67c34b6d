from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.index.lexical import LexicalIndex
from app.retrieval.evidence import EvidenceFinder, select
from app.retrieval.recall import Thread
from app.retrieval.spelling import respelt
from tests import books
from tests.indexes import Figures, Models, index_of

EVERY_PAGE = range(1, 31)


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


def test_the_english_models_have_no_say_in_a_book_of_another_language(texts):
    index = replace(index_of(texts, dense=True), language="ja", embedder=Models(""))
    assert find(index, "watercraft", "lighthouse")[0].page == 30
    assert find(index, "Who won the winter football championship?", "lighthouse") == []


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


def test_a_passage_is_found_by_a_name_that_only_its_neighbour_gives():
    filler = " ".join(books.FILLER)
    pages = [filler] * 120
    pages[::10] = [f"She hid the key under a stone. {filler}"] * 12
    pages[99] = f"Marta came home. {filler}"
    assert find(index_of(pages), "Where did Marta hide the key?", "hid the key", range(1, 121))[0].page == 101


def test_the_extractor_names_the_answer_and_reading_stops_once_it_is_sure(texts):
    index, sure, unsure = index_of(texts), Figures(), Figures(lead=-20)
    ranked = [
        EvidenceFinder(Models(""), Models("lighthouse"), extractor).rank(
            index, books.question(17), EVERY_PAGE
        )
        for extractor in (sure, unsure)
    ]
    selection = select(index, ranked[0], EVERY_PAGE)
    assert (selection.quotes[0].text, selection.answer) == (books.fact(17), "37 metres")
    assert len(sure.read) < len(unsure.read) == 3


def test_a_doubtful_passage_is_evidence_only_if_it_holds_an_answer(texts):
    class Doubtful(Models):
        def score(self, _query, passages):
            return np.full(len(passages), -2, np.float32)

    def ranked(lead):
        finder = EvidenceFinder(Models(""), Doubtful(""), Figures(lead))
        return finder.rank(index_of(texts), books.question(17), EVERY_PAGE)

    assert ranked(lead=10)
    assert not ranked(lead=-20)


def test_words_that_the_book_never_uses_need_a_sure_answer(texts):
    def ranked(question, lead):
        return EvidenceFinder(Models(""), Models(""), Figures(lead)).rank(
            index_of(texts), question, EVERY_PAGE
        )

    assert not ranked("How tall is the Eiffel tower?", lead=-4)
    assert ranked("How tall is the Eiffel tower?", lead=4)
    assert select(index_of(texts), ranked(books.question(3), lead=-6), EVERY_PAGE).doubtful


def test_one_wrong_letter_in_a_short_stem_is_mended():
    assert respelt("What is the varience?", index_of(["The variance is small."])) == "What is the variance?"


def test_a_slip_of_the_finger_is_mended_and_another_word_is_not(texts):
    question = "How tall is the lighthuose or lightouse by the warehouse?"
    assert respelt(question, index_of(texts)) == question.replace("lightouse", "lighthouse").replace(
        "huose", "house"
    )


def test_all_that_the_decoder_is_shown_is_quoted():
    index = index_of(["The keeper built the tower. It stands 30 metres above the sea. Gulls nest there."])
    page = range(1, 2)
    ranked = EvidenceFinder(Models(""), Models(""), Figures()).rank(index, "How high?", page)
    narrow, wide = select(index, ranked, page), select(index, ranked, page, wide=True)
    assert [quote.text[:9] for quote in narrow.quotes] == ["It stands", "The keepe"]
    assert wide.excerpts == [index.pages[0].text]
    assert len(wide.quotes) == 3


def test_a_follow_up_stays_near_the_last_answer():
    index, question = index_of([books.page_text(1)] * 30), "How tall is the lighthouse?"
    finder = EvidenceFinder(Models(""), Models("lighthouse"))
    for page in (5, 23):
        thread = Thread(question, question, "", page, index.pages[0].text.index("The lighthouse"))
        assert finder.rank(index, "How tall?", EVERY_PAGE, thread)[0].sentence.page == page


@given(st.lists(st.integers(0, 40), min_size=1, max_size=4).filter(any), st.data())
def test_the_passages_between_two_sentences_are_those_that_hold_any_of_that_text(counts, data):
    index = index_of(["The keeper rowed out to the lighthouse at dawn. " * count for count in counts])
    held = [(sentence, row) for row in range(len(index.passages)) for sentence in index.sentences(row)]
    first, last = sorted(data.draw(st.sampled_from(held))[0] for _ in range(2))
    assert list(index.rows_between(first, last)) == sorted({row for s, row in held if first <= s <= last})
