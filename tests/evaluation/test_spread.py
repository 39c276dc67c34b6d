import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.books.contents import Contents
from app.evaluation.outlined import spread_questions
from app.evaluation.spread import Part, SpreadQuestions
from app.library.listings import index_subject
from app.library.tables import Page
from app.tutor.query.pasted import MultipleChoice
from tests import books
from tests.indexes import sections_of

PARTS = [
    Part("Soil", "loam " * 3 + "compost heaps " * 3 + "soil " * 9),
    Part("Pruning", "secateurs " * 12),
    Part("Harvest", "ladders " * 3 + "a compost heap " * 3),
    Part("Storage", "straw " * 4 + "wasps " * 2),
    Part("Cider", "presses " * 3),
    Part("Exercises", "puzzles " * 3),
    Part("Exercises", "riddles " * 3),
]
SUBJECTS = [
    "loam",
    "compost heap",
    "soil",
    "secateurs",
    "ladder",
    "straw",
    "wasps",
    "press",
    "puzzles",
    "moles",
]


def drawn(kind):
    made = SpreadQuestions(PARTS, "chapter", SUBJECTS).draw(100, random.Random(0))
    return [question for question in made if question.kind == kind]


def test_a_subject_is_asked_for_only_if_one_part_treats_it_and_the_outline_would_not_tell():
    assert {q.question: q.answers for q in drawn("where")} == {
        f"Which chapter of the book deals with {subject}?": [chapter]
        for subject, chapter in [
            ("loam", "Soil"),
            ("secateurs", "Pruning"),
            ("ladder", "Harvest"),
            ("straw", "Storage"),
            ("press", "Cider"),
        ]
    }


def test_a_subject_of_two_parts_is_asked_for_from_one_of_them():
    (asked,) = drawn("where else")
    (named,) = {"Soil", "Harvest"} - set(asked.answers)
    assert asked.question == f"“{named}” speaks of compost heap. Where else does the book?"
    assert set(asked.options) == {"Pruning", "Storage", "Cider", *asked.answers}


def test_how_often_is_asked_only_where_the_difference_is_clear():
    assert [q.answers for q in drawn("how often")] == [["secateurs"]]


WORDS = [books.island(n).lower() for n in range(12)]


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=4), min_size=4, max_size=7), st.integers(0, 99))
def test_exactly_one_option_is_right_and_the_tutor_reads_them_all(subjects, seed):
    parts = {f"Part {n}": words * 3 for n, words in enumerate(subjects)}
    everything = [word for words in parts.values() for word in words]
    questions = SpreadQuestions([Part(name, " ".join(words)) for name, words in parts.items()], "section")
    made = questions.draw(30, random.Random(seed))
    assert len({question.as_typed for question in made}) == len(made) <= 30
    for question in (question for question in made if question.options):
        assert MultipleChoice.read(question.as_typed).options == tuple(question.options)
        match question.kind:
            case "order":
                right = [min(question.options, key=everything.index)]
            case "how often":
                right = [max(question.options, key=everything.count)]
            case "about":
                (words,) = (words for name, words in parts.items() if name in question.question)
                right = [option for option in question.options if option in words]
            case _:
                right = [o for o in question.options if any(word in question.question for word in parts[o])]
        assert right == question.answers


@pytest.mark.parametrize(
    ("line", "subject"),
    [
        ("binary search, 12, 40", "binary search"),
        ("loam … 7", "loam"),
        ("map, see dictionary", ""),
        ("Loam.", ""),
    ],
)
def test_an_index_line_gives_its_subject(line, subject):
    assert index_subject(line) == subject


@pytest.mark.parametrize("indexed", [False, True])
def test_a_book_is_cut_at_its_headings_and_its_index_names_the_subjects(indexed):
    index = "".join(f"red clay, {n}\n" for n in range(50))
    texts = ["1 Soil\n" + "Red clay sticks. " * 3, "Sand.\n2 Harvest\n" + "Ladders. " * 3, index * indexed]
    pages = [Page(book_id="", page=n, label=str(n), text=text) for n, text in enumerate(texts, start=1)]
    sections = sections_of(texts, [("1 Soil", 1, 1), ("2 Harvest", 1, 2), ("Index", 1, 3)])
    made = spread_questions(Contents(sections, pages), pages, 20, seed=0)
    found = {
        q.question.removeprefix("Which chapter of the book deals with "): q.answers
        for q in made
        if not q.options
    }
    soil, harvest = ["Soil", "chapter 1"], ["Harvest", "chapter 2"]
    assert found == ({"red clay?": soil} if indexed else {"sticks?": soil, "Ladders?": harvest})
