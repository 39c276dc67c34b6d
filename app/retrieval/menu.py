"""What an expansion policy chooses among: search's best sentences and their neighbours, described.

The paper expands chunks of k tokens. These are whole sentences, because they are also the citations.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from app.index.book_index import BookIndex, Sentence
from app.index.embedders import Embedder
from app.retrieval.evidence import Scored, Selection, overlap
from models.refrag.choices import Choices

_BEST = 8
# Offsets from the best sentence and from the second best. In a story, the sentence that matches a
# question is often beside the one that answers it.
_NEIGHBOURS = ((-2, -1, 1, 2), (-1, 1))
_QUESTION_CUES = [
    re.compile(rf"\b({words})\b", re.IGNORECASE)
    for words in ("why", "how", "after|next|then", r"happen\w*", "who|where|when")
]
_SCORE_SCALE = 4.0
_WORST_SHORTFALL = 12.0


@dataclass(frozen=True)
class Menu:
    sentences: list[Sentence]
    """In search's order, then the neighbours that it did not rank among its best."""
    following: list[Sentence | None]
    """What comes after each in the book."""
    choices: Choices
    answer: str = ""
    """The words of the first sentence that answer, if they are known."""

    @classmethod
    def of(
        cls,
        index: BookIndex,
        query: str,
        ranked: Sequence[Scored],
        pages: range,
        encoder: Embedder,
        count_tokens: Callable[[str], int],
    ) -> "Menu":
        """`ranked` may not be empty."""
        neighbours: list[Sentence | None] = []
        for rank, offsets in enumerate(_NEIGHBOURS):
            around = index.around(ranked[rank].sentence, pages) if rank < len(ranked) else {}
            neighbours += [around.get(offset) for offset in offsets]
        sentences = list(dict.fromkeys([*(s.sentence for s in ranked[:_BEST]), *filter(None, neighbours)]))

        vectors = encoder.embed([query, *(sentence.text for sentence in sentences)])
        tokens = [count_tokens(sentence.text) for sentence in sentences]
        ranks = {scored.sentence: rank for rank, scored in enumerate(ranked)}
        features = [
            [
                *_search_features(ranked, ranks.get(sentence)),
                overlap(query, sentence.text),
                overlap(sentence.text, query),
                float(vectors[0] @ vector),
                math.log(length / 24),
                sentence.leans_back,
                *(sentence == neighbour for neighbour in neighbours),
                *(bool(cue.search(query)) for cue in _QUESTION_CUES),
            ]
            for sentence, vector, length in zip(sentences, vectors[1:], tokens, strict=True)
        ]
        choices = Choices(np.array(features, dtype=np.float32), vectors[0], vectors[1:], tokens)
        return cls(sentences, [index.around(s, pages).get(1) for s in sentences], choices, ranked[0].answer)

    def selection(self, picks: Sequence[int]) -> Selection:
        """Picked sentences that follow each other make one excerpt. Search's order says which is best."""
        rows = sorted(picks)
        runs: list[list[int]] = []
        for row in sorted(rows, key=lambda row: self.sentences[row]):
            if runs and self.following[runs[-1][-1]] == self.sentences[row]:
                runs[-1].append(row)
            else:
                runs.append([row])
        excerpts = [" ".join(self.sentences[row].text for row in run) for run in sorted(runs, key=min)]
        return Selection([self.sentences[row] for row in rows], excerpts, self.answer * (0 in rows))


def _search_features(ranked: Sequence[Scored], rank: int | None) -> list[float]:
    """The first is the policy's starting opinion."""
    if rank is None:
        return [-_WORST_SHORTFALL / _SCORE_SCALE, 0, 0, 0, 1]
    scored, best = ranked[rank], ranked[0]
    return [
        max(scored.score - best.score, -_WORST_SHORTFALL) / _SCORE_SCALE,
        scored.own_score / (2 * _SCORE_SCALE),
        (scored.passage_score - best.passage_score) / _SCORE_SCALE,
        1 / (1 + rank),
        0,
    ]
