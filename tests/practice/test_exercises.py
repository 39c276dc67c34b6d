from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.books.spans import Span
from app.practice.blanks import BLANK, blanks
from app.practice.questions import is_fair
from app.practice.schedule import record_attempt
from app.practice.tables import Exercise
from tests import books
from tests.indexes import Figures, index_of


def blanks_in(texts, count, used=()):
    index = index_of(texts)
    return blanks(index, Span(range(1, len(texts) + 1)).sentences(index), count, used)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Code that helps to build a program is called scaffolding because it is removed.", "scaffolding"),
        ("A stack diagram is a picture of the frames of running functions.", "stack diagram"),
        ("The region has about 16,000 species of tree.", "16,000"),
        ("The harbour wall was finished by Ada Thorne.", "Ada Thorne"),
    ],
)
def test_the_blank_is_what_a_teacher_would_ask_for(sentence, expected):
    (blank,) = blanks_in([sentence], 1)
    assert (blank.expected, blank.cloze) == (expected, sentence.replace(expected, BLANK))


@given(st.integers(1, 5), st.integers(1, 8))
def test_blanks_are_new_and_distinct_and_their_own_words_fill_them(pages, count):
    texts = [books.page_text(page) for page in range(1, pages + 1)]
    first = blanks_in(texts, count)
    both = first + blanks_in(texts, count, {blank.quote.text for blank in first})
    assert 0 < len(first) <= count
    assert len({blank.quote.text for blank in both}) == len(both)
    for blank in both:
        assert blank.cloze.replace(BLANK, blank.expected) == blank.quote.text != blank.cloze


@pytest.mark.parametrize(
    ("question", "lead", "fair"),
    [
        ("How many metres tall is the tower?", 9, True),
        ("How many metres tall is the tower?", -9, False),
        ("Is the tower 30 metres tall?", 9, False),
        ("What is the capital of France?", 9, False),
        ("The tower is tall.", 9, False),
    ],
)
def test_a_question_must_lead_back_to_its_answer(question, lead, fair):
    (blank,) = blanks_in(["Today that tower stands 30 metres tall."], 1)
    assert is_fair(question, blank, Figures(lead)) == fair


def test_a_miss_comes_back_in_minutes_and_right_answers_ever_more_slowly():
    exercise, at, waits = Exercise(), datetime(2030, 1, 1, tzinfo=UTC), []
    for verdict in ["wrong", "right", "right", "right", "wrong"]:
        due = record_attempt(exercise, verdict, at)
        waits.append(due - at)
        at = due
    assert waits[0] == waits[4] == timedelta(minutes=10)
    assert timedelta(days=1) <= waits[1] < waits[3]
    assert (exercise.attempts, exercise.misses) == (5, 2)
