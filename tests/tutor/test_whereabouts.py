"""Questions about where a book treats a subject, how often, and in what order."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.books.concordance import places_of
from app.books.spans import Span
from app.library.tables import Section
from app.tutor.methods.looked_up import looked_up
from app.tutor.query.inquiry import Interpreter
from app.tutor.query.whereabouts import Asks, whereabouts
from app.tutor.schemas import Question
from tests.indexes import book_of
from tests.tutor.asking import turn

TEXTS = [
    "Preface\nI learnt about compost and grafting from my aunt.",
    "Chapter 1\nSoil\n1.1 Digging\nDig in the autumn, when it is dry.\n"
    "Frost breaks the clods, and compost can wait.",
    "1.2 Compost\nLeaves rot in a heap. Compost is what they become. Organic matter feeds worms.\n"
    "Exercises\n1.1. Why does grafting need no compost or manure?",
    "Chapter 2\nTrees\n2.1 Planting\n"
    "Line the hole with compost. Add compost on top. More compost does harm.\n"
    "A root-stock is an organism of its own. Grafting comes later.",
    "2.2 Joining\n"
    "Grafting joins a shoot to a rootstock. Grafting is done in spring. Rootstocks set the size.",
]
OUTLINE = [
    ("Preface", 1, 1, 1),
    ("Soil", 1, 2, 3),
    ("Digging", 2, 2, 2),
    ("Compost", 2, 3, 3),
    ("Trees", 1, 4, 5),
    ("Planting", 2, 4, 4),
    ("Joining", 2, 5, 5),
]
SECTIONS = [
    Section(id=n, title=title, level=level, first_page=first, last_page=last)
    for n, (title, level, first, last) in enumerate(OUTLINE, start=1)
]
BOOK = book_of("An Orchard", TEXTS, SECTIONS)
WHOLE = Span(range(1, 6))


def reply_to(text, history=(), book=BOOK, **fields):
    inquiry = Interpreter.of(book).interpret(Question(question=text, **fields), WHOLE.pages, history)
    return looked_up(inquiry, book)


@pytest.mark.parametrize(
    ("text", "asks", "subjects"),
    [
        ("Which chapter covers tides?", Asks.WHERE, ["tides"]),
        ("where can i read about the water cycle", Asks.WHERE, ["water cycle"]),
        ("What page is the first law on?", Asks.WHERE, ["first law"]),
        ("Where in the book is “spring tide”?", Asks.WHERE, ["spring tide"]),
        ("Where does the author discuss page tables in the book?", Asks.WHERE, ["page tables"]),
        ("Where does this textbook explain plain text?", Asks.WHERE, ["plain text"]),
        ("Which part of the book deals with life before birth?", Asks.WHERE, ["life before birth"]),
        ("Where else does salt come up?", Asks.WHERE, ["salt"]),
        ("Does the book cover tides?", Asks.WHETHER, ["tides"]),
        ("How many times is salt mentioned?", Asks.HOW_OFTEN, ["salt"]),
        ("Does the book talk more about salt or sand?", Asks.HOW_OFTEN, ["salt", "sand"]),
        ("Where does the book first mention salt?", Asks.HOW_EARLY, ["salt"]),
        ("Which comes first in the book, salt, sand or silt?", Asks.HOW_EARLY, ["salt", "sand", "silt"]),
        ("Does the book cover salt before sand?", Asks.HOW_EARLY, ["salt", "sand"]),
    ],
)
def test_the_subject_is_taken_out_of_its_frame(text, asks, subjects):
    asked = whereabouts(text)
    assert (asked.asks, list(asked.subjects)) == (asks, subjects)


@pytest.mark.parametrize(
    "text",
    [
        "Where is DNA found?",
        "Where is a variable defined?",
        "Where can I read a file?",
        "Where was the treaty discussed?",
        "Where is the book set?",
        "Where does the author come from?",
        "What chapters does this book cover?",
        "Where does the sun come up?",
        "Where does the book say that roots rot?",
        "Which section of the cell is the nucleus in?",
        "Which part is the seed in?",
        "Which comes first, prophase or anaphase?",
        "How does the book explain tides?",
        "How does the author first describe Orlo?",
        "What does the book teach about tides?",
        "How often does the book recommend watering?",
        "Can you explain tides in the book?",
        "Which chapters are case studies, and what is each one about?",
    ],
)
def test_a_question_about_the_world_or_what_the_book_says_is_not_one(text):
    assert whereabouts(text) is None


WORDS = "where which does the book chapter cover first or before more how often is in of salt , ? \0 ( ."


@given(st.lists(st.sampled_from(WORDS.split()), max_size=9))
def test_any_jumble_of_frame_words_gets_a_reply_or_is_passed_on(words):
    ready = reply_to(" ".join(["where", *words, "compost"]))
    assert ready is None or all(c.quote in TEXTS[c.page - 1] for c in ready.citations)


@pytest.mark.parametrize(
    ("subject", "mentions"),
    [
        ("compost", {"1.1 Digging": 1, "1.2 Compost": 2, "2.1 Planting": 3}),
        ("Root stocks", {"2.1 Planting": 1, "2.2 Joining": 2}),
        ("organisms", {"2.1 Planting": 1}),
        ("manure", {"1.2 Compost": 1}),
        ("aunt", {}),
        ("-", {}),
    ],
)
def test_mentions_are_counted_as_written_in_the_body_and_in_exercises_only_as_a_last_resort(
    subject, mentions
):
    assert {p.topic.title: len(p.pieces) for p in places_of(subject, BOOK, WHOLE)} == mentions


def test_the_section_named_after_a_subject_comes_first_and_the_others_in_order():
    ready = reply_to("Where does the book explain compost?")
    assert ready.text == (
        "The main place for “compost” is in Chapter 1. Soil, under 1.2 Compost, on page p3.\n\n"
        "“Compost is what they become.”\n\n"
        "It also comes up here:\n\n"
        "- 1.1 Digging, page p2 (once): “Frost breaks the clods, and compost can wait.”\n"
        "- 2.1 Planting, page p4 (3 times): “Line the hole with compost.”"
    )
    assert [citation.page for citation in ready.citations] == [3, 2, 4]


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("How often does the book mention compost?", "“compost” comes up 6 times, most of all in Chapter 2."),
        ("How often does the book mention quinces?", "I did not find “quinces” in the book."),
        (
            "Where does the book first mention grafting?",
            "“grafting” first comes up in Chapter 2. Trees, under 2.1",
        ),
        ("Which chapter covers rootstoks?", "The main place for “rootstock"),
        ("Does chapter 2 cover compost?", "Yes. The main place for “compost” is in Chapter 2."),
        ("Does the book cover grafting before compost?", "The book comes to “compost” first."),
        ("Does the book talk more about grafting or compost?", "“compost” comes up the most."),
        ("Which of these does the book come to first?\nA. grafting\nB. worms", "B. worms\n"),
    ],
)
def test_each_kind_is_answered_first(text, opening):
    assert reply_to(text).text.startswith(opening)


@pytest.mark.parametrize(
    "text",
    [
        "Which chapter covers mulch?",
        "Does the book cover mulch before compost?",
        "Does the book talk more about worms or frost?",
        "Which of these does the book cover?\nA. grafting\nB. worms",
    ],
)
def test_what_counting_does_not_settle_is_left_to_the_method(text):
    assert reply_to(text) is None


@pytest.mark.parametrize("earlier", ["What is grafting?", "How often does the book mention grafting?"])
def test_a_follow_up_takes_the_conversations_subject(earlier):
    history = [turn(earlier, task="question")]
    assert reply_to("Which page is that on?", history).text.startswith("The main place for “grafting”")
    assert reply_to("Where else does it come up?", history).text.startswith("The main place for “grafting”")
    assert reply_to("Where else does it come up?") is None


def test_a_hint_names_the_places_but_quotes_nothing_and_picks_no_option():
    ready = reply_to("Where does the book explain compost?", mode="hint")
    assert ("1.2 Compost" in ready.text, "become" in ready.text, ready.citations) == (True, False, [])
    assert reply_to("Which does the book come to first?\nA. grafting\nB. worms", mode="hint") is None


def test_without_an_outline_the_places_are_pages():
    ready = reply_to("Where does the book discuss rootstocks?", book=book_of("Loose", TEXTS, []))
    assert ready.text.startswith("The main place for “rootstocks” is on page p5.")
    assert "- Page p4 (once)" in ready.text


def test_an_examiner_can_have_the_decoder_try():
    assert reply_to("Which chapter covers compost?", without_counting=True) is None
