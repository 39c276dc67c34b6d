"""What the decoder is given to read."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.books.exercises import exercise_lines
from app.index.words import overlap
from app.retrieval.confidence import Confidence, confidence_of
from app.retrieval.search import Hit, PassageSearch, Query
from app.tutor.finder import Finder
from app.tutor.prompts import Request, messages
from tests import textbook
from tests.indexes import index_of
from tests.tutor.asking import parsed

BOOK = textbook.loaded()
LAYOUT = BOOK.layout


class SharedWords:
    def score(self, query, texts):
        return np.array([10 * overlap(query, text) - 5 for text in texts], np.float32)


def found(question, extractor=None):
    return Finder(PassageSearch(None, SharedWords(), extractor), parsed(question)).find()


def read(question, budget_tokens=900):
    evidence = found(question)
    return SimpleNamespace(quotes=evidence.quotes, **vars(evidence.packed(budget_tokens)))


def completed(words):
    (piece,) = [n for n, piece in enumerate(LAYOUT.pieces) if words in piece.quote.text]
    return LAYOUT.text_of(LAYOUT.completed([piece]))


@pytest.mark.parametrize(
    ("words", "needs"),
    [
        ("the acidity", ["tests three things", "the depth of", "the fall of"]),
        ("tests three things", ["the depth of", "the fall of"]),
        ("Pippin", ["Variety Young Mature"]),
        ("print(total)", ["found like this", "total = sum(trees)", "adds up every tree"]),
    ],
)
def test_a_piece_comes_with_what_it_cannot_be_read_without(words, needs):
    assert [wanted for wanted in needs if wanted not in completed(words)] == []


def test_a_sentence_of_prose_needs_nothing():
    assert completed("Summer pruning") == "Summer pruning slows it down."


def test_an_exercise_is_no_evidence_though_it_is_the_very_question():
    reading = read("Why do roots rot in clay?")
    assert reading.quotes[0].text == "Clay holds water for too long, so roots rot in it."
    assert not any(
        "Why do roots" in excerpt.text or "Exercises" in excerpt.text for excerpt in reading.excerpts
    )


def test_exercises_are_read_when_they_are_asked_for():
    assert any("nine inches" in excerpt.text for excerpt in read("Is there an exercise on topsoil?").excerpts)


@pytest.mark.parametrize(
    ("lines", "exercises"),
    [
        (["Review Questions", "What is loam?", "2.1 Pruning", "Cut in winter."], {0, 1}),
        (["Problems", "The theory cannot explain drought.", "It is also vague."], set()),
        (
            ["Which of the following is a fruit?", "a. oak", "b. pear", "c. flint", "Pears ripen late."],
            {0, 1, 2, 3},
        ),
        (["How is cider made?", "1. Crush.", "2. Press.", "3. Wait."], set()),
        (["Exercise 4.2. Prune a tree.", "Exercise 4.2 showed how."], {0}),
    ],
)
def test_exercises_are_told_from_text_that_looks_like_them(lines, exercises):
    assert exercise_lines(lines, ()) == exercises


def test_each_side_of_a_comparison_is_quoted():
    quotes = [quote.text for quote in read("What is the difference between loam and pears?", 60).quotes]
    assert any("loam" in quote for quote in quotes)
    assert any("Pears" in quote for quote in quotes)


def test_chapters_that_are_compared_are_each_read_under_their_titles():
    reading = read("Compare chapter 1 with chapter 3")
    assert {excerpt.title for excerpt in reading.excerpts} == {"Chapter 1. Soil", "Chapter 3. Harvest"}
    assert [quote.page for quote in reading.quotes] == [2, 4]


def test_a_survey_reads_a_little_of_each_place_and_the_decoder_meets_them_in_order():
    reading = read("Where does the book discuss a tree?", 120)
    prompt = "".join(map(str, messages(Request("", reading.excerpts))[0].parts))
    assert 0 < prompt.index("Apple trees grow best") < prompt.index("Winter pruning makes a tree")
    assert "Handbook" not in " ".join(quote.text for quote in reading.quotes)
    assert {quote.page for quote in reading.quotes} == {2, 3}


@given(
    st.lists(st.sampled_from(" ".join(textbook.TEXTS).split()), min_size=1, max_size=8),
    st.sampled_from(["", " throughout the book"]),
    st.integers(10, 400),
)
def test_whatever_is_asked_the_evidence_is_the_pages_own_text(words, breadth, budget_tokens):
    reading = read(" ".join(words) + breadth, budget_tokens)
    assert set(reading.quotes) <= set(reading.sentences)
    for sentence in reading.sentences:
        assert textbook.TEXTS[sentence.page - 1][sentence.start : sentence.end] == sentence.text
        assert any(sentence.text in excerpt.text for excerpt in reading.excerpts)


def test_rare_terms_keep_a_learners_own_case_from_being_refused():
    hits = [Hit(row, 0, relevance=-8, similarity=0.4) for row in range(len(BOOK.index.passages))]
    case = "My uncle Pat has a plot of clay with thin topsoil and high acidity. Will it do?"
    assert confidence_of(BOOK.index, case, hits) is Confidence.DOUBTFUL
    assert confidence_of(BOOK.index, "My uncle Pat has a blue van. Will it do?", hits) is Confidence.NONE


@pytest.mark.parametrize(
    ("question", "lead", "key_words"),
    [
        ("Who built the cider press?", 4, "Osric Penhale"),
        ("Who built the cider press?", -8, ""),
        ("How did the cider press come to be built?", 8, ""),
    ],
)
def test_the_extractor_is_heeded_only_for_a_fact_of_which_it_is_sure(question, lead, key_words):
    class Pointing:
        def extract(self, question, text):
            return [(*name.span(), lead) for name in re.finditer("Osric Penhale", text)]

    assert found(question, Pointing()).key_words == key_words


@given(
    st.lists(st.sampled_from(" ".join(textbook.TEXTS).split()), min_size=1, max_size=8), st.integers(1, 200)
)
def test_packing_keeps_to_the_budget_but_for_the_best_passage_and_the_quotes(words, budget_tokens):
    evidence = found(" ".join(words))
    least = set(evidence.packed(0).sentences)
    more = set(evidence.packed(budget_tokens).sentences) - least
    assert sum(len(sentence.text) for sentence in more) <= budget_tokens * BOOK.chars_per_token
    assert set(evidence.quotes) <= least


class Counting:
    """Gives every passage the same score, but for the `favourite` one to be read."""

    def __init__(self, usual, favourite):
        self.usual, self.favourite, self.read = usual, favourite, 0

    def score(self, query, texts):
        numbers = np.arange(self.read, self.read + len(texts))
        self.read += len(texts)
        return np.where(numbers == self.favourite, self.usual + 15, self.usual).astype(np.float32)


@pytest.mark.parametrize(
    ("usual", "favourite", "reranked"),
    [
        (-5, 0, 4),
        (-5, 5, 8),
        (-5, None, 12),
        (-15.5, 0, 12),  # far ahead, but of no relevance
    ],
)
def test_reranking_stops_at_a_clear_best_if_one_passage_will_do(usual, favourite, reranked):
    index, reranker = index_of([f"Pear number {n} is ripe." for n in range(12)]), Counting(usual, favourite)
    query = Query("pear", range(12), one_will_do=True)
    [hits] = PassageSearch(None, reranker, None).hits_for_each(index, [query], index.text)
    assert (reranker.read, len(hits)) == (reranked, reranked)
    assert hits[0].relevance == usual + 15 * (favourite is not None)


def test_a_smaller_budget_reads_less_and_still_the_best():
    little, much = (read("When are pears picked, and does pruning matter?", tokens) for tokens in (20, 900))
    assert len(little.sentences) < len(much.sentences)
    assert any("Pears are picked" in excerpt.text for excerpt in little.excerpts)
