"""Find the very words that answer a question, with a model trained to point at them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, Protocol

import structlog

from app.index.book_index import Sentence
from app.library.text import CharRange
from models.errors import ModelError
from models.hub import locate
from models.precision import Precision

if TYPE_CHECKING:
    import torch

log = structlog.get_logger()

_TRAILING_MARKS = " \n.,;:!?)]”’"


class Extractor(Protocol):
    def extract(self, question: str, text: str) -> list[tuple[int, int, float]]:
        """Spans of `text`, best first, each with its lead in logits over "there is no answer"."""


@dataclass(frozen=True)
class Extract:
    words: str
    lead: float


def open_extractor(name: str, device: "torch.device", precision: Precision = "float32") -> Extractor | None:
    """Answers are less exact without one, which is no reason to give none."""
    if name == "off":
        return None
    from models.extractor import AnswerExtractor  # brings in torch

    try:
        return AnswerExtractor(locate(name), device, precision)
    except ModelError as error:
        log.warning("answering without an extractor; set BOOKWARM_EXTRACTOR", cause=str(error))
        return None


def extracts(extractor: Extractor, question: str, run: Sequence[Sentence]) -> dict[Sentence, Extract]:
    """The best answer that begins in each sentence. They are read together, so that pronouns make sense."""
    text = " ".join(sentence.text for sentence in run)
    starts = list(accumulate((len(sentence.text) + 1 for sentence in run[:-1]), initial=0))
    found: dict[Sentence, Extract] = {}
    taken: list[CharRange] = []
    for start, end, lead in extractor.extract(question, text):
        start = end - len(text[start:end].lstrip(_TRAILING_MARKS))
        sentence = run[bisect_right(starts, start) - 1]
        # A span that runs into a better one owes its score to that.
        if start < end and sentence not in found and not any(a < end and start < b for a, b in taken):
            found[sentence] = Extract(text[start:end].rstrip(), lead)
            taken.append((start, end))
    return found
