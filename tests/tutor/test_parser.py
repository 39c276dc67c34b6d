from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.books import numerals
from app.books.contents import Contents
from app.books.locating import sentences_with
from app.tutor.query.kinds import of_kind
from app.tutor.query.rewriting import rewritten
from tests.indexes import book_of, sections_of
from tests.tutor import asking
from tests.tutor.asking import turn

TEXTS = [
    "Preface\nI wrote this by the sea.",
    "Thanks are due to the keepers of the lights.",
    "Chapter 1\nTides\nThe moon pulls the sea.\n1.1. Spring tides\nThey follow the full moon.",
    "Spring tides run highest.\n1.2. Neap tides\nThey are the weakest of the month.",
    "Chapter 2\nBoats and nets\nThe ﬁrst boats were hollowed-out logs, and",
    "the next were sewn from planks. Nets came later still.",
    "Appendix A\nKnots\nA bowline does not slip.",
]
WHOLE = range(1, 8)
OUTLINE = [
    ("Preface", 1, 1),
    ("Tides", 1, 3),
    ("Spring tides", 2, 3),
    ("Neap tides", 2, 4),
    ("Boats and nets", 1, 5),
    ("Knots", 1, 7),
]
BOOK = book_of("The Sea", TEXTS, OUTLINE, labels=["xi", "xii", *"12345"])
PAGES = BOOK.index.pages
parsed = partial(asking.parsed, book=BOOK)


@pytest.mark.parametrize(
    ("text", "task", "first", "last"),
    [
        ("Summarise chapter 2", "summary", 5, 6),
        ("can you give me a short summary of Chapter Two?", "summary", 5, 6),
        ("Summarize ch. II in plain words for my exam", "summary", 5, 6),
        ("What is the first chapter about?", "summary", 3, 4),
        ("What happens in the last chapter of the book?", "summary", 5, 6),
        ("Recap chapters 1-2", "summary", 3, 6),
        ("Summarise section 1.2.", "summary", 4, 4),
        ("Explain appendix a", "summary", 7, 7),
        ("Summarise the preface", "summary", 1, 2),
        ("Summarise the chapter on boats", "summary", 5, 6),
        ("What is on page xii?", "summary", 2, 2),
        ("what's on p. 2", "summary", 4, 4),
        ("Summarise pages xii to 3", "summary", 2, 5),
        ("What is this book about?", "summary", 1, 7),
        ("List the chapters", "contents", 1, 7),
        ("How many chapters are there?", "contents", 1, 7),
        ("Show me the table of contents, please.", "contents", 1, 7),
        ("What are the sections of chapter 1?", "contents", 3, 4),
        ("What does chapter 2 say about nets?", "question", 5, 6),
        ("Summarise what chapter 2 says about nets", "question", 5, 6),
        ("On page 3, what were boats made of?", "question", 5, 5),
        ("Summarise the causes of the tides", "question", 1, 7),
        ("What does Chapter 2 of the UN Charter say?", "question", 1, 7),
        ("Which chapters of the Koran did he copy?", "question", 1, 7),
        ("What part did the moon play?", "question", 1, 7),
        ("Which page did I fold?", "question", 1, 7),
    ],
)
def test_the_wording_gives_the_task_and_the_pages(text, task, first, last):
    query = parsed(text)
    assert (query.task, query.span.pages, query.missing) == (task, range(first, last + 1), None)
    assert query.span_was_named == (query.span.pages != WHOLE)


def test_the_place_is_not_searched_for():
    assert parsed("On page 3, what were boats made of?").words == "what were boats made of?"
    assert parsed("What does chapter 2 say about nets?").words == "What does the book say about nets?"


@pytest.mark.parametrize("part", ["chapter 3", "page 12", "pages 4-2", "section 1.3", "the chapter on owls"])
def test_a_part_that_the_book_lacks_is_not_guessed(part):
    assert parsed(f"Summarise {part}").missing == part


def test_a_given_task_overrules_the_wording():
    assert parsed("Résume", task="summary").task == "summary"
    assert parsed("List the chapters", task="question").task == "question"


@pytest.mark.parametrize(
    ("titles", "chapters"),
    [
        ([("Contents", 1), ("Ebb", 1), ("Flow", 1), ("Index", 1)], ["Ebb", "Flow"]),
        ([("The Sea", 1), ("Ebb", 2), ("Flow", 2)], ["Ebb", "Flow"]),
        ([("Ebb", 1), ("3 kinds of wave", 1), ("Flow", 1)], ["Ebb", "3 kinds of wave", "Flow"]),
        ([("Part I", 1), ("4 Ebb", 2), ("Part II", 1), ("5 Flow", 2)], ["Chapter 4. Ebb", "Chapter 5. Flow"]),
        ([("Prelude", 1), ("CHAPTER I: Ebb", 1), ("1 Why", 2)], ["Chapter 1. Ebb"]),
        (
            [("1 Ebb", 1), ("Lull", 1), ("3 Flow", 1)],
            ["Chapter 1. Ebb", "Chapter 2. Lull", "Chapter 3. Flow"],
        ),
        ([("第2章 潮", 1)], ["Chapter 2. 潮"]),
        ([], []),
    ],
)
def test_chapters_are_numbered_as_the_book_numbers_them(titles, chapters):
    contents = Contents(sections_of(TEXTS, [(title, level, 2) for title, level in titles]), PAGES)
    assert [chapter.title for chapter in contents.chapters] == chapters


