"""Tell a tutor's asides from its claims about the book.

An aside is an invented example, an analogy, a task, advice, encouragement or a remark on the learner's work.
A linear classifier knows one by its manner. It is fitted to examples when first used, so any embedder serves.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from app.index.words import terms
from app.tutor.verify.aside_examples import ASIDES, CLAIMS
from app.tutor.verify.claims import Claim
from app.tutor.verify.sources import Vectors

_RIDGE = 1.0
_WORDING_WEIGHT = 0.2
# A sentence shows its manner as it opens. The rest is mostly its subject.
_FIRST_WORD_WEIGHT = 0.8
_OPENING_WORDS = 2
_REMEMBERED_SENTENCES = 1024
_PLAINLY = 0.2
# A sentence that goes on with an invented scene need only not be plainly a claim.
_POSSIBLY = -1.0


class Asides:
    def __init__(self, vectors: Vectors | None) -> None:
        self._vectors = vectors
        counts = Counter(gram for example in (*ASIDES, *CLAIMS) for gram in _grams(example))
        # A word that comes once tells of its subject, unless it opens the sentence.
        self._grams = sorted(gram for gram, count in counts.items() if count > 1 or gram.startswith("^"))
        self._emphasis = np.array([_FIRST_WORD_WEIGHT if "^" in g else _WORDING_WEIGHT for g in self._grams])
        self._score = lru_cache(_REMEMBERED_SENTENCES)(self._weigh)

    def has(self, claim: Claim, book_terms: Collection[str]) -> bool:
        """Whether it is one by its manner, or goes on about something that an aside before it invented."""
        invented, is_aside = set[str](), False
        for sentence in (*claim.earlier, claim.alone):
            own = set(terms(sentence)).difference(book_terms)
            if is_aside := self._score(sentence) >= (_POSSIBLY if own & invented else _PLAINLY):
                invented |= own
        return is_aside

    def _weigh(self, sentence: str) -> float:
        """Near 1 for an aside, and near -1 for a claim."""
        return float(self._features([sentence])[0] @ self._weights)

    @cached_property
    def _weights(self) -> NDArray[np.float64]:
        """Ridge regression in its dual form, since there are fewer examples than features."""
        rows = self._features([*ASIDES, *CLAIMS])
        wanted = np.repeat([1.0, -1.0], [len(ASIDES), len(CLAIMS)])
        return rows.T @ np.linalg.solve(rows @ rows.T + _RIDGE * np.eye(len(rows)), wanted)

    def _features(self, sentences: Sequence[str]) -> NDArray[np.float64]:
        """[sentences, features]: a constant, the wording, and the meaning of the whole and of its opening."""
        wording = np.array([[gram in own for gram in self._grams] for own in map(_grams, sentences)])
        openings = [" ".join(sentence.split()[:_OPENING_WORDS]) for sentence in sentences]
        meaning = [self._vectors(sentences), self._vectors(openings)] if self._vectors else []
        return np.hstack([np.ones((len(sentences), 1)), self._emphasis * wording, *meaning])


def _grams(sentence: str) -> set[str]:
    """Its words and pairs of words. ^ marks the start."""
    words = ["^", *re.findall(r"[a-z]+|\d+|!", re.sub(r"\d+", "0", sentence.lower()))]
    return {*words[1:], *map(" ".join, pairwise(words))}
