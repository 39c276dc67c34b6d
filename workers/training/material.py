"""Documents as the decoder's tokens, from which passages and questions are drawn."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from app.index.lexical import LexicalIndex
from app.library import text
from models.chat import ChatTokenizer
from models.refrag.compressor import Chunk, chunked
from workers.training.corpus import Asked, Document

SAMPLED_RUN_CHUNKS = 8


@dataclass(frozen=True)
class Excerpt:
    """A stretch of one document, and the questions that it answers."""

    source: int
    """Which document it is from."""
    paragraphs: list[str]
    ids: list[int]
    questions: list[Asked]

    def keyword_evidence(self, question: str, count: int) -> list[str]:
        """Best first. It stands in for real search, which would cost as much as the lesson."""
        scores = self._index.scores(question)
        return [self._sentences[n] for n in np.argsort(-scores, kind="stable")[:count]]

    @cached_property
    def _sentences(self) -> list[str]:
        return [p[start:end] for p in self.paragraphs for start, end in text.sentences(p)]

    @cached_property
    def _index(self) -> LexicalIndex:
        return LexicalIndex.build(self._sentences)


class Material:
    def __init__(self, documents: Sequence[Document], tokenizer: ChatTokenizer) -> None:
        self._documents = documents
        self._ids: list[NDArray[np.int32]] = []
        self._starts: list[list[int]] = []  # of each paragraph, then the end
        for document in documents:
            paragraphs = [tokenizer.encode(f"{paragraph}\n") for paragraph in document.paragraphs]
            self._ids.append(np.array([token for ids in paragraphs for token in ids], dtype=np.int32))
            self._starts.append(list(accumulate(map(len, paragraphs), initial=0)))
        self._joined = np.concatenate([np.empty(0, dtype=np.int32), *self._ids])
        self._asked = [(n, asked) for n, document in enumerate(documents) for asked in document.questions]
        self.tokens = len(self._joined)
        self.questions = len(self._asked)

    def passage(self, rng: random.Random, tokens: int) -> list[int]:
        """From anywhere. It runs on into the next document only if none is long enough to hold it."""
        long_enough = [ids for ids in self._ids if len(ids) >= tokens] or [self._joined]
        (ids,) = rng.choices(long_enough, weights=[len(ids) - tokens + 1 for ids in long_enough])
        start = rng.randrange(len(ids) - tokens + 1)
        passage: list[int] = ids[start : start + tokens].tolist()
        return passage

    def sampled_run(self, rng: random.Random, k: int) -> list[Chunk]:
        """A few chunks in a row, from anywhere, to stand for the rest of a long book."""
        return chunked(self.passage(rng, SAMPLED_RUN_CHUNKS * k), k)

    def sections(self, rng: random.Random, count: int, tokens: int) -> list[tuple[str, list[int]]]:
        """Some of one document's, in its order: each one's title, and a stretch of its text.

        Where no document has so many, they are passages from anywhere, under numbers.
        """
        outlined = [
            (ids, long_enough)
            for ids, its in zip(self._ids, self._sections, strict=True)
            if len(long_enough := [(title, span) for title, span in its if len(span) >= tokens]) >= count
        ]
        if not outlined:
            first = rng.randint(1, count)
            return [(f"Part {first + n}", self.passage(rng, tokens)) for n in range(count)]
        ids, sections = rng.choice(outlined)
        chosen = sorted(rng.sample(sections, count), key=lambda section: section[1].start)
        # A different stretch each time, or a few dozen books would soon be known by heart.
        starts = [(title, rng.randint(span.start, span.stop - tokens)) for title, span in chosen]
        return [(title, ids[start : start + tokens].tolist()) for title, start in starts]

    @cached_property
    def _sections(self) -> list[list[tuple[str, range]]]:
        """Each document's titles, with the tokens under each."""
        return [
            [
                (document.headings[first], range(starts[first], starts[stop]))
                for first, stop in pairwise([*sorted(document.headings), len(document.paragraphs)])
            ]
            for document, starts in zip(self._documents, self._starts, strict=True)
        ]

    def excerpt(self, rng: random.Random, tokens: int) -> Excerpt:
        """Whole paragraphs around a random question, which comes first, up to about `tokens`."""
        source, asked = rng.choice(self._asked)
        document, starts = self._documents[source], self._starts[source]
        first, stop = asked.paragraphs.start, asked.paragraphs.stop
        while wider := [
            (a, b)
            for a, b in ((first - 1, stop), (first, stop + 1))
            if a >= 0 and b < len(starts) and starts[b] - starts[a] <= tokens
        ]:
            first, stop = rng.choice(wider)
        others = [
            q
            for q in document.questions
            if q is not asked and first <= q.paragraphs[0] <= q.paragraphs[-1] < stop
        ]
        rng.shuffle(others)
        # An answer spread over a whole story must not set the size of a lesson.
        ids = self._ids[source][starts[first] : min(starts[stop], starts[first] + 2 * tokens)]
        return Excerpt(source, document.paragraphs[first:stop], ids.tolist(), [asked, *others])
