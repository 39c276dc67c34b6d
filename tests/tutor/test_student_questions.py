"""Questions as students type them."""

import pytest

from app.errors import InvalidInputError
from app.tutor.query.pasted import MultipleChoice
from app.tutor.query.shape import Shape, assumed_by, shape_of, without_the_book
from app.tutor.replies.look_up import looked_up
from tests import textbook
from tests.indexes import book_of
from tests.tutor.asking import BOOK, WHOLE, parsed, turn


@pytest.mark.parametrize(
    "pasted",
    [
        "Which is a fruit?\nA. oak\nB. pear\nC. flint",
        "Which is a fruit?\r\n  a) oak\r\n  b) pear\r\n  c) flint\r\n",
        "Which is a fruit? (A) oak (B) pear (C) flint",
        "Which is a fruit? a. oak, b. pear, c. flint",
        "Which is a fruit?\n\nA: oak\n\nB: pear\n\nC: flint",
    ],
)
def test_options_are_read_however_they_are_lettered(pasted):
    assert MultipleChoice.read(pasted) == MultipleChoice("Which is a fruit?", ("oak", "pear", "flint"))


@pytest.mark.parametrize(
    "text", ["Is it vitamin A. or vitamin B. that helps?", "Look at the tree.\na) Why prune it?\nb) When?"]
)
def test_other_letters_are_no_options(text):
    assert MultipleChoice.read(text) is None


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("What is a sum?", "question"),
        ("Sum up chapter 2", "summary"),
        ("can you sum the book up", "summary"),
        ("Quiz me", "quiz"),
        ("could you test me on chapter 2", "quiz"),
        ("How do growers test the soil?", "question"),
        ("Compare chapter 1 with chapter 3", "question"),
    ],
)
def test_the_task_is_read_from_the_wording(text, task):
    assert parsed(text).task == task


@pytest.mark.parametrize(
    ("text", "pages", "places"),
    [
        ("What does page 3 say about yields?", [3], []),
        ("In chapter 2, what slows a tree?", [3], []),
        ("I'm on page 3. Why do roots rot?", WHOLE, [3]),
        ("Page 3 says that pruning slows a tree. When are pears picked?", WHOLE, [3]),
        ("In chapter 1 we saw loam. Does it suit pears?", WHOLE, [2]),
        ("Compare chapter 1 with chapter 3", WHOLE, [2, 4]),
        ("how do chapters 1 and 3 differ", WHOLE, [2, 4]),
    ],
)
def test_only_a_part_that_is_asked_of_narrows_the_scope(text, pages, places):
    query = parsed(text, book=book_of("Orchards", textbook.TEXTS, textbook.OUTLINE, labels="1234"))
    assert list(query.span.pages) == list(pages)
    assert [place.pages[0] for place in query.places] == places


@pytest.mark.parametrize(
    ("part", "title"),
    [("page", "Page p3"), ("section", "Chapter 2. Pruning"), ("chapter", "Chapter 2. Pruning")],
)
def test_this_part_is_the_one_on_screen(part, title):
    query = parsed(f"What is this {part} about?", page=3)
    assert (query.task, query.span.title) == ("summary", title)


def test_a_page_on_screen_that_the_book_lacks_is_named():
    with pytest.raises(InvalidInputError, match="The page on screen is 9"):
        parsed("Why?", page=9)


def test_a_follow_up_keeps_the_last_scope_until_it_brings_up_something_else():
    scope = {"first_page": 3, "last_page": 3, "title": "Chapter 2. Pruning"}
    history = [turn("In chapter 2, what slows a tree?", scope=scope, scope_was_named=True)]
    assert parsed("And in winter?", history).span.pages == range(3, 4)
    assert parsed("And pears?", history).span.pages == WHOLE


def test_a_selection_that_a_page_has_twice_is_found_where_it_was_made():
    first, second = (
        parsed("Explain", selection={"text": "Pears", "page": 4, "before": before}).selected[0].text
        for before in ("Penhale in1843.", "ofadding numbers. ")
    )
    assert ("picked" in first, "stored" in second) == (True, True)


