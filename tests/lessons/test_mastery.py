import pytest

from app.study.mastery import mastery_of
from tests.lessons import atlas
from tests.lessons.atlas import DUNES, GLOSSARY, LAKES, NOW, RIVERS, WATER, answered

BOOK = atlas.outlined(*atlas.PARTS)


def rows(deck):
    return {row.section: row for row in mastery_of(BOOK, deck, NOW)}


@pytest.mark.parametrize("section", [RIVERS, LAKES, DUNES, atlas.GLACIERS])
def test_a_lesson_that_is_taken_rightly_masters_its_section(section):
    steps = rows([])[section].steps
    assert rows(answered(BOOK, section, *["right"] * steps))[section].state == "mastered"


def test_the_first_half_of_a_long_section_does_not_master_it():
    assert rows(answered(BOOK, DUNES, *["right"] * 3))[DUNES].state == "learning"


def test_a_chapter_is_mastered_only_when_all_its_sections_that_teach_are():
    rivers = answered(BOOK, RIVERS, *["right"] * 5)
    assert (rows(rivers)[WATER].known, rows(rivers)[WATER].state) == (5, "learning")
    both = rows(rivers + answered(BOOK, LAKES, "right"))
    assert (both[WATER].state, both[GLOSSARY].steps) == ("mastered", 0)


def test_a_glossary_s_term_counts_where_it_is_taught_unless_that_would_point_to_a_homework_s_answer():
    (term,) = answered(BOOK, GLOSSARY, "right", expected="lakes")
    assert rows([term])[LAKES].state == "mastered"
    term.set_id = "a teacher's"
    assert (rows([term])[LAKES].tried, rows([term])[GLOSSARY].tried) == (0, 1)
