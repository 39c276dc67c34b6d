import random
import re

import pytest

from app.recipes.service import Recipes
from app.tutor.prompts import BOOKLESS
from app.tutor.replies.multiple_choice import CHOOSE, CHOSEN
from tests import adapters
from workers.training.bench import Bench
from workers.training.long_lessons import LongLessons
from workers.training.material import Material
from workers.training.outlines import Textbook


@pytest.fixture
def bench(settings):
    return Bench(Recipes(settings()), settings())


@pytest.fixture
def material(bench):
    return Material(adapters.outlined_corpus().training, bench.tokenizer)


@pytest.fixture
def lessons(bench, material):
    return LongLessons(material, bench.template, 16)


def read_out(tree, tokenizer):
    """The trunk, with each vector as the text that it holds."""
    return tokenizer.decode([t for s in tree.trunk_slots for t in (s if isinstance(s, tuple) else [s])])


def test_a_cut_textbook_has_rising_pages_and_finds_a_sentence_under_its_section(bench, material):
    for seed in range(5):
        book = Textbook.cut(material, bench.tokenizer, random.Random(seed))
        pages = [section.page for section in book.sections]
        assert pages == sorted(set(pages))
        for chapter in book.chapters:
            island = re.search(r"saw (\w+)\.", chapter.text)[1]
            assert next(book.found(island)).title in [section.title for section in chapter.sections]


def test_a_subject_is_placed_under_the_heading_whose_vectors_hold_it(bench, lessons):
    decode, placed = bench.tokenizer.decode, 0
    for seed in range(12):
        if (lesson := lessons.structure(random.Random(seed), 10, 800, 32)) is None:
            continue
        tree = lesson.student
        assert sum(len(run.slots) * run.stands_for for run in tree.trunk) > 700
        chapters = re.findall(
            r"# Chapter \d+\. ([^\n]+)(.*?)# Exercises", read_out(tree, bench.tokenizer), re.S
        )
        for branch in tree.branches:
            if subject := re.search(r"Which chapter of the book deals with (\w+)", decode(branch.prompt)):
                placed += 1
                named = [f"“{name}”" in decode(branch.target) for name, _ in chapters]
                assert named == [subject[1] in text for _, text in chapters]
    assert placed > 1


def test_an_option_is_taught_where_the_tutor_weighs_it(bench, lessons):
    drawn = filter(None, (lessons.structure(random.Random(seed), 10, 0, 0) for seed in range(8)))
    turns = [
        (bench.tokenizer.decode(branch.prompt), bench.tokenizer.decode(branch.target))
        for lesson in drawn
        for branch in lesson.student.branches
    ]
    choices = [(prompt, target) for prompt, target in turns if CHOOSE in prompt]
    assert choices
    for prompt, target in choices:
        assert prompt.endswith(CHOSEN)
        assert f"\n{target.strip()}. " in prompt


def test_explaining_is_learnt_from_the_retrieval_path(bench, lessons):
    lesson = lessons.explanation(random.Random(0), 4, 800, 32)
    assert lesson.teacher.branches == lesson.student.branches
    assert [lesson.teacher.trunk_slots] == bench.tokenizer.encode_prefix(BOOKLESS.messages)
    assert any(isinstance(slot, tuple) for slot in lesson.student.trunk_slots)
