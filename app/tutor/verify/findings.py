"""What the check makes of one claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from app.index.book_index import Sentence
from app.tutor.schemas import Verdict
from app.tutor.verify.claims import Claim
from app.tutor.verify.unchecked import Unchecked


class Unmarked(Enum):
    """Why words that were read get no mark."""

    ASIDE = auto()
    """They are the tutor's own, and claim nothing about the book."""
    UNSURE = auto()
    """They seem to follow from the book, but not surely enough for a page number."""


@dataclass(frozen=True)
class Finding:
    claim: Claim
    verdict: Verdict | Unmarked | Unchecked
    quotes: Sequence[Sentence] = ()
    """What supports it, or what it contradicts. If it is unchecked or unsure, what has most of its words."""
    parts: Sequence["Finding"] = ()
    """Its clauses, if the book bears out some and not others."""

    @property
    def draws_on_book(self) -> bool:
        """It shows where to look. It is not a verdict."""
        return bool(self.quotes) and self.verdict != "contradicted"
