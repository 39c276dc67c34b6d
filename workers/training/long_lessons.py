"""Lessons in the tutor's own requests, behind a long book with its skeleton."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

from app.clean_text import one_line
from app.evaluation.questions import LETTERS, KnownQuestion
from app.evaluation.spread import Part, SpreadQuestions
from app.library import text
from app.retrieval.evidence import Excerpt
from app.tutor.prompts import Request, asking
from app.tutor.query.pasted import MultipleChoice
from app.tutor.query.shape import without_the_book
from app.tutor.replies.explain import EXPLAIN, STATE, at_most
from app.tutor.replies.hint import NAME
from app.tutor.replies.multiple_choice import rotations
from models.refrag.compressor import chunked
from models.refrag.training.tree import Branch, Lesson, Run, Slot
from workers.training.material import SAMPLED_RUN_CHUNKS, Material
from workers.training.outlines import Chapter, Section, Textbook, commonest_words
from workers.training.template import Template

_SHARE_WITH_EVIDENCE = 0.6
_SHARE_WITH_A_CHOICE = _SHARE_AS_FACT = 0.2
_QUESTIONS_IN_AN_EXPLANATION = 4  # by what they cost
_EXCERPTS, _LISTED_WORDS, _REPLY_WORDS = 3, 6, 140
_EXPLAINED_TOKENS, _ASIDE_TOKENS = 130, 24
_EXPLAIN = EXPLAIN + at_most(_REPLY_WORDS)
_EXPLAINING = (
    "Explain what the book says about {} and {}.",
    "How does {} bear on {}?",
    "Why is {} tied to {}?",
)
# The chapters themselves take the rest of what a lesson may read.
_SHARE_OF_SAMPLE_FOR_FILLING = 1 / 3
_SHARE_OF_RUNS_WITH_A_PAGE = 0.3


class LongLessons:
    def __init__(self, material: Material, template: Template, k: int) -> None:
        self._material, self._template, self._k = material, template, k

    def structure(
        self, rng: random.Random, count: int, book_vectors: int, sampled_vectors: int
    ) -> Lesson | None:
        """Say where a long book treats a subject, and what a section is about.

        There is no teacher, since a small decoder is poor at this even when it reads the text.
        None if no subject stands out in the chapters that were cut.
        """
        book, noun = (
            Textbook.cut(self._material, self._template.tokenizer, rng),
            rng.choice(("chapter", "section")),
        )
        divisions: Sequence[Chapter | Section] = book.chapters if noun == "chapter" else book.sections
        parts = [Part(division.name, division.text) for division in divisions]
        if not (asked := SpreadQuestions(parts, noun).draw(count, rng)):
            return None
        branches = [self._placing(rng, book, noun, known) for known in asked]
        branches.append(self._listing(rng.choice(book.sections)))
        trunk = self._long_book(rng, book.chapters, book_vectors, sampled_vectors)
        return Lesson("structure", self._template.around(trunk, branches))

    def explanation(self, rng: random.Random, count: int, book_vectors: int, sampled_vectors: int) -> Lesson:
        """Answer from excerpts as the retrieval path does, so that a long book before them does no harm."""
        template = self._template
        chapter = Textbook.cut(self._material, template.tokenizer, rng).chapters[-1]
        branches = [
            self._explaining(rng, rng.sample(chapter.sections, len(chapter.sections)))
            for _ in range(max(1, count // _QUESTIONS_IN_AN_EXPLANATION))
        ]
        if rng.random() < _SHARE_WITH_A_CHOICE:
            branches.append(self._weighing(rng, rng.choice(chapter.sections)))
        trunk = self._long_book(rng, [chapter], book_vectors, sampled_vectors)
        return Lesson("explanation", template.around(trunk, branches), template.bookless(branches))

    def _placing(self, rng: random.Random, book: Textbook, noun: str, known: KnownQuestion) -> Branch:
        """With no evidence, or wrong evidence, only the vectors tell."""
        if rng.random() < _SHARE_WITH_EVIDENCE:
            excerpts = _evidence(book, known)
        else:
            excerpts = [self._aside(rng, rng.choice(book.sections))] * rng.randint(0, 1)
        if known.options:
            choice = MultipleChoice(known.question, tuple(known.options))
            return self._choosing(rng.sample(excerpts, len(excerpts)), choice, known.answers[0])
        reply = f"The {noun} “{known.answers[0]}” deals with it."
        # To end here would teach that a request to explain wants one sentence.
        return self._template.branch(Request(asking(known.question, _EXPLAIN), excerpts), reply, ends=False)

    def _listing(self, section: Section) -> Branch:
        words = asking(f"Name the subjects of the section “{section.name}”.", NAME)
        return self._template.branch(Request(words), ", ".join(commonest_words(section.text, _LISTED_WORDS)))

    def _explaining(self, rng: random.Random, sections: Sequence[Section]) -> Branch:
        """The target is only something for the teacher to predict, so the excerpts' sentences will do.

        It is as long as a real answer, or the decoder would not learn when to go on, and would stop early.
        """
        excerpts = [self._opening(section) for section in sections]
        subjects = commonest_words(excerpts[0].text, 4)
        question = rng.choice(_EXPLAINING).format(*rng.sample(subjects, 2))
        task = STATE if rng.random() < _SHARE_AS_FACT else _EXPLAIN
        # An excerpt's first sentence has lost its beginning, and its last its end.
        sentences = [e.text[start:end] for e in excerpts for start, end in text.sentences(e.text)[1:-1]]
        reply = " ".join(sentences or subjects).split()[:_REPLY_WORDS]
        return self._template.branch(Request(asking(question, task), excerpts), " ".join(reply))

    def _weighing(self, rng: random.Random, section: Section) -> Branch:
        excerpts = [self._opening(section), self._aside(rng, section)]
        right, subject = commonest_words(excerpts[0].text, 2)
        options = (right, *commonest_words(excerpts[1].text, 2), "none of these")
        choice = MultipleChoice(f"Which goes with {subject}?", tuple(rng.sample(options, len(options))))
        return self._choosing(excerpts, choice, right)

    def _opening(self, section: Section) -> Excerpt:
        return section.excerpt(self._template.tokenizer.decode(section.ids[:_EXPLAINED_TOKENS]))

    def _choosing(self, excerpts: Sequence[Excerpt], choice: MultipleChoice, right: str) -> Branch:
        request = replace(rotations(choice, excerpts)[0], repeated=None)
        letter = LETTERS[choice.options.index(right)]
        return self._template.branch(request, f" {letter}", ends=False)

    def _aside(self, rng: random.Random, section: Section) -> Excerpt:
        """An excerpt that has nothing to do with the question."""
        words = self._template.tokenizer.decode(self._material.passage(rng, _ASIDE_TOKENS))
        return section.excerpt(one_line(words))

    def _long_book(
        self, rng: random.Random, chapters: Sequence[Chapter], vectors: int, sampled_vectors: int
    ) -> list[Run]:
        """Each chapter is followed by a sample that stands for its share of a book of so many `vectors`."""
        template, chunks = self._template, SAMPLED_RUN_CHUNKS * len(chapters)
        runs = max(1, int(_SHARE_OF_SAMPLE_FOR_FILLING * min(vectors, sampled_vectors)) // chunks)
        trunk, page = list[Run](), 0
        for chapter in chapters:
            trunk.append(Run(self._compressed(chapter)))
            page = chapter.sections[-1].page + 1
            # Or the sample would seem to belong to the last section.
            trunk.append(Run([*template.page_mark(page), *template.heading("Exercises")]))
            trunk += [self._filler(rng, page + 1 + n, vectors // (runs * chunks)) for n in range(runs)]
        # What stands right before the question is attended to out of all proportion, so it is not sampled.
        return [*trunk, self._filler(rng, page + 1 + runs, 1)]

    def _compressed(self, chapter: Chapter) -> list[Slot]:
        template, slots = self._template, list[Slot]()
        for section in chapter.sections:
            slots += template.page_mark(section.page)
            if section is chapter.sections[0]:
                slots += template.heading(chapter.title)
            slots += [*template.heading(section.title), *chunked(section.ids, self._k)]
        return slots

    def _filler(self, rng: random.Random, page: int, stands_for: int) -> Run:
        mark = self._template.page_mark(page) * (rng.random() < _SHARE_OF_RUNS_WITH_A_PAGE)
        chunks = self._material.sampled_run(rng, self._k)
        return Run([*mark, *chunks], max(1, stands_for * len(chunks) // (len(mark) + len(chunks))))


def _evidence(book: Textbook, known: KnownQuestion) -> list[Excerpt]:
    """Each option of a choice is searched for too."""
    if not known.options:
        return list(islice(book.found(without_the_book(known.question)), _EXCERPTS))
    found = (islice(book.found(words), 1) for words in (known.question, *known.options))
    return list(dict.fromkeys(chain(*found)))
