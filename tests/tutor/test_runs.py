"""Excerpts as cuts of the runs that a decoder has read."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.books import runs
from app.retrieval.evidence import excerpt_of
from app.tutor.prompts import BOOKLESS, Request, messages, runs_of, with_cuts
from models.chat import ChatTokenizer, CutIds
from models.hub import locate
from models.messages import token_ids
from tests import textbook

HEADING = r"\[Page [^\n]*\]"


@pytest.fixture(scope="module")
def book():
    """With runs so short that excerpts cross them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runs, "_RUN_TOKENS", (5, 10, 15))
        book = replace(textbook.loaded())
        assert len(book.runs.texts) > 5
        return book


@pytest.fixture(scope="module")
def tokenizer(tiny):
    return ChatTokenizer(locate(tiny["model"]))


@given(st.data())
def test_a_prompt_of_cuts_has_the_words_of_the_plain_one_and_the_tokens_of_its_runs(book, tokenizer, data):
    numbers = st.sampled_from([n for n, piece in enumerate(book.layout.pieces) if not piece.exercise])
    plain = excerpt_of(book.layout, sorted(data.draw(st.sets(numbers, min_size=1))))
    cut = with_cuts(plain, book, runs_of(book, None))
    as_text, as_cuts = (
        tokenizer.encode_suffix(BOOKLESS.messages, messages(Request("Why?", [each]))) for each in (plain, cut)
    )

    def words(segments):
        """A cut that crosses a page keeps that page's heading."""
        first, heading, rest = tokenizer.decode(token_ids(segments)).partition("]")
        return (first + heading + re.sub(HEADING, "", rest)).split()

    assert words(as_cuts) == words(as_text)
    stored = [ids for ids in as_cuts if isinstance(ids, CutIds)]
    assert len(stored) >= 3
    assert all(ids == tokenizer.encode(ids.run.text)[ids.first :][: len(ids)] for ids in stored)


def test_an_exercise_or_a_passage_under_another_title_stays_text(book):
    exercise = next(n for n, piece in enumerate(book.layout.pieces) if piece.exercise)
    for excerpt in (excerpt_of(book.layout, [exercise]), excerpt_of(book.layout, [1], "from another book")):
        assert not with_cuts(excerpt, book, runs_of(book, None)).cuts
    assert not any(book.layout.pieces[exercise].quote.text in text for text in book.runs.texts)
