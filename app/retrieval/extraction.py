"""Find the very words that answer a question, with a model trained to point at them."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, Protocol

import structlog

from app.index.book_index import BookIndex, Sentence
from app.index.words import overlap
from app.library.text import CharRange
from models.errors import ModelError
from models.hub import locate
from models.precision import Precision

if TYPE_CHECKING:
    import torch

log = structlog.get_logger()

# In the reranker's logits, and chosen with the default models.
_LEAD_WEIGHT = 0.5
_OVERLAP_WEIGHT = 2.0
_SURE_ANSWER = 7.5

_TRAILING_MARKS = " \n.,;:!?)]”’"


class Extractor(Protocol):
    def extract(self, question: str, text: str) -> list[tuple[int, int, float]]:
        """Spans of `text`, best first, each with its lead in logits over "there is no answer"."""


@dataclass(frozen=True)
class Extract:
    sentence: Sentence
    words: str
    """The answer. It begins in the sentence, and may run on."""
    score: float
    """Above 0 if an answer is likelier than none."""


def open_extractor(name: str, device: "torch.device", precision: Precision) -> Extractor | None:
    """None if it is off or cannot be loaded. Answers are then less exact, which is no reason to give none."""
    if name == "off":
        return None
    from models.extractor import AnswerExtractor  # brings in torch

    try:
        return AnswerExtractor(locate(name), device, precision)
    except ModelError as error:
        log.warning("answering without an extractor; set BOOKWARM_EXTRACTOR", cause=str(error))
        return None


def best_extract(
    extractor: Extractor, index: BookIndex, question: str, passages: Mapping[int, float], pages: range
) -> Extract | None:
    """The likeliest answer in some passages, given as rows with their scores, best first.

    A sentence is judged with its passage, which often holds the subject that it only refers to. Reading is
    the costly step, so it stops at a passage that even a sure answer could not put first.
    """
    best, best_total = None, -math.inf
    for row, passage_score in passages.items():
        if best_total >= passage_score + _SURE_ANSWER:
            break
        inside = index.sentences(row)
        around = index.around(inside[0], pages)
        run = [around[offset] for offset in range(-1, len(inside) + 1) if offset in around]
        for extract in _extracts(extractor, question, run):
            if (total := passage_score + extract.score) > best_total:
                best, best_total = extract, total
    return best


def _extracts(extractor: Extractor, question: str, run: Sequence[Sentence]) -> list[Extract]:
    """The best answer that begins in each sentence. They are read together, so that pronouns make sense."""
    text = " ".join(sentence.text for sentence in run)
    starts = list(accumulate((len(sentence.text) + 1 for sentence in run[:-1]), initial=0))
    found: dict[Sentence, Extract] = {}
    taken: list[CharRange] = []
    for start, end, lead in extractor.extract(question, text):
        start = end - len(text[start:end].lstrip(_TRAILING_MARKS))
        sentence = run[bisect_right(starts, start) - 1]
        # An answer that runs into a better one owes its score to that.
        if start < end and sentence not in found and not any(a < end and start < b for a, b in taken):
            score = _LEAD_WEIGHT * lead + _OVERLAP_WEIGHT * overlap(question, sentence.text)
            found[sentence] = Extract(sentence, text[start:end].rstrip(), score)
            taken.append((start, end))
    return list(found.values())
