"""Let a REFRAG adapter's policy choose which of search's passages are expanded to text.

The paper expands chunks of k tokens. These are whole passages, which a decoder can read and a learner cite.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.index.embedders import Embedder
from app.index.words import overlap
from app.retrieval.evidence import PINNED, Candidate, Evidence
from models.refrag.choices import Choices

_SCORE_SCALE = 4.0
_WORST_SHORTFALL = 12.0
_USUAL_PASSAGE_TOKENS = 128


@dataclass(frozen=True)
class Expander:
    encoder: Embedder
    choose: Callable[[Choices], list[int]]

    def expand(self, evidence: Evidence, budget_tokens: int) -> Evidence:
        """Evidence that was not ranked for one query, such as a survey's, stays as it is."""
        if not evidence.passages or evidence.is_survey:
            return evidence
        return expanded(evidence, self.choose(choices_in(evidence, self.encoder, budget_tokens)))


def choices_in(evidence: Evidence, encoder: Embedder, budget_tokens: int) -> Choices:
    """Describe each of the evidence's passages, of which there must be one, for a policy."""
    book, query, (best, *_) = evidence.book, evidence.query, evidence.passages
    texts = [book.layout.text_of(pieces) for pieces in evidence.passages.values()]
    tokens = [math.ceil(len(text) / book.chars_per_token) for text in texts]
    vectors = encoder.embed([query, *texts])  # [1 + passages, width]
    features = [
        [
            max(hit.score - best.score, -_WORST_SHORTFALL) / _SCORE_SCALE,  # the policy's starting opinion
            (hit.relevance or 0) / _WORST_SHORTFALL,
            1 / (1 + rank),
            hit.row == best.row - 1,
            hit.row == best.row + 1,
            overlap(query, texts[rank]),
            float(vectors[0] @ vectors[1 + rank]),
            math.log(tokens[rank] / _USUAL_PASSAGE_TOKENS),
        ]
        for rank, hit in enumerate(evidence.passages)
    ]
    return Choices(np.array(features, dtype=np.float32), vectors[0], vectors[1:], tokens, budget_tokens)


def expanded(evidence: Evidence, picks: Sequence[int]) -> Evidence:
    """The evidence with only the picked passages, besides its quotes and whatever the learner pointed at."""
    passages = list(evidence.passages.values())
    pinned = [candidate for candidate in evidence.candidates if candidate.share == PINNED]
    return replace(evidence, candidates=[*pinned, *(Candidate(passages[n], PINNED) for n in sorted(picks))])