@pytest.mark.parametrize(
    ("text", "has", "lacks"),
    [
        ("Help me with exercise 1.2", "nine inches", "roots rot"),
        ("what does ex. 1.1 ask", "Why do roots rot", "nine inches"),
        ("Describe Fig. 1.1", "spade of loam", "Exercises"),
        ("explain table 2-1", "Pippin 3 14", "Winter"),
        ("Who wrote it?", "Wenna Trevail", "Pears"),
    ],
)
def test_numbered_items_and_the_title_page_are_looked_up(text, has, lacks):
    selected = " ".join(quote.text for quote in parsed(text).selected)
    assert has in selected
    assert lacks not in selected


@pytest.mark.parametrize("text", ["Question 1.1: when are pears picked?", "Take for example 3 pears"])
def test_a_number_that_refers_to_nothing_is_not_looked_up(text):
    query = parsed(text)
    assert (list(query.selected), query.missing) == ([], None)


@pytest.mark.parametrize(
    ("text", "reply", "found"),
    [
        ("Does the name Penhale appear in the book?", "Yes. “Penhale” is on page p4.", True),
        ("is loam mentioned anywhere", "Yes. “loam” is on page p2.", True),
        ('Does the book mention "quince"?', "No. I did not find “quince” in the book.", False),
        ("What is the title of this book?", "The book is called “An Orchard Handbook”.", True),
        ("how many pages are there", "The book has 4 pages.", True),
        ("How many pages does chapter 2 have?", "Chapter 2. Pruning has 1 page.", True),
        (
            "Solve exercise 7.7",
            "I could not find exercise 7.7 in this book. Ask me to list the chapters.",
            False,
        ),
    ],
)
def test_what_the_text_gives_exactly_needs_no_decoder(text, reply, found):
    stated = looked_up(parsed(text))
    assert (stated.text, stated.basis.found) == (reply, found)


@pytest.mark.parametrize(
    "text",
    [
        "Does the book mention how trees are cut back?",
        "Does the book mention drainage problems?",
        "What is it called?",
    ],
)
def test_a_subject_that_may_go_by_other_words_is_left_to_the_decoder(text):
    assert looked_up(parsed(text)) is None


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("In what year was the press built?", Shape.FACT),
        ("Which soil suits apples?", Shape.THING),
        ("What things does a grower test?", Shape.SEVERAL),
        ("Which pests come up across the book?", Shape.SURVEY),
        ("Which soils does the book discuss?", Shape.SURVEY),
        ("Where does the book use tables?", Shape.SURVEY),
        ("What name does the book give to this soil?", Shape.THING),
        ("How does pruning work?", Shape.EXPLANATION),
        ("My field is wet. Should I plant?", Shape.EXPLANATION),
    ],
)
def test_a_question_shows_how_much_it_asks_for(text, shape):
    assert shape_of(text) is shape


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Do pears keep? Take me through what the book finds as it goes along.", "Do pears keep?"),
        ("According to the book, why prune?", ", why prune?"),
        ("Which pests come up across the different chapters?", "Which pests ?"),
        ("Who read the book written by Orlo?", "Who read the book written by Orlo?"),
        ("Who keeps the books of a farm?", "Who keeps the books of a farm?"),
        ("What does the book say?", "What does the book say?"),
    ],
)
def test_words_about_the_book_itself_are_not_searched_for(text, subject):
    assert without_the_book(text) == subject


def test_a_question_of_why_takes_something_for_granted():
    assert assumed_by("Why do apples thrive in clay?") == "apples thrive in clay"
    assert assumed_by("Clay drains well, so why not plant in it?") == "Clay drains well"
    assert assumed_by("Since clay drains well, how can roots rot?") == "clay drains well"
    assert assumed_by("How does loam differ from clay?") == assumed_by("Do apples thrive in clay?") == ""


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("¿Por qué se pudren las raíces?", True),
        ("なぜ根が腐るのですか", True),
        ("y do roots rot in clay tho", False),
        ("loam?", False),
    ],
)
def test_slang_is_not_taken_for_another_language(text, foreign):
    assert BOOK.index.is_foreign(text) is foreign


def test_a_question_may_name_only_so_many_parts():
    with pytest.raises(InvalidInputError, match="names 9 parts of the book, and the limit is 8"):
        parsed(" and ".join(f"exercise 1.{n}" for n in range(9)))
