"""Questions about where a book treats a subject, how often, and in what order."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.books.concordance import places_of
from app.books.spans import Span
from app.tutor.query.whereabouts import Asks, whereabouts
from app.tutor.replies.look_up import looked_up
from tests.indexes import book_of
from tests.tutor.asking import parsed, turn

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
    ("Preface", 1, 1),
    ("Soil", 1, 2),
    ("Digging", 2, 2),
    ("Compost", 2, 3),
    ("Trees", 1, 4),
    ("Planting", 2, 4),
    ("Joining", 2, 5),
]
BOOK = book_of("An Orchard", TEXTS, OUTLINE)
WHOLE = Span(range(1, 6))


def reply_to(text, history=(), book=BOOK, **fields):
    return looked_up(parsed(text, history, book, **fields))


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


@given(
    st.sampled_from(["Where does", "In which chapter does", "On what pages does", "which section does"]),
    st.sampled_from(["the book", "this textbook", "the author"]),
    st.sampled_from(["cover", "discuss", "talk about", "deal with", "explain"]),
    st.sampled_from(["compost", "“compost”", "the word compost", "Composts"]),
    st.sampled_from(["", "?", " ?", " at all?"]),
)
def test_any_wording_of_the_frame_finds_the_same_places(asking, book, verb, subject, ending):
    quotes = reply_to(f"{asking} {book} {verb} {subject}{ending}").quotes
    assert sorted(quote.page for quote in quotes) == [2, 3, 4]
    assert all(quote.text == TEXTS[quote.page - 1][quote.start : quote.end] for quote in quotes)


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
    reply = reply_to("Where does the book explain compost?")
    assert reply.text == (
        "The main place for “compost” is in Chapter 1. Soil, under 1.2 Compost, on page p3.\n\n"
        "“Compost is what they become.”\n\n"
        "It also comes up here:\n\n"
        "- 1.1 Digging, page p2 (once): “Frost breaks the clods, and compost can wait.”\n"
        "- 2.1 Planting, page p4 (3 times): “Line the hole with compost.”"
    )
    assert [quote.page for quote in reply.quotes] == [3, 2, 4]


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
def test_what_counting_does_not_settle_is_left_to_the_decoder(text):
    assert reply_to(text) is None


@pytest.mark.parametrize("earlier", ["What is grafting?", "How often does the book mention grafting?"])
def test_a_follow_up_takes_the_conversations_subject(earlier):
    history = [turn(earlier, task="question")]
    assert reply_to("Which page is that on?", history).text.startswith("The main place for “grafting”")
    assert reply_to("Where else does it come up?", history).text.startswith("The main place for “grafting”")
    assert reply_to("Where else does it come up?") is None


def test_a_hint_names_the_places_but_quotes_nothing_and_picks_no_option():
    reply = reply_to("Where does the book explain compost?", mode="hint")
    assert ("1.2 Compost" in reply.text, "become" in reply.text, reply.quotes) == (True, False, [])
    assert reply_to("Which does the book come to first?\nA. grafting\nB. worms", mode="hint") is None


def test_without_an_outline_the_places_are_pages():
    reply = reply_to("Where does the book discuss rootstocks?", book=book_of("Loose", TEXTS, []))
    assert reply.text.startswith("The main place for “rootstocks” is on page p5.")
    assert "- Page p4 (once)" in reply.text
