"""Retrieval confidence: how sure search is that a book treats a question's subject."""

from collections.abc import Sequence
from enum import IntEnum

from app.index.book_index import BookIndex
from app.index.words import terms
from app.retrieval.search import Hit

# The score is the best passage's logit from the reranker, plus so many times its cosine to the question, plus
# so much for each rare term that a passage shares with it. The last keeps up the score of a question that
# applies the book to the learner's own case, whose many other words sink the first two.
_SIMILARITY_WEIGHT = 20.0
_RARE_TERM_WEIGHT = 3.0
_NONE_BELOW = 3.5
_DOUBTFUL_BELOW = 9.5
# Where either model's score is lacking: the share of the question's terms that the book has at all.
KNOWN_SHARE = 0.5
_RELEVANT_SIMILARITY = 0.35


class Confidence(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    CLEAR = 2


def confidence_of(index: BookIndex, words: str, hits: Sequence[Hit]) -> Confidence:
    relevances = [hit.relevance for hit in hits if hit.relevance is not None]
    similarities = [hit.similarity for hit in hits if hit.similarity is not None]
    if relevances and similarities:
        score = max(relevances) + _SIMILARITY_WEIGHT * max(similarities)
        if score < _DOUBTFUL_BELOW:  # shared terms can only raise it
            shared = max(_rare_terms_shared(index, words, index.text(hit.row)) for hit in hits)
            score += _RARE_TERM_WEIGHT * shared
        return Confidence((score >= _NONE_BELOW) + (score >= _DOUBTFUL_BELOW))
    known = index.lexical.share_present(words, index.lexical.vocabulary)
    alike = max(similarities, default=0) >= _RELEVANT_SIMILARITY or max(relevances, default=-1) > 0
    return Confidence(bool(hits) * ((known > 0 or alike) + (known >= KNOWN_SHARE and alike)))


def _rare_terms_shared(index: BookIndex, words: str, passage: str) -> float:
    """A term counts for nearly 1 if only this passage has it, and for less the more of them do."""
    rarity = index.lexical.rarity
    return sum(map(rarity, set(terms(words)) & set(terms(passage)))) / rarity("no such term")
