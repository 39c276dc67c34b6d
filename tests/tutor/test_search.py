from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.index.lexical import LexicalIndex
from app.retrieval.confidence import Confidence
from app.retrieval.search import PassageSearch
from app.retrieval.spelling import respelt
from app.tutor.finder import Finder
from tests import books
from tests.indexes import Figures, Models, book_of, index_of
from tests.tutor.asking import parsed

EVERY_PAGE = range(1, 31)


def evidence_in(book, query, relevant_word, pages=EVERY_PAGE, extractor=None):
    search = PassageSearch(Models(""), Models(relevant_word), extractor)
    return Finder(search, parsed(query, book=book, scope={"pages": (pages[0], pages[-1])})).find()


def find(book, query, relevant_word, pages=EVERY_PAGE):
    evidence = evidence_in(book, query, relevant_word, pages)
    return evidence.quotes if evidence.confidence else []


def book_in(texts, **options):
    return book_of("Lighthouses", texts, **options)


@pytest.fixture(scope="module")
def texts():
    return [books.page_text(page) for page in range(1, 30)] + ["A canoe lay upside down on the shingle."]


def test_the_best_quote_is_a_span_of_its_page(texts):
    best, *_ = find(book_in(texts), books.question(17), "lighthouse")
    assert (best.page, best.label, best.text) == (17, "p17", books.fact(17))
    assert texts[16][best.start : best.end] == best.text


def test_evidence_stays_within_the_scope(texts):
    quotes = find(book_in(texts), books.question(17), "lighthouse", range(3, 12))
    assert quotes
    assert all(3 <= quote.page < 12 for quote in quotes)


def test_dense_search_finds_what_shares_no_word(texts):
    assert find(book_in(texts), "watercraft", "canoe") == []
    assert find(book_in(texts, dense=True), "watercraft", "canoe")[0].page == 30


def test_a_stray_shared_word_leaves_search_in_doubt_and_none_leaves_it_nothing(texts):
    questions = (books.question(4), "Who won the winter football championship?", "Who invented football?")
    book = book_in(texts)
    confidences = [evidence_in(book, q, "lighthouse" if "tall" in q else "?").confidence for q in questions]
    assert confidences == [Confidence.CLEAR, Confidence.DOUBTFUL, Confidence.NONE]


def test_the_english_models_have_no_say_in_a_book_of_another_language(texts):
    book = book_in([*texts[:28], "灯台は島の北にあります。", texts[29]], dense=True)
    book = replace(book, index=replace(book.index, language="ja", embedder=Models("")))
    assert [find(book, words, "lighthouse")[0].page for words in ("灯台は島のどこ", "watercraft")] == [29, 30]


def test_keywords_ignore_case_accents_and_endings():
    scores = LexicalIndex.build(["The CAFÉS were opening", "?!", "other"]).scores("cafe opens")
    assert list(scores > 0) == [True, False, False]
    assert not LexicalIndex.build(["?!"]).scores("what is it").any()


def test_a_passage_is_found_by_a_name_that_only_its_neighbour_gives():
    filler = " ".join(books.FILLER)
    pages = [filler] * 120
    pages[::10] = [f"She hid the key under a stone. {filler}"] * 12
    pages[99] = f"Marta came home. {filler}"
    assert find(book_in(pages), "Where did Marta hide the key?", "hid the key", range(1, 121))[0].page == 101


def test_the_extractor_names_the_answer_and_reading_stops_once_it_is_sure(texts):
    question = f"What height is the lighthouse on {books.island(17)}?"
    book, sure, unsure = book_in(texts), Figures(), Figures(lead=-20)
    evidence, doubted = (evidence_in(book, question, "lighthouse", extractor=e) for e in (sure, unsure))
    assert ([quote.text for quote in evidence.quotes], evidence.key_words) == ([books.fact(17)], "37 metres")
    assert (doubted.quotes[0].text, doubted.key_words) == (books.fact(17), "")
    assert len(sure.read) < len(unsure.read)


def test_one_wrong_letter_in_a_short_stem_is_mended():
    assert respelt("What is the varience?", index_of(["The variance is small."])) == "What is the variance?"


def test_a_formula_that_is_typed_flat_is_searched_for_as_the_book_prints_it():
    index = index_of(["Tides turn.", "Glucose is C₆H₁₂O₆.", "Take the A4 road."])
    assert respelt("Is C6H12O6 or CO2 on the A4?", index) == "Is C₆H₁₂O₆ or CO2 on the A4?"


def test_a_slip_of_the_finger_is_mended_and_another_word_is_not(texts):
    question = "How tall is the lighthuose or lightouse by the warehouse?"
    assert respelt(question, index_of(texts)) == question.replace("lightouse", "lighthouse").replace(
        "huose", "house"
    )


@given(st.lists(st.integers(0, 40), min_size=1, max_size=4).filter(any), st.data())
def test_the_passages_between_two_sentences_are_those_that_hold_any_of_that_text(counts, data):
    index = index_of(["The keeper rowed out to the lighthouse at dawn. " * count for count in counts])
    held = [(sentence, row) for row in range(len(index.passages)) for sentence in index.sentences(row)]
    first, last = sorted(data.draw(st.sampled_from(held))[0] for _ in range(2))
    assert list(index.rows_between(first, last)) == sorted({row for s, row in held if first <= s <= last})
