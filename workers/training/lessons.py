"""The kinds of lesson. Each depends only on the random numbers that it is given."""

import random
from collections.abc import Sequence

from models.refrag.compressor import chunked
from models.refrag.training.tree import Branch, Lesson, Run, Slot, Tree
from workers.training.long_lessons import LongLessons
from workers.training.material import SAMPLED_RUN_CHUNKS, Excerpt, Material
from workers.training.template import Template

PASSAGE_TOKENS = 560
EXCERPT_TOKENS = 480

_TARGET_TOKENS = 256
_MOST_CHUNKS_RECITED = 8
# The first few tokens after a vector teach what its chunk ends with; later ones, what it is about.
_CONTINUATION_TOKENS = (4, 8, 16, 32)
_SHARE_LEFT_AS_TEXT = 0.1
_SHARE_WITHOUT_EVIDENCE = 0.2
_SHARE_WITH_WRONG_EVIDENCE = 0.2
_WRONG_EVIDENCE_TOKENS = 40


class Lessons:
    def __init__(self, material: Material, template: Template, k: int) -> None:
        self._material = material
        self._template = template
        self._k = k
        self.has_questions = material.questions > 0
        self.long = LongLessons(material, template, k)

    def reconstruction(self, rng: random.Random, difficulty: float) -> Lesson:
        """Recite compressed text: one chunk at a `difficulty` of 0, and up to eight at 1."""
        cue = self._template.tokenizer.encode("\n\nAgain, word for word:\n")
        branches: list[Branch] = []
        while sum(len(branch.target) for branch in branches) < _TARGET_TOKENS // 2:
            chunks = round(_MOST_CHUNKS_RECITED ** (difficulty * rng.random()))
            ids = self._material.passage(rng, chunks * self._k)
            branches.append(Branch([*chunked(ids, self._k), *cue], ids))
        return Lesson("reconstruction", Tree([self._template.head], branches))

    def continuation(self, rng: random.Random, passage_rng: random.Random) -> Lesson:
        """Go on from many points in a compressed passage.

        The teacher's view depends on `passage_rng` alone, so lessons that share it share its cost.
        """
        ids = self._material.passage(passage_rng, PASSAGE_TOKENS)
        head = self._template.head
        offset = rng.randint(1, self._k)
        chunks = [tuple(ids[:offset]), *chunked(ids[offset:], self._k)]
        share_as_text = rng.choice((0, 0, _SHARE_LEFT_AS_TEXT))
        slots: list[Slot] = []
        junctions: list[tuple[int, int]] = []  # slots so far, and the tokens that they hold
        tokens = 0
        for chunk in chunks[:-1]:
            tokens += len(chunk)
            if junctions and rng.random() < share_as_text:
                slots += chunk
            else:
                slots.append(chunk)
                junctions.append((len(head.slots) + len(slots), tokens))

        branches: list[Branch] = []
        rows: list[int] = []
        for after, start in rng.sample(junctions, len(junctions)):
            target = ids[start : start + rng.choice(_CONTINUATION_TOKENS)]
            branches.append(Branch([], target, after))
            rows += range(start, start + len(target))
            if len(rows) >= _TARGET_TOKENS:
                break
        return Lesson(
            "continuation", Tree([head, Run(slots)], branches), Tree([head], [Branch([], ids)]), rows
        )

    def questions(self, rng: random.Random, count: int) -> Lesson:
        """Answer up to `count` questions on a short compressed excerpt."""
        excerpt = self._material.excerpt(rng, EXCERPT_TOKENS)
        slots: list[Slot] = []
        for n, chunk in enumerate(chunked(excerpt.ids, self._k)):
            slots += chunk if n and rng.random() < _SHARE_LEFT_AS_TEXT else [chunk]
        return self._answering("questions", rng, excerpt, [Run(slots)], count)

    def whole_book(self, rng: random.Random, count: int, book_vectors: int, sampled_vectors: int) -> Lesson:
        """The same, with the excerpt somewhere in a book of `book_vectors`, which the teacher is spared.

        The rest of the book is `sampled_vectors` of other passages, standing for as many as it takes.
        """
        excerpt = self._material.excerpt(rng, EXCERPT_TOKENS)
        book = self._fillers(rng, book_vectors, sampled_vectors)
        book.insert(rng.randint(0, len(book)), Run(chunked(excerpt.ids, self._k)))
        # What stands right before the question is attended to out of all proportion, so it is not sampled.
        return self._answering("whole book", rng, excerpt, [*book, self._filler(rng, 1)], count)

    def _wrong_evidence(self, rng: random.Random) -> list[str]:
        return [self._template.tokenizer.decode(self._material.passage(rng, _WRONG_EVIDENCE_TOKENS))]

    def _fillers(self, rng: random.Random, book_vectors: int, sampled_vectors: int) -> list[Run]:
        runs = max(1, min(book_vectors, sampled_vectors) // SAMPLED_RUN_CHUNKS)
        stands_for = max(1, book_vectors // (runs * SAMPLED_RUN_CHUNKS))
        return [self._filler(rng, stands_for) for _ in range(runs)]

    def _filler(self, rng: random.Random, stands_for: int) -> Run:
        return Run(self._material.sampled_run(rng, self._k), stands_for)

    def _answering(
        self, kind: str, rng: random.Random, excerpt: Excerpt, book: Sequence[Run], count: int
    ) -> Lesson:
        branches = []
        for asked in excerpt.questions[:count]:
            quotes = 0 if rng.random() < _SHARE_WITHOUT_EVIDENCE else rng.randint(1, 3)
            evidence = excerpt.keyword_evidence(asked.question, quotes)
            if rng.random() < _SHARE_WITH_WRONG_EVIDENCE:
                evidence = self._wrong_evidence(rng)
            branches.append(self._template.question(evidence, asked.question, asked.answer))
        return Lesson(
            kind, self._template.around(book, branches), self._template.around([Run(excerpt.ids)], branches)
        )
