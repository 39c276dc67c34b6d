from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.lessons.dates import exam_date

WEDNESDAY = date(2027, 1, 6)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("My exam on Friday covers chapters 4 to 6. What should I revise first?", "2027-01-08"),
        ("What should I do today? The test is next wednesday", "2027-01-13"),
        ("What should I revise tomorrow for my exam on Monday?", "2027-01-11"),
        ("Exam is Friday next week", "2027-01-15"),
        ("I have a test next week", "2027-01-11"),
        ("How should I prepare for Friday?", "2027-01-08"),
        ("exam in 3 days, chapters 1 and 2", "2027-01-09"),
        ("How do I learn chapter 4 in 3 days?", "2027-01-09"),
        ("Two weeks left, and I can do 2 hours a day", "2027-01-20"),
        ("finals in a month", "2027-02-06"),
        ("My exam is tomorrow", "2027-01-07"),
        ("It is the day after tomorrow", "2027-01-08"),
        ("My exam is today!", "2027-01-06"),
        ("It is on Friday 12 March", "2027-03-12"),
        ("the 12th of March", "2027-03-12"),
        ("Test on chapters 4 to 6 March 12th", "2027-03-12"),
        ("Exam on Jan 2", "2028-01-02"),
        ("Exam on 2 January 2027", "2027-01-02"),
        ("exam 2027-02-03", "2027-02-03"),
        ("exam on 20/1", "2027-01-20"),
        ("exam 3/2/2027", "2027-02-03"),
        ("My exam is on the 5th", "2027-02-05"),
    ],
)
def test_a_date_is_read(words, expected):
    assert exam_date(words, WEDNESDAY) == date.fromisoformat(expected)


@pytest.mark.parametrize(
    "words",
    [
        "My exam covers chapters 4 to 6. What should I revise first?",
        "Chapter 12 may be on it, and so may 3.1.12 and sections 1.2.27",
        "It covers 4 and 5 may come up too",
        "The exam is on the 3rd chapter",
        "What should I do today?",
        "What is my plan for tomorrow?",
        "What should I study on Monday?",
        "I sat a test last Friday, 3 days ago",
        "My exam is on 31 June",
    ],
)
def test_nothing_else_is_taken_for_one(words):
    assert exam_date(words, WEDNESDAY) is None


WORDS = "on in the of 0 3 31 999 2027 29th feb may friday next week months 1/13 0-0-00 2027-13-45 ſept ٣"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join))
def test_no_words_fail_and_only_a_year_reaches_into_the_past(words):
    found = exam_date(words, WEDNESDAY)
    assert found is None or found >= WEDNESDAY or "2027" in words