def test_sections_that_share_a_page_keep_to_their_own_sentences():
    spring, neap = (parsed(f"Summarise section 1.{n}").span.sentences(BOOK.index) for n in (1, 2))
    assert "moon pulls" not in spring[0].text
    assert spring[-1].text == "Spring tides run highest."
    assert [sentence.text for sentence in neap] == ["1.2. Neap tides\nThey are the weakest of the month."]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Explain this selection", {"selection": {"text": "hollowed-\nout logs, and the next", "page": 5}}),
        (
            "What does this mean?",
            {
                "selection": {
                    "text": "first boats were hollowed-out logs, and 4 BOATS the next were sewn",
                    "page": 5,
                }
            },
        ),
        ('Explain this: "were hollowed out logs, and the next were"', {}),
    ],
)
def test_a_selection_is_found_though_a_viewer_gives_it_otherwise(text, fields):
    query = parsed(text, **fields)
    assert [quote.page for quote in query.selected] == [5, 6]
    assert (query.span.pages, query.mode) == (range(5, 7), "explain")


@pytest.mark.parametrize(
    ("earlier", "text", "searched"),
    [
        ("When did Ada leave Kelmouth?", "Why?", "Why? Ada leave Kelmouth"),
        ("What is a tuple?", "Can I change one?", "Can I change one? tuple"),
        ("Who built the quay?", "What is tar?", None),
        ("Who built the quay?", "When did Marta lose her boat?", None),
        ("Who built the quay?", "Is there a ferry?", None),
    ],
)
def test_only_a_follow_up_borrows_the_last_subject(earlier, text, searched):
    query = parsed(text, [turn(earlier)])
    assert (query.follows and rewritten(text, query.history)) == searched
    assert query.subject == (earlier if searched else text)


def test_the_subject_outlasts_follow_ups_and_refusals():
    history = [turn("Why?", subject="Who built the quay?"), turn("Who won the cup?", found=False)]
    assert parsed("When?", history).follows == "Who built the quay?"


def test_a_follow_up_keeps_to_a_named_scope_and_a_new_question_leaves_it():
    scope = {"first_page": 3, "last_page": 4, "title": "Chapter 1. Tides"}
    history = [turn("Who rows in chapter 1?", subject="Who rows?", scope=scope, scope_was_named=True)]
    assert parsed("Why?", history).span.pages == range(3, 5)
    assert parsed("What is tar?", history).span.pages == WHOLE
    again = parsed("And in chapter 2?", history)
    assert (again.task, again.words, again.span.pages) == ("question", "Who rows?", range(5, 7))


WORDS = (
    'summarise chapter section page pp. the last of book on about and why it 1 1.2 xii A - ? : " ( ٣ İ ² 第'
)


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7), st.booleans())
def test_any_wording_means_some_of_the_books_pages(words, follows):
    query = parsed(" ".join(words), [turn(" ".join(reversed(words)))] * follows)
    assert query.span.pages
    assert set(query.span.pages) <= set(WHOLE)


FORMULAS = (
    "The mean is defined as\nm = (1/n) ∑_(i=1)^n x_i\nIt is simple.\n"
    "The sine integral is defined as Si(x) = ∫₀^x ((sin(t))/t)dt. It has no closed form.\n"
    "A third is drawn:\n[unreadable formula]\nThat is all."
)


@pytest.mark.parametrize(
    ("before", "shown", "stored"),
    [
        ("", "m = 1 n n ∑ i=1 xi", "m = (1/n)"),
        ("The sine integral is defined as", "Si(x) = ∫ x 0 sin(t) t dt", "Si(x) = ∫"),
        ("no closed form.A third is drawn:", "∮ ⊗", "[unreadable formula]"),
        ("The mean is defined as", "Words from a margin", None),
    ],
)
def test_a_selected_formula_is_found_though_a_viewer_gives_it_as_it_is_drawn(before, shown, stored):
    pages = book_of("Sums", [FORMULAS], []).index.pages
    found = sentences_with(shown, pages, loosely=True, after=before)
    assert [stored in sentence.text for sentence in found] == [True] * bool(stored)


@given(st.data())
def test_any_selection_is_quoted_from_its_page(data):
    page = data.draw(st.sampled_from(PAGES))
    words = page.text.split()
    start = data.draw(st.integers(0, len(words) - 1))
    found = sentences_with(" ".join(words[start : start + 4]), [page], loosely=True)
    assert found
    assert all(quote.text == page.text[quote.start : quote.end] for quote in found)


def test_numerals():
    written = ["14", "XIV", "fourteen", "Fourteenth", "14th", "xlix", "mix", "iiii", ""]
    assert list(map(numerals.value, written)) == [14] * 5 + [49, None, None, None]


@pytest.mark.parametrize(
    ("message", "restated", "title", "topic"),
    [
        ("1.2 makes no sense, take me through it", "section 1.2", "Neap tides", ""),
        ("1.2 makes no sense, take me through it", "section 1.1", "Neap tides", ""),
        ("1.2 makes no sense, take me through it", "1.2", "Neap tides", ""),
        ("1.2 makes no sense, take me through it", "spring tides", "Neap tides", ""),
        ("I got 9.5 in the test. Go over 1.2", "", "Neap tides", ""),
        ("go over topic 2, I only got 1.2 for it", "chapter 2", "Boats and nets", ""),
        ("go over tides of 1.2 metres", "tides of 1.2 metres", None, "tides of 1.2 metres"),
    ],
)
def test_a_section_number_that_was_typed_outweighs_the_decoders_guess(message, restated, title, topic):
    query = of_kind(parsed(message), "lesson", restated)
    assert (query.span.entry and query.span.entry.name, query.topic) == (title, topic)


def test_a_typed_section_that_the_book_lacks_is_not_swapped_for_another():
    assert of_kind(parsed("go over 1.7"), "lesson", "section 1.2").missing == "section 1.7"
